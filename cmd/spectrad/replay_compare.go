package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"spectrad/internal/record"
	"spectrad/internal/spectrum"
	"spectrad/internal/train/compare"
	"spectrad/internal/train/dataset"
	"spectrad/internal/workflow/teach"
	"spectrad/internal/workflow/teach/labels"
	"spectrad/pipeline"
)

// truth gathers the replayed samples that have labels or laboratory values.
type truth struct {
	labelled map[sampleKey]labels.Labelled
	groups   []*judgedGroup
}

// sampleKey tells a sample from another store's of the same seq by its time.
type sampleKey struct {
	seq        uint64
	instrument string
	time       int64
}

// judgedGroup is the samples that one model judged on one instrument.
type judgedGroup struct {
	first   record.Result
	samples []labels.Labelled
}

// truthFor reads the labels of the folder that is replayed. For a file they are the configured station's, if there is one.
func (c *replayCommand) truthFor(ctx context.Context, recording opened) (*truth, error) {
	t := &truth{labelled: map[sampleKey]labels.Labelled{}}
	folder := recording.folder
	if configured, err := c.archive(); err == nil && folder == nil {
		folder = &configured
	}
	if recording.model == nil || folder == nil {
		return t, nil
	}
	for sample, err := range folder.Labelled(ctx) {
		if err != nil {
			return nil, fmt.Errorf("reading the station's labels: %w", err)
		}
		if sample.Spectrum != nil {
			t.labelled[sampleKey{seq: sample.Seq, instrument: sample.Instrument, time: sample.Time.UnixMilli()}] = sample
		}
	}
	return t, nil
}

func (t *truth) note(result record.Result) {
	sample, isLabelled := t.labelled[sampleKey{seq: result.Seq, instrument: result.Instrument, time: result.Time.UnixMilli()}]
	if !isLabelled {
		return
	}
	i := slices.IndexFunc(t.groups, func(g *judgedGroup) bool {
		return g.first.Model == result.Model && g.first.Instrument == result.Instrument
	})
	if i < 0 {
		i = len(t.groups)
		t.groups = append(t.groups, &judgedGroup{first: result})
	}
	t.groups[i].samples = append(t.groups[i].samples, sample)
}

// compare holds the other model against each recorded one, on the samples which that one judged.
func (t *truth) compare(ctx context.Context, w io.Writer, recording opened, name string) error {
	if t.groups == nil {
		fmt.Fprintln(w, "None of these samples has a label or a laboratory's value, so nothing shows which model is better.")
	}
	for _, group := range t.groups {
		if group.first.Model == recording.model.ID() {
			continue
		}
		fmt.Fprintln(w)
		if err := group.compare(ctx, w, recording, name); err != nil {
			fmt.Fprintf(w, "Labelled samples of %s that were not compared: %d, since %s.\n",
				printable(group.first.Instrument), len(group.samples), printable(err.Error()))
		}
	}
	return ctx.Err()
}

func (g *judgedGroup) compare(ctx context.Context, w io.Writer, recording opened, name string) error {
	if g.first.Model == "" {
		return errors.New("no model judged them; `spectrad export training` and `spectrad evaluate` test one model alone")
	}
	recorded, err := recording.ModelOf(ctx, g.first)
	if err != nil {
		return err
	}
	table, err := labels.Table(g.samples)
	if err != nil {
		return err
	}
	outputs := recording.model.Outputs()
	for _, output := range outputs {
		comparison, err := compareOutput(ctx, output, counterpart(output, len(outputs), recorded), table)
		if err != nil {
			fmt.Fprintf(w, "%s is not compared: %s.\n", printable(output.Target), printable(err.Error()))
			continue
		}
		if err := printComparison(w, comparison, name, fmt.Sprintf("the recorded %.12s", recorded.ID())); err != nil {
			return err
		}
	}
	return nil
}

func compareOutput(ctx context.Context, output, against *pipeline.Model, table *spectrum.Table) (*compare.Comparison, error) {
	if against == nil {
		return nil, errors.New("the recorded model does not give it")
	}
	names := []string{output.Target, against.Target}
	if len(output.Classes) > 0 {
		names = append(names, teach.DefaultColumn)
	}
	for _, name := range names {
		column, found := dataset.FindValues(table, name)
		if !found {
			continue
		}
		// FindValues has read the cells that carry a unit.
		read := *table
		read.Columns = append([]spectrum.Column{column}, table.Columns...)
		return compare.Models(ctx, output, against, &read, compare.Options{Column: column.Name, Group: labels.SpecimenColumn})
	}
	return nil, errors.New("none of the samples has a value of that name")
}
