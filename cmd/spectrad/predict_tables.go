package main

import (
	"fmt"
	"io"
	"slices"

	"github.com/dustin/go-humanize/english"

	"spectrad/internal/record"
	"spectrad/internal/train/analysis"
	"spectrad/pipeline"
)

// predictions are what predict keeps for its tables.
type predictions struct {
	// file is the one being judged.
	file    string
	answers []analysis.Answer
	// samples are kept for --export alone, one for each answer.
	samples []record.Measurement
}

func (c *predictCommand) otherFiles() []string { return slices.Concat([]string{c.Model}, c.Files) }

func (c *predictCommand) checkTables(model *pipeline.Model) error {
	if c.Output == "" {
		return c.Tables.check(model.Outputs().Targets(), c.otherFiles()...)
	}
	if err := checkTable("--output", c.Output, c.otherFiles()...); err != nil {
		return err
	}
	return c.Tables.check(model.Outputs().Targets(), append(c.otherFiles(), c.Output)...)
}

func (c *predictCommand) keep(sample record.Measurement, answer record.Answer) {
	if c.Output != "" {
		c.kept.answers = append(c.kept.answers, analysis.Answer{Answer: answer, File: c.kept.file})
	}
	if c.Tables.Export != "" {
		c.kept.samples = append(c.kept.samples, sample)
	}
}

func (c *predictCommand) writeTables(log io.Writer, model *pipeline.Model) error {
	if c.Output != "" {
		if err := writeTable("--output", c.Output, analysis.OfAnswers(model, c.kept.answers)); err != nil {
			return err
		}
		fmt.Fprintf(log, "Wrote %s: %s.\n", printable(c.Output), english.Plural(len(c.kept.answers), "answer", ""))
	}
	samples := analysis.Samples{Count: len(c.kept.samples), At: func(i int) record.Measurement { return c.kept.samples[i] }}
	return c.Tables.writeModel(log, model, func(_ int, m *analysis.Model) ([]analysis.Table, error) { return m.SampleTables(samples) })
}
