package main

import (
	"spectrad/internal/record"
	"spectrad/pipeline"
)

// stationFilterFlags are those for stored results, but for the model's, whose name depends on the command.
type stationFilterFlags struct {
	filterFlags `embed:""`
	Operator    string `placeholder:"NAME" help:"Only this operator's."`
}

// filterWith takes a model as a file, or as the id or the name of one. The station need not have it any more.
func (f stationFilterFlags) filterWith(station configFlag, model string) (record.Filter, error) {
	filter, err := f.filter()
	if err != nil {
		return filter, err
	}
	filter.Operator = f.Operator
	filter.Model = model
	if model == "" {
		return filter, nil
	}
	found, err := station.loadModel(model)
	if err == nil {
		filter.Model = found.ID()
	} else if !isStoredModel(model) {
		return filter, err
	}
	return filter, nil
}

// searchFlags are for the commands in which --model has no other meaning.
type searchFlags struct {
	stationFilterFlags `embed:""`
	Model              string `aliases:"judged-by" placeholder:"MODEL" help:"Only those that this model judged: a file, an id or name@version."`
}

// filterWithoutStation is for an archive, which finds a model's id or name in the results themselves.
func (f searchFlags) filterWithoutStation() (record.Filter, error) {
	filter, err := f.filterWith(configFlag{}, "")
	if err != nil {
		return filter, err
	}
	filter.Model = f.Model
	if isStoredModel(f.Model) {
		return filter, nil
	}
	model, err := pipeline.LoadFile(f.Model)
	if err != nil {
		return filter, err
	}
	filter.Model = model.ID()
	return filter, nil
}
