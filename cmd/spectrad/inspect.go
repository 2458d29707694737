package main

import (
	"spectrad/internal/train/report"
)

type inspectCommand struct {
	Model string      `arg:"" help:"A model made by train or transfer."`
	Forms reportFlags `embed:""`
}

func (c *inspectCommand) Run(std streams) error {
	if err := c.Forms.check(c.Model); err != nil {
		return err
	}
	model, err := loadModel(c.Model)
	if err != nil {
		return err
	}
	return c.Forms.showAll(std, report.OfOutputs(model), wholeSummary)
}
