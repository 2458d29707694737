package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"spectrad/internal/api"
	"spectrad/internal/archive"
	"spectrad/internal/export"
	"spectrad/internal/formats"
	"spectrad/internal/formats/table"
	"spectrad/internal/labels"
	"spectrad/internal/record"
	"spectrad/internal/spectrum"
)

type labelCommand struct {
	Values     []string `arg:"" optional:"" placeholder:"NAME=VALUE" help:"Such as species='Dalbergia retusa' specimen=B-7. An empty value removes one."`
	Seq        []uint64 `xor:"which" required:"" placeholder:"SEQ" help:"The results to label."`
	Sample     string   `xor:"which" required:"" placeholder:"ID" help:"Label every good scan of this sample."`
	Table      string   `xor:"which" required:"" placeholder:"FILE" help:"A laboratory's table: the sample's name in a column id, and a column for each value."`
	configFlag `embed:""`
}

// labelledName is a sample's name with its values.
type labelledName struct {
	name   string
	values map[string]string
}

func (c *labelCommand) Run(ctx context.Context, std streams) error {
	values := map[string]string{}
	for _, pair := range c.Values {
		name, value, ok := strings.Cut(pair, "=")
		if values[name] = value; !ok {
			return usageError{fmt.Errorf("%q is not of the form NAME=VALUE", pair)}
		}
	}
	if (len(values) == 0) != (c.Table != "") {
		return usageError{errors.New("give values as NAME=VALUE with --seq or --sample, or all of them in a --table")}
	}
	folder, err := c.archive()
	if err != nil {
		return err
	}
	request, err := c.request(ctx, folder, values)
	if err != nil {
		return err
	}
	done := 0
	for batch := range slices.Chunk(request, labels.MaxSamples) {
		if err := folder.Label(ctx, batch); err != nil {
			return fmt.Errorf("%w (results labelled before this: %d)", err, done)
		}
		done += len(batch)
	}
	_, err = fmt.Fprintf(std.out, "Results labelled: %d.\n", done)
	return err
}

func (c *labelCommand) request(ctx context.Context, folder archive.Archive, values map[string]string) (request []api.Labelling, err error) {
	for _, seq := range c.Seq {
		request = append(request, api.Labelling{Seq: seq, Values: values})
	}
	if request != nil {
		return request, nil
	}
	named := []labelledName{{c.Sample, values}}
	if c.Table != "" {
		if named, err = readLabels(c.Table); err != nil {
			return nil, err
		}
	}
	seqs := map[string][]uint64{}
	for _, sample := range named {
		if _, twice := seqs[spectrum.Fold(sample.name)]; twice {
			return nil, fmt.Errorf("%s has more than one row for %q: keep one", c.Table, sample.name)
		}
		seqs[spectrum.Fold(sample.name)] = nil
	}
	good := export.Filter{Statuses: []record.Status{record.OK, record.Ambiguous, record.Unknown}}
	for result, err := range good.Results(folder.Results(ctx)) {
		if err != nil {
			return nil, err
		}
		if list, wanted := seqs[spectrum.Fold(result.Sample)]; wanted {
			seqs[spectrum.Fold(result.Sample)] = append(list, result.Seq)
		}
	}
	for _, sample := range named {
		if len(seqs[spectrum.Fold(sample.name)]) == 0 {
			return nil, fmt.Errorf("no good scan of %q is stored, so nothing was labelled: `spectrad results` lists the samples", sample.name)
		}
		for _, seq := range seqs[spectrum.Fold(sample.name)] {
			request = append(request, api.Labelling{Seq: seq, Values: sample.values})
		}
	}
	return request, nil
}

// readLabels writes numbers with a decimal point, however the table has them. An empty cell changes nothing.
func readLabels(path string) ([]labelledName, error) {
	list, err := formats.ReadList(path, "id")
	if err != nil {
		return nil, err
	}
	named := make([]labelledName, len(list.Rows))
	for i, row := range list.Rows {
		named[i] = labelledName{row.Name, map[string]string{}}
		for _, column := range list.Columns {
			if number, ok := table.Cell(column, i).(float64); ok {
				named[i].values[column.Name] = strconv.FormatFloat(number, 'f', -1, 64)
			} else if column.Text[i] != "" {
				named[i].values[column.Name] = column.Text[i]
			}
		}
	}
	return named, nil
}
