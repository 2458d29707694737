package main

import (
	"context"
	"fmt"

	"spectrad/internal/train/dataset"
	"spectrad/internal/train/report"
	"spectrad/internal/train/transfer"
	"spectrad/pipeline"
)

type adjustCommand struct {
	Model  string      `arg:"" help:"A model of one or more values."`
	Table  string      `arg:"" help:"A table or a folder of ten samples or more from this instrument, with the laboratory's values, as from export training."`
	Output string      `placeholder:"MODEL" required:"" help:"Where to write the adjusted model."`
	Terms  termFlags   `embed:""`
	Forms  reportFlags `embed:""`

	Setup setupFlags `embed:"" group:"This instrument's set-up, which a station must match (default: as the model's):"`
}

func (c *adjustCommand) Run(ctx context.Context, std streams) error {
	if err := c.Forms.checkWithModel(c.Output, c.Model, c.Table); err != nil {
		return err
	}
	if err := c.Setup.check(); err != nil {
		return usageError{err}
	}
	model, err := loadModel(c.Model)
	if err != nil {
		return err
	}
	table, err := loader{terms: c.Terms, scale: c.Setup.PixelScale, log: std.log}.load(ctx, c.Table)
	if err != nil {
		return err
	}
	if err := dataset.CheckPixelScale(model, table); err != nil {
		return fmt.Errorf("%s: %w", c.Table, err)
	}
	sayAssumedTerms(std.log, c.Table, table, model)
	adjusted, notes, err := transfer.Adjust(ctx, model, table, pipeline.Setup(c.Setup).FilledFrom(table))
	printNotes(std.log, notes)
	if err != nil {
		return fmt.Errorf("%s: no model was written: %w", c.Table, err)
	}
	if err := writeModel(c.Output, adjusted); err != nil {
		return err
	}
	return c.Forms.showAll(std, report.OfOutputs(adjusted), (*report.Report).AdjustmentResults)
}
