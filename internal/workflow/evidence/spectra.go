package evidence

import (
	"context"
	"math"
	"slices"
	"strconv"
	"time"

	"spectrad/internal/replay"
	"spectrad/internal/spectrum"
)

// spectrumColumns go with each spectrum. The station's answer is not headed "label", lest it be trained on as the truth.
var spectrumColumns = []string{"seq", "time", "declared", "status", "answer", "verdict", "counted"}

// Spectra gives the calibrated spectra under their corrected names, in a table for each axis and quantity.
// It leaves out the results that have none: trays, faulty scans, and those whose frames the file lacks.
func (f *File) Spectra(ctx context.Context) (tables []*spectrum.Table, leftOut replay.Spans, err error) {
	items := map[resultKey]item{}
	for _, item := range f.items() {
		items[keyOf(item.result)] = item
	}
	for replayed, err := range f.Recording.PlayThese(ctx, replay.Options{Unjudged: true}, f.Results()) {
		if err != nil {
			return nil, nil, err
		}
		if replayed.Measured == nil || replayed.Measured.Y == nil || replayed.Measured.Fault != "" {
			continue
		}
		s := replayed.Measured.Spectrum
		i := slices.IndexFunc(tables, func(t *spectrum.Table) bool { return t.Axis.Equal(s.Axis) && t.Quantity == s.Quantity })
		if i < 0 {
			i = len(tables)
			tables = append(tables, newTable(s))
		}
		addRow(tables[i], items[keyOf(replayed.Recorded)], s.Y)
		delete(items, keyOf(replayed.Recorded))
	}
	for _, result := range f.Results() {
		if _, isLeft := items[keyOf(result)]; isLeft {
			leftOut.Add(result.Seq)
		}
	}
	return tables, leftOut, nil
}

func newTable(like spectrum.Spectrum) *spectrum.Table {
	table := &spectrum.Table{Axis: like.Axis, Quantity: like.Quantity}
	for _, name := range spectrumColumns {
		table.Columns = append(table.Columns, spectrum.Column{Name: name})
	}
	return table
}

func addRow(table *spectrum.Table, item item, y []float64) {
	r := item.result
	seq := strconv.FormatUint(r.Seq, 10)
	row := spectrum.Row{Name: item.name, Origin: "result " + seq, Y: y, Scans: r.Scans}
	if row.Name == "" {
		row.Name = seq
	}
	table.Rows = append(table.Rows, row)
	counted := "yes"
	if item.setAside {
		counted = "no"
	}
	cells := []string{seq, r.Time.UTC().Format(time.RFC3339), r.Declared, string(r.Status), r.Label, string(item.verdict), counted}
	for i, text := range cells {
		number := math.NaN()
		if spectrumColumns[i] == "seq" {
			number = float64(r.Seq)
		}
		column := &table.Columns[i]
		column.Text = append(column.Text, text)
		column.Numbers = append(column.Numbers, number)
	}
}
