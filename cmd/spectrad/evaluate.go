package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"spectrad/internal/formats"
	"spectrad/internal/spectrum"
	"spectrad/internal/train"
	"spectrad/internal/train/dataset"
	"spectrad/internal/train/report"
	"spectrad/pipeline"
)

type evaluateCommand struct {
	Model     string      `arg:"" help:"A model made by train, transfer or adjust."`
	Table     string      `arg:"" help:"A table, or a folder of instrument files or images."`
	Label     string      `placeholder:"COLUMN" xor:"target" help:"The column of true classes (default: as in training)."`
	Value     string      `placeholder:"COLUMN" xor:"target" help:"The column of measured values (default: as in training)."`
	Group     string      `placeholder:"COLUMN" help:"The column that names each row's specimen (default: as in training)."`
	By        string      `placeholder:"COLUMN" help:"Also give figures for each instrument, date or whatever else this column holds. Dates may be gathered, as in date:month."`
	Residuals string      `placeholder:"FILE" help:"Write each row's predicted value, reference and residual, as .csv, .xlsx or .parquet."`
	Against   string      `placeholder:"MODEL" help:"Compare with this model, class by class, on the specimens that neither was trained on."`
	Terms     termFlags   `embed:""`
	Forms     reportFlags `embed:""`

	PixelScale float64    `placeholder:"MM" group:"From image to kernels:" help:"Millimetres per pixel, in place of what the file says."`
	Images     imageFlags `embed:"" group:"From image to kernels:"`
}

func (c *evaluateCommand) Run(ctx context.Context, std streams) error {
	if err := c.Forms.check(c.Model, c.Table); err != nil {
		return err
	}
	if c.Against != "" && c.By+c.Residuals+c.Forms.Report != "" {
		return usageError{errors.New("--against does not go with --by, --residuals or --report")}
	}
	if err := c.checkResiduals(); err != nil {
		return err
	}
	model, err := loadModel(c.Model)
	if err != nil {
		return err
	}
	outputs, err := c.outputs(model)
	if err != nil {
		return err
	}
	table, err := loader{terms: c.Terms, images: c.Images, scale: c.PixelScale, log: std.log}.load(ctx, c.Table)
	if err != nil {
		return err
	}
	if err := dataset.CheckPixelScale(model, table); err != nil {
		return fmt.Errorf("%s: %w", c.Table, err)
	}
	sayAssumedTerms(std.log, c.Table, table, model)
	if c.Against != "" {
		return c.compare(ctx, std, c.withColumns(outputs, table, std.log), table)
	}
	var all []evaluated
	var reports report.Outputs
	for _, output := range c.withColumns(outputs, table, std.log) {
		evaluation, err := c.evaluate(ctx, output, table)
		if err != nil {
			return err
		}
		all = append(all, evaluated{output: output, Evaluation: evaluation})
		reports = append(reports, report.OfEvaluation(output, evaluation))
	}
	if c.Residuals != "" {
		write := func(w io.Writer) error { return c.writeResiduals(w, all) }
		if err := outputByExtension("--residuals", c.Residuals, ".csv").Write(write); err != nil {
			return fmt.Errorf("writing the residuals: %w", err)
		}
	}
	return c.Forms.showAll(std, reports, func(r *report.Report) []report.Section {
		return slices.Concat(r.Findings(listedFindings), r.Results())
	})
}

// outputs are all of the model's, or the one that --label or --value is for.
func (c *evaluateCommand) outputs(model *pipeline.Model) (pipeline.Panel, error) {
	values := model.ValueOutputs()
	switch {
	case (c.Label != "" && len(model.Classes) == 0) || (c.Value != "" && len(values) == 0):
		return nil, usageError{errors.New("--label goes with a classification model, and --value with a regression model")}
	case c.Residuals != "" && (c.Label != "" || len(values) == 0):
		return nil, usageError{errors.New("--residuals goes with a value, and not with classes")}
	case c.Label != "":
		return model.Outputs()[:1], nil
	case c.Value == "":
		return model.Outputs(), nil
	case len(values) == 1:
		return values, nil
	}
	output := values.Find(c.Value)
	if output == nil {
		return nil, usageError{fmt.Errorf("--value %q is none of the model's values, %q", c.Value, values.Targets())}
	}
	return pipeline.Panel{output}, nil
}

// withColumns passes over the outputs for which the table has nothing, unless that is all of them.
func (c *evaluateCommand) withColumns(outputs pipeline.Panel, table *spectrum.Table, log io.Writer) pipeline.Panel {
	var kept pipeline.Panel
	var notes []string
	for _, output := range outputs {
		column, _ := dataset.FindValues(table, cmp.Or(c.column(output, table), output.Target))
		if !slices.ContainsFunc(column.Text, func(cell string) bool { return cell != "" }) {
			notes = append(notes, fmt.Sprintf("%s is not evaluated, since the table has no values of it", output.Target))
			continue
		}
		kept = append(kept, output)
	}
	if kept == nil {
		return outputs[:1]
	}
	printNotes(log, notes)
	return kept
}

func (c *evaluateCommand) evaluate(ctx context.Context, output *pipeline.Model, table *spectrum.Table) (*train.Evaluation, error) {
	evaluation, err := train.Evaluate(ctx, output, table, c.column(output, table), c.Group)
	if errors.As(err, new(dataset.UsageError)) {
		return nil, usageError{fmt.Errorf("%w; see --label, --value and --group", err)}
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", c.Table, err)
	}
	evaluation.Evaluated.Table = filepath.Base(c.Table)
	if c.By == "" {
		return evaluation, nil
	}
	if err := evaluation.SplitBy(table, c.By); err != nil {
		return nil, usageError{fmt.Errorf("--by: %w", err)}
	}
	return evaluation, nil
}

// column lets a folder's subfolders stand in for the column of classes that the model was trained on.
func (c *evaluateCommand) column(model *pipeline.Model, table *spectrum.Table) string {
	_, hasTarget := table.Column(model.Target)
	_, hasFolders := table.Column(formats.FolderLabel)
	if isFolder(c.Table) && hasFolders && !hasTarget && c.Label == "" && len(model.Classes) > 0 {
		return formats.FolderLabel
	}
	return c.Label + c.Value
}
