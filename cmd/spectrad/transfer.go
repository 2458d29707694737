package main

import (
	"context"
	"fmt"

	"spectrad/internal/spectrum"
	"spectrad/internal/train/report"
	"spectrad/internal/train/transfer"
	"spectrad/pipeline"
)

type transferCommand struct {
	Model  string      `arg:"" help:"A model made by train."`
	First  string      `arg:"" help:"A table or a folder of samples, measured on the instrument that the model was trained on."`
	Second string      `arg:"" help:"The same samples, measured on the second instrument."`
	Output string      `placeholder:"MODEL" required:"" help:"Where to write the model for the second instrument."`
	Match  string      `placeholder:"COLUMN" help:"The column that pairs the rows (default: id, or else specimen)."`
	Terms  termFlags   `embed:""`
	Forms  reportFlags `embed:""`

	Setup setupFlags `embed:"" group:"The second set-up, which a station must match (default: as the first):"`
}

func (c *transferCommand) Run(ctx context.Context, std streams) error {
	if err := c.Forms.checkWithModel(c.Output, c.Model, c.First, c.Second); err != nil {
		return err
	}
	if err := c.Setup.check(); err != nil {
		return usageError{err}
	}
	model, err := loadModel(c.Model)
	if err != nil {
		return err
	}
	var tables [2]*spectrum.Table
	for i, path := range []string{c.First, c.Second} {
		tables[i], err = loader{terms: c.Terms, log: std.log}.load(ctx, path)
		if err != nil {
			return err
		}
		sayAssumedTerms(std.log, path, tables[i], model)
	}
	setup := pipeline.Setup(c.Setup).FilledFrom(tables[1])
	if model.Setup.Instrument != "" && setup.Instrument == "" {
		return usageError{fmt.Errorf("the model was trained on %q; name the second with --instrument-type, even if it is of the same make",
			model.Setup.Instrument)}
	}
	pairs, notes, err := transfer.Match(model, tables[0], tables[1], c.Match)
	if err != nil {
		return err
	}
	printNotes(std.log, notes)
	adapted, err := transfer.Adapt(ctx, model, pairs, setup)
	if err != nil {
		return err
	}
	if err := writeModel(c.Output, adapted); err != nil {
		return err
	}
	return c.Forms.showAll(std, report.OfOutputs(adapted), func(r *report.Report) []report.Section {
		return []report.Section{r.TransferResults()}
	})
}
