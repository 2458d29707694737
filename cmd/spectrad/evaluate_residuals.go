package main

import (
	"errors"
	"io"

	"spectrad/internal/formats/table"
	"spectrad/internal/train"
	"spectrad/pipeline"
)

// evaluated is one output of a model with its evaluation.
type evaluated struct {
	output *pipeline.Model
	*train.Evaluation
}

func (c *evaluateCommand) checkResiduals() error {
	if c.Residuals == "" {
		return nil
	}
	return checkTable("--residuals", c.Residuals, c.Model, c.Table)
}

// writeResiduals writes a row for each spectrum and value.
func (c *evaluateCommand) writeResiduals(w io.Writer, all []evaluated) (err error) {
	out := table.NewWriter(w, tableFormat(c.Residuals))
	defer func() { err = errors.Join(err, out.Close()) }()
	header := []any{"id", "column", "status", "predicted", "low", "high", "reference", "residual"}
	if c.By != "" {
		header = append(header, all[0].Evaluated.By)
	}
	if err := out.Write(header...); err != nil {
		return err
	}
	for _, e := range all {
		if len(e.output.Classes) > 0 {
			continue
		}
		for _, r := range e.Residuals() {
			estimate := r.Estimate
			row := []any{
				r.Sample, e.output.Target, string(r.Status), estimate.Value, estimate.Low, estimate.High, r.Reference,
				estimate.Value - r.Reference, r.Part,
			}
			if err := out.Write(row[:len(header)]...); err != nil {
				return err
			}
		}
	}
	return nil
}
