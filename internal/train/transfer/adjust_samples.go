package transfer

import (
	"fmt"
	"math"
	"slices"

	"spectrad/internal/spectrum"
	"spectrad/internal/train/dataset"
	"spectrad/internal/train/labcheck"
	"spectrad/pipeline"
)

// A scan is a usable row of the table.
type scan struct {
	name, origin string
	// place is that of the row in the table, and specimen its folded name.
	place    int
	specimen string
	row      []float64
}

// A batch is the table of an adjustment.
type batch struct {
	table *spectrum.Table
	scans []scan
	notes []string
}

func readBatch(m *pipeline.Model, table *spectrum.Table) (*batch, error) {
	if len(table.Rows) > maxPairs {
		return nil, cannotAdjust("there are over %d spectra; the latest few dozen are enough, or else train a model on them", maxPairs)
	}
	if err := checkOneInstrument(table); err != nil {
		return nil, err
	}
	sampleAt, err := m.Samples(table)
	if err != nil {
		return nil, err
	}
	specimens, err := dataset.FindGroup(table, "")
	if err != nil {
		return nil, err
	}
	b := &batch{table: table}
	for i, row := range table.Rows {
		s := scan{name: row.Name, origin: row.Origin, place: i, specimen: spectrum.Fold(row.Name)}
		if specimens.Text != nil && specimens.Text[i] != "" {
			s.specimen = spectrum.Fold(specimens.Text[i])
		}
		s.row, err = m.Row(sampleAt(i))
		if err != nil {
			b.notes = append(b.notes, fmt.Sprintf("left out %s: %v", row.Origin, err))
			continue
		}
		b.scans = append(b.scans, s)
	}
	if len(b.scans) < labcheck.MinSamples {
		return nil, cannotAdjust("an adjustment needs %d samples or more, and there are %d usable spectra", labcheck.MinSamples, len(b.scans))
	}
	return b, nil
}

func checkOneInstrument(table *spectrum.Table) error {
	column, _ := table.Column("instrument")
	names := slices.DeleteFunc(slices.Clone(column.Text), func(name string) bool { return name == "" })
	for _, name := range names {
		if !spectrum.SameName(name, names[0]) {
			return cannotAdjust("the rows are from the instruments %q and %q; a model is adjusted for one, so give only its rows", names[0], name)
		}
	}
	return nil
}

// references has an output's reference value for each row of the table, or NaN.
func (b *batch) references(output *pipeline.Model) []float64 {
	column, found := dataset.FindValues(b.table, output.Target)
	if !found {
		return slices.Repeat([]float64{math.NaN()}, len(b.table.Rows))
	}
	for i, text := range column.Text {
		if text != "" && math.IsNaN(column.Numbers[i]) {
			b.notes = append(b.notes, fmt.Sprintf("left out %s of %s: %.40q is not a number", column.Name, b.table.Rows[i].Origin, text))
		}
	}
	return column.Numbers
}

func (b *batch) tooFewValues(output *pipeline.Model) error {
	if _, found := dataset.FindValues(b.table, output.Target); !found {
		_, err := dataset.FindColumn(b.table, output.Target)
		return cannotAdjust("%v", err)
	}
	return cannotAdjust("an adjustment needs %d samples or more with a value of %s; repeated scans of a sample count once",
		labcheck.MinSamples, output.Target)
}

// A sample is the scans of one specimen that have one reference value.
type sample struct {
	scans     []scan
	reference float64
}

func samplesOf(scans []scan, references []float64) []sample {
	type identity struct {
		specimen  string
		reference float64
	}
	var all []sample
	places := map[identity]int{}
	for _, s := range scans {
		id := identity{specimen: s.specimen, reference: references[s.place]}
		if math.IsNaN(id.reference) {
			continue
		}
		if _, known := places[id]; !known {
			places[id] = len(all)
			all = append(all, sample{reference: id.reference})
		}
		all[places[id]].scans = append(all[places[id]].scans, s)
	}
	return all
}

func rowsOfScans(scans []scan) [][]float64 {
	rows := make([][]float64, len(scans))
	for i, s := range scans {
		rows[i] = s.row
	}
	return rows
}
