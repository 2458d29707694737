package main

import (
	"context"
	"fmt"
	"io"
	"strings"

	"spectrad/internal/formats"
	"spectrad/internal/record"
	"spectrad/internal/spectrum"
	"spectrad/internal/train/dataset"
	"spectrad/internal/workflow/lot"
	"spectrad/pipeline"
	"spectrad/pipeline/imaging"
)

type lotJudgeCommand struct {
	Model    string           `arg:"" help:"A model made by train."`
	Files    []string         `arg:"" name:"file" help:"Tables with a row for each kernel, images, or folders of images."`
	Declared string           `required:"" placeholder:"VARIETY" help:"The variety that the lot is said to be."`
	Purity   purityFlag       `required:"" placeholder:"PERCENT" help:"The least fraction of its kernels that must be of that variety."`
	Others   contaminantFlags `embed:""`
	Terms    termFlags        `embed:""`
	Images   imageFlags       `embed:""`
	jsonFlag `embed:""`
}

func (c *lotJudgeCommand) Run(ctx context.Context, std streams) error {
	opts, err := c.Terms.options()
	if err != nil {
		return err
	}
	if err := checkDistinct(c.Files, "kernels"); err != nil {
		return err
	}
	model, err := loadModel(c.Model)
	if err != nil {
		return err
	}
	terms := record.LotTerms{Lot: formats.Stem(c.Files[0]), Declared: c.Declared, Limit: float64(c.Purity), Contaminants: c.Others.limits()}
	batch, err := lot.NewBatch(terms, model)
	if err != nil {
		return usageError{err}
	}
	for _, path := range c.Files {
		if err := c.addFile(ctx, std.log, batch, model, path, opts); err != nil {
			return err
		}
	}
	return printLot(std, batch.Summary(), c.JSON)
}

func (c *lotJudgeCommand) addFile(
	ctx context.Context, log io.Writer, batch *lot.Batch, model *pipeline.Model, path string, opts formats.Options,
) error {
	images, err := dataset.List(path)
	if err != nil {
		return err
	}
	if len(images) > 0 {
		job, err := c.Images.job(images, opts, 0, model)
		if err != nil {
			return err
		}
		return job.Each(ctx, images, func(judged dataset.Judged) error {
			batch.AddTray(judged.Tray, judged.Entries)
			return nil
		})
	}
	table, err := formats.ReadTable(path, opts)
	if err != nil {
		return err
	}
	sayAssumedTerms(log, path, table, model)
	if err := addTable(ctx, batch, model, table); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// addTable takes the rows of one specimen for a tray, which is what they are in a table of kernels.
func addTable(ctx context.Context, batch *lot.Batch, model *pipeline.Model, table *spectrum.Table) error {
	sampleAt, err := model.Samples(table)
	if err != nil {
		return err
	}
	if err := dataset.CheckPixelScale(model, table); err != nil {
		return err
	}
	faults := dataset.Faults(table)
	borders, hasBorders := table.Column("border")
	for _, rows := range traysOf(table) {
		tray := &imaging.Tray{Axis: table.Axis, Quantity: table.Quantity}
		var entries []record.Kernel
		for _, row := range rows {
			sample := sampleAt(row)
			sample.Fault = faults[row]
			answer := model.Judge(sample)
			border := hasBorders && sample.Fault != "" && strings.EqualFold(borders.Text[row], "true")
			tray.Kernels = append(tray.Kernels, imaging.Kernel{Means: sample.Y, Features: sample.Features})
			entries = append(entries, record.Kernel{
				Border: border, Status: answer.Status, Label: answer.Label, Value: answer.Value, Estimate: answer.Estimate, Values: answer.Values,
			})
			if err := ctx.Err(); err != nil {
				return err
			}
		}
		batch.AddTray(tray, entries)
	}
	return nil
}

// traysOf lists the rows of each specimen. A row without one is by itself.
func traysOf(table *spectrum.Table) (trays [][]int) {
	specimens, named := table.Column("specimen")
	places := map[string]int{}
	for row := range table.Rows {
		if !named || specimens.Text[row] == "" {
			trays = append(trays, []int{row})
			continue
		}
		name := specimens.Text[row]
		if _, seen := places[name]; !seen {
			places[name] = len(trays)
			trays = append(trays, nil)
		}
		trays[places[name]] = append(trays[places[name]], row)
	}
	return trays
}
