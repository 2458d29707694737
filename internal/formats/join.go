package formats

import (
	"fmt"
	"math"
	"slices"

	"spectrad/internal/spectrum"
)

// leastShared is how much of the commonest axis every spectrum must cover.
// Instruments of one kind differ by a channel or two at the ends; a spectrum
// that lacks more would quietly take that range from all the others.
const leastShared = 0.95

// join puts the rows of all tables on the commonest axis and in its quantity.
// A row has no values where its own axis has a gap, and empty cells in the
// columns that its table lacks.
func join(tables []*spectrum.Table) (*spectrum.Table, error) {
	if len(tables) == 1 {
		return tables[0], nil
	}
	if i := slices.IndexFunc(tables, func(t *spectrum.Table) bool { return t.Axis.Len() == 0 }); i >= 0 {
		return joinFeatures(tables, tables[i])
	}
	model := commonest(tables)
	axis, err := sharedAxis(tables, model)
	if err != nil {
		return nil, err
	}
	joined := &spectrum.Table{Axis: axis, Quantity: model.Quantity, Setup: model.Setup, Columns: joinColumns(tables)}
	for _, t := range tables {
		joined.Setup = joined.Setup.Shared(t.Setup)
		convert, err := t.Quantity.Converter(model.Quantity)
		if err != nil {
			return nil, fmt.Errorf("%s does not go with %s: %w", t.Rows[0].Origin, model.Rows[0].Origin, err)
		}
		resampler, err := spectrum.NewResampler(t.Axis, axis)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", t.Rows[0].Origin, err)
		}
		for _, row := range t.Rows {
			source := row.Y
			if !t.Axis.Equal(axis) {
				row.Y = make([]float64, axis.Len())
				resampler.Apply(row.Y, source)
			}
			for i, v := range row.Y {
				row.Y[i] = convert(v)
			}
			joined.Rows = append(joined.Rows, row)
		}
	}
	return joined, nil
}

// joinFeatures joins tables of which one, bare, has no channels.
func joinFeatures(tables []*spectrum.Table, bare *spectrum.Table) (*spectrum.Table, error) {
	joined := &spectrum.Table{Columns: joinColumns(tables)}
	for _, t := range tables {
		if t.Axis.Len() > 0 {
			return nil, fmt.Errorf("%s has no channels, but %s has %s; use spectra of one range", bare.Rows[0].Origin, t.Rows[0].Origin, t.Axis)
		}
		joined.Rows = append(joined.Rows, t.Rows...)
	}
	return joined, nil
}

// joinColumns returns every column that any table has, as it is first spelt.
func joinColumns(tables []*spectrum.Table) []spectrum.Column {
	rows := 0
	for _, t := range tables {
		rows += len(t.Rows)
	}
	var columns []spectrum.Column
	places := map[string]int{}
	first := 0
	for _, t := range tables {
		for _, c := range t.Columns {
			key := spectrum.Fold(c.Name)
			if _, found := places[key]; !found {
				places[key] = len(columns)
				columns = append(columns, spectrum.FilledColumn(c.Name, "", math.NaN(), rows))
			}
			copy(columns[places[key]].Text[first:], c.Text)
			copy(columns[places[key]].Numbers[first:], c.Numbers)
		}
		first += len(t.Rows)
	}
	return columns
}

// commonest returns the first table of the kind that has most rows.
func commonest(tables []*spectrum.Table) *spectrum.Table {
	kind := func(t *spectrum.Table) string { return fmt.Sprint(t.Axis, t.Quantity) }
	rows := map[string]int{}
	for _, t := range tables {
		rows[kind(t)] += len(t.Rows)
	}
	best := tables[0]
	for _, t := range tables {
		if rows[kind(t)] > rows[kind(best)] {
			best = t
		}
	}
	return best
}

// sharedAxis returns the channels of model that all tables cover.
func sharedAxis(tables []*spectrum.Table, model *spectrum.Table) (spectrum.Axis, error) {
	x := model.Axis.X
	// Positions that were rounded for a text file miss the ends by a hair. The slack
	// is half of what the resampler absorbs, so that it takes what is kept here.
	const slacksPerChannel = 200
	slack := math.Abs(x[len(x)-1]-x[0]) / float64(len(x)) / slacksPerChannel
	for _, t := range tables {
		axis, err := t.Axis.In(model.Axis.Unit)
		if err != nil {
			return axis, fmt.Errorf("%s does not go with %s: %w", t.Rows[0].Origin, model.Rows[0].Origin, err)
		}
		low, high := axis.Range()
		outside := func(v float64) bool { return v < low-slack || v > high+slack }
		for len(x) > 0 && outside(x[0]) {
			x = x[1:]
		}
		for len(x) > 0 && outside(x[len(x)-1]) {
			x = x[:len(x)-1]
		}
		if float64(len(x)) < leastShared*float64(model.Axis.Len()) {
			return axis, fmt.Errorf("%s has %s, but %s has %s; use spectra of one range",
				t.Rows[0].Origin, t.Axis, model.Rows[0].Origin, model.Axis)
		}
	}
	return spectrum.Axis{Unit: model.Axis.Unit, X: x}, nil
}
