package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"spectrad/internal/formats"
	"spectrad/internal/train"
	"spectrad/internal/train/report"
	"spectrad/pipeline"
)

type evaluateCommand struct {
	Model string      `arg:"" help:"A model made by train or transfer."`
	Table string      `arg:"" help:"A table, or a folder of instrument files or images."`
	Label string      `placeholder:"COLUMN" xor:"target" help:"The column of true classes (default: as in training)."`
	Value string      `placeholder:"COLUMN" xor:"target" help:"The column of measured values (default: as in training)."`
	Group string      `placeholder:"COLUMN" help:"The column that names each row's specimen (default: as in training)."`
	Terms termFlags   `embed:""`
	Forms reportFlags `embed:""`
}

func (c *evaluateCommand) Run(ctx context.Context, std streams) error {
	if err := c.Forms.check(c.Model, c.Table); err != nil {
		return err
	}
	model, err := pipeline.LoadFile(c.Model)
	if err != nil {
		return err
	}
	if numeric := len(model.Classes) == 0; numeric && c.Label != "" || !numeric && c.Value != "" {
		return usageError{errors.New("--label goes with a model of classes, and --value with a model of a number")}
	}
	table, err := loadTable(c.Table, c.Terms)
	if err != nil {
		return err
	}
	if err := checkTableScale(model, table); err != nil {
		return fmt.Errorf("%s: %w", c.Table, err)
	}
	sayAssumedTerms(std.log, c.Table, table, model)
	column := c.Label + c.Value
	// A folder that is labelled by its subfolders has no other column to offer.
	if column == "" && len(model.Classes) > 0 && len(table.Columns) == 1 && table.Columns[0].Name == formats.FolderLabel {
		column = formats.FolderLabel
	}
	evaluation, err := train.Evaluate(ctx, model, table, column, c.Group)
	if errors.As(err, new(train.UsageError)) {
		return usageError{fmt.Errorf("%w; see --label, --value and --group", err)}
	}
	if err != nil {
		return fmt.Errorf("%s: %w", c.Table, err)
	}
	evaluation.Evaluated.Table = filepath.Base(c.Table)
	r := report.OfEvaluation(model, evaluation)
	return c.Forms.show(std, r, slices.Concat(r.Findings(listedFindings), r.Results()))
}
