package lot

import (
	"slices"

	"spectrad/acquire"
	"spectrad/internal/record"
	"spectrad/internal/spectrum"
	"spectrad/internal/workflow"
	"spectrad/pipeline"
	"spectrad/pipeline/imaging"
)

// Batch is a lot whose goods have been measured already. It has a running lot's tally, and no store.
type Batch struct {
	tally *tally
	model *pipeline.Model
}

// NewBatch begins a lot. A model that reads any of an imager's features is taken for an imager's.
func NewBatch(terms record.LotTerms, model *pipeline.Model) (*Batch, error) {
	imager := slices.ContainsFunc(model.Features, func(name string) bool { return imaging.IsFeature(spectrum.Fold(name)) })
	t, err := newTally(terms, model, imager, now())
	if err != nil {
		return nil, err
	}
	return &Batch{tally: t, model: model}, nil
}

// AddTray adds kernels that were measured together, with the model's entry for each.
func (b *Batch) AddTray(tray *imaging.Tray, entries []record.Kernel) {
	b.tally.add(&workflow.Sample{
		Measured: new(acquire.Measured),
		Model:    b.model,
		Answer:   record.Answer{Status: record.OK},
		Tray:     &pipeline.JudgedTray{Tray: tray, Entries: entries},
	})
}

// Summary is that of the lot when closed.
func (b *Batch) Summary() record.Lot { return b.tally.report(record.Origin{}, now()) }
