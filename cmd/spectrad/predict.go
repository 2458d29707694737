package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"spectrad/internal/formats"
	"spectrad/internal/record"
	"spectrad/internal/spectrum"
	"spectrad/internal/train/dataset"
	"spectrad/pipeline"
)

type predictCommand struct {
	Model      string    `arg:"" help:"A model made by train."`
	Files      []string  `arg:"" name:"file" help:"Tables, instrument files or images."`
	Declared   string    `placeholder:"LABEL" help:"What the samples are said to be; adds a verdict."`
	References int       `placeholder:"N" help:"Also show the N reference specimens nearest to each sample, with their vouchers."`
	Terms      termFlags `embed:""`
	jsonFlag   `embed:""`
	Output     string     `placeholder:"FILE" help:"Write the answers as a table in place of the lines: .csv, .xlsx or .parquet."`
	Tables     exportFlag `embed:""`

	kept predictions
}

func (c *predictCommand) Run(ctx context.Context, std streams) error {
	opts, err := c.Terms.options()
	if err != nil {
		return err
	}
	model, err := loadModel(c.Model)
	if err != nil {
		return err
	}
	if c.Declared != "" && len(model.Classes) == 0 {
		return usageError{fmt.Errorf("--declared needs a classification model, and %s estimates %s", c.Model, printable(model.Target))}
	}
	if c.References < 0 {
		return usageError{errors.New("--references must be 0 or more")}
	}
	if err := c.checkTables(model); err != nil {
		return err
	}
	out := bufio.NewWriter(std.out)
	defer out.Flush()
	for _, path := range c.Files {
		c.kept.file = path
		if err := c.judgeFile(ctx, out, std.log, model, path, opts); err != nil {
			return err
		}
	}
	if err := out.Flush(); err != nil {
		return err
	}
	return c.writeTables(std.log, model)
}

func (c *predictCommand) judgeFile(
	ctx context.Context, out, log io.Writer, model *pipeline.Model, path string, opts formats.Options,
) error {
	if formats.IsCube(path) {
		job := dataset.Job{Terms: opts, Model: model}
		job.BadScan = func(image dataset.Image, problem *record.Problem) error {
			return c.badScan(out, model, image.Name, problem)
		}
		images := []dataset.Image{{Path: path, Name: formats.Stem(path)}}
		return job.Each(ctx, images, func(judged dataset.Judged) error { return c.judgeKernels(out, log, model, judged) })
	}
	tables, err := formats.Read(path, opts)
	if err != nil {
		return err
	}
	for _, table := range tables {
		sayAssumedTerms(log, path, table, model)
		if err := c.judgeTable(ctx, out, model, table); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
	}
	return nil
}

func (c *predictCommand) judgeTable(ctx context.Context, out io.Writer, model *pipeline.Model, table *spectrum.Table) error {
	sampleAt, err := model.Samples(table)
	if err != nil {
		return err
	}
	if err := dataset.CheckPixelScale(model, table); err != nil {
		return err
	}
	for i, fault := range dataset.Faults(table) {
		sample := sampleAt(i)
		sample.Declared = c.Declared
		sample.Fault = fault
		if err := c.judge(out, model, sample); err != nil {
			return err
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	return nil
}

// judgeKernels gives an answer for each kernel, or a bad scan if there is none.
func (c *predictCommand) judgeKernels(out, log io.Writer, model *pipeline.Model, judged dataset.Judged) error {
	sayAssumedTerms(log, judged.Path, &spectrum.Table{Axis: judged.Tray.Axis, Quantity: judged.Tray.Quantity}, model)
	if len(judged.Entries) == 0 {
		return c.badScan(out, model, judged.Name, record.Problemf(record.NoKernels, "the image holds no kernel"))
	}
	for i := range judged.Entries {
		sample := judged.Tray.Measurement(i)
		sample.Sample = judged.KernelName(i, len(judged.Entries))
		sample.Declared = c.Declared
		if err := c.judge(out, model, sample); err != nil {
			return err
		}
	}
	return nil
}

func (c *predictCommand) judge(out io.Writer, model *pipeline.Model, sample record.Measurement) error {
	answer, _ := model.JudgeWithTray(sample)
	c.keep(sample, answer)
	if c.References == 0 {
		return c.print(out, answer)
	}
	nearest, err := model.NearestReferences(sample, c.References)
	if err != nil {
		return err
	}
	if c.JSON {
		return printJSON(out, referencedAnswer{Answer: answer, References: nearest})
	}
	if err := c.print(out, answer); err != nil {
		return err
	}
	return printReferences(out, nearest)
}

func (c *predictCommand) badScan(out io.Writer, model *pipeline.Model, name string, problem *record.Problem) error {
	sample := record.Measurement{Sample: name, Declared: c.Declared}
	answer := model.BadScan(sample, problem)
	c.keep(sample, answer)
	return c.print(out, answer)
}

func (c *predictCommand) print(out io.Writer, answer record.Answer) error {
	if c.Output != "" && !c.JSON && c.References == 0 {
		return nil
	}
	return printLine(out, answer, c.JSON, describeAnswer)
}

// sayAssumedTerms says so if a unit or a quantity could not be compared with the model's.
func sayAssumedTerms(log io.Writer, path string, table *spectrum.Table, model *pipeline.Model) {
	if model.Axis.Len() == 0 {
		return
	}
	var assumed []string
	if table.Axis.Unit == "" || model.Axis.Unit == "" {
		assumed = append(assumed, "unit "+cmp.Or(string(model.Axis.Unit), "unstated"))
	}
	if table.Quantity == "" || model.Quantity == "" {
		assumed = append(assumed, "quantity "+cmp.Or(string(model.Quantity), "unstated"))
	}
	if assumed != nil {
		fmt.Fprintf(log, "%s is taken to be in the model's own terms (%s), since they are not stated for both\n",
			printable(path), printable(strings.Join(assumed, ", ")))
	}
}
