package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strings"

	"spectrad/internal/formats"
	"spectrad/internal/record"
	"spectrad/internal/spectrum"
	"spectrad/pipeline"
)

type predictCommand struct {
	Model    string    `arg:"" help:"A model made by train."`
	Files    []string  `arg:"" name:"file" help:"Tables or instrument files."`
	Declared string    `placeholder:"LABEL" help:"What the samples are said to be; adds a verdict."`
	Terms    termFlags `embed:""`
	JSON     bool      `help:"Print one JSON object a line."`
}

func (c *predictCommand) Run(ctx context.Context, std streams) error {
	opts, err := c.Terms.options()
	if err != nil {
		return err
	}
	model, err := pipeline.LoadFile(c.Model)
	if err != nil {
		return err
	}
	if c.Declared != "" && len(model.Classes) == 0 {
		return usageError{fmt.Errorf("--declared needs a model of classes, and %s estimates %s", c.Model, printable(model.Target))}
	}
	out := bufio.NewWriter(std.out)
	defer out.Flush()
	for _, path := range c.Files {
		tables, err := formats.Read(path, opts)
		if err != nil {
			return err
		}
		for _, table := range tables {
			sayAssumedTerms(std.log, path, table, model)
			if err := c.judgeTable(ctx, out, model, table); err != nil {
				return fmt.Errorf("%s: %w", path, err)
			}
		}
	}
	return out.Flush()
}

func (c *predictCommand) judgeTable(ctx context.Context, out io.Writer, model *pipeline.Model, table *spectrum.Table) error {
	sampleAt, err := model.Samples(table)
	if err != nil {
		return err
	}
	for i := range table.Rows {
		sample := sampleAt(i)
		sample.Declared = c.Declared
		if err := c.print(out, model.Judge(sample)); err != nil {
			return err
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	return nil
}

func (c *predictCommand) print(out io.Writer, answer record.Answer) error {
	if c.JSON {
		return printJSON(out, answer)
	}
	_, err := fmt.Fprintln(out, describeAnswer(answer))
	return err
}

// sayAssumedTerms says so if a unit or a quantity could not be compared with the model's.
func sayAssumedTerms(log io.Writer, path string, table *spectrum.Table, model *pipeline.Model) {
	if model.Axis.Len() == 0 {
		return
	}
	terms := strings.TrimSpace(fmt.Sprintf("%s %s", model.Axis.Unit, model.Quantity))
	if terms == "" {
		terms = "unstated"
	}
	if table.Axis.Unit == "" || table.Quantity == "" {
		fmt.Fprintf(log, "%s does not state both its unit and its quantity, so it is taken to be in the model's own terms (%s)\n",
			printable(path), printable(terms))
	} else if model.Axis.Unit == "" || model.Quantity == "" {
		fmt.Fprintf(log, "the model does not state both its unit and its quantity, so %s is taken to be in the model's own terms\n",
			printable(path))
	}
}
