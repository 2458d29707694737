package transfer

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/mat"

	"spectrad/internal/spectrum"
	"spectrad/internal/vec"
	"spectrad/pipeline"
)

const (
	// With fewer samples, nothing is left to tune on and to test on.
	minSamples = 5
	// maxPairs bounds the time, which grows with their cube.
	maxPairs = 1000
)

// A Pair is one spectrum from the second instrument, with the mean of that sample's spectra from the first.
type Pair struct {
	name          string
	sample        int
	first, second []float64
}

func samples(pairs []Pair) int {
	seen := map[int]bool{}
	for _, p := range pairs {
		seen[p.sample] = true
	}
	return len(seen)
}

func remember(rows [][]float64) pipeline.Seen {
	return pipeline.Remember(mat.NewDense(len(rows), len(rows[0]), slices.Concat(rows...)), nil)
}

// Match pairs the rows of two tables that have the same text in a column, and
// says in notes how. With no column it goes by their ids if they share enough,
// and otherwise by "specimen". It never goes by their order.
func Match(m *pipeline.Model, first, second *spectrum.Table, column string) (pairs []Pair, notes []string, err error) {
	switch {
	case m.Transferred != nil:
		return nil, nil, fmt.Errorf("this model has been transferred already; start from the one it came from, %.12s", m.Transferred.From)
	case m.Axis.Len() == 0:
		return nil, nil, errors.New("the model reads no spectrum, so there is nothing to transfer")
	}
	firstNames, secondNames, column, err := names(first, second, column)
	if err != nil {
		return nil, nil, err
	}
	partners := index(firstNames)
	firstRow := rowsOf(m, first, "first")
	secondRow := rowsOf(m, second, "second")
	var unpaired []string
	for i, name := range secondNames {
		rows := partners[spectrum.Fold(name)]
		if rows == nil {
			unpaired = append(unpaired, second.Rows[i].Origin)
			continue
		}
		if len(pairs) == maxPairs {
			return nil, nil, fmt.Errorf("there are over %d pairs; a few dozen are enough, or else train a model on the second instrument", maxPairs)
		}
		p := Pair{name: name, sample: rows[0]}
		if p.first, err = firstRow(rows...); err != nil {
			return nil, nil, err
		}
		if p.second, err = secondRow(i); err != nil {
			return nil, nil, err
		}
		pairs = append(pairs, p)
	}
	if n := samples(pairs); n < minSamples {
		return nil, nil, fmt.Errorf("the two tables have %d samples in common by %s, and a transfer needs %d or more; "+
			"give a sample the same name in both, or name another column with --match", n, column, minSamples)
	}
	if !slices.ContainsFunc(pairs, func(p Pair) bool { return !slices.Equal(p.first, p.second) }) {
		return nil, nil, errors.New("the two tables hold the same spectra; give one from each instrument")
	}
	notes = []string{fmt.Sprintf("paired %d spectra of %d samples by %s", len(pairs), samples(pairs), column)}
	if unpaired != nil {
		notes = append(notes, fmt.Sprintf("left out %d of the second table's rows for having no partner, the first at %s",
			len(unpaired), unpaired[0]))
	}
	return pairs, notes, nil
}

// names returns what each table's rows are matched by, and what that is called.
func names(first, second *spectrum.Table, column string) (firstNames, secondNames []string, by string, err error) {
	byID := spectrum.Fold(column) == "id"
	if byID || column == "" {
		firstNames = ids(first)
		secondNames = ids(second)
		known := index(firstNames)
		shared := 0
		for name := range index(secondNames) {
			if known[name] != nil {
				shared++
			}
		}
		if byID || (shared >= minSamples && !numbered(firstNames) && !numbered(secondNames)) {
			return firstNames, secondNames, "id", nil
		}
	}
	by = cmp.Or(column, "specimen")
	a, inFirst := first.Column(by)
	b, inSecond := second.Column(by)
	switch {
	case inFirst && inSecond:
		return a.Text, b.Text, by, nil
	case column != "":
		return nil, nil, "", fmt.Errorf("both tables need the column %q to match their rows by", column)
	}
	return nil, nil, "", fmt.Errorf("the tables share neither %d ids nor a column named specimen; name the column that pairs their rows "+
		"with --match. Rows that are merely numbered 1, 2, 3… are paired only with `--match id`", minSamples)
}

func ids(t *spectrum.Table) []string {
	list := make([]string, len(t.Rows))
	for i, row := range t.Rows {
		list[i] = row.Name
	}
	return list
}

// numbered reports whether names merely count the rows, as those of a table without ids do.
func numbered(names []string) bool {
	for i, name := range names {
		if name != strconv.Itoa(i+1) {
			return false
		}
	}
	return true
}

func index(names []string) map[string][]int {
	rows := map[string][]int{}
	for i, name := range names {
		if key := spectrum.Fold(name); key != "" {
			rows[key] = append(rows[key], i)
		}
	}
	return rows
}

// rowsOf returns a function that gives the mean of some of a table's rows, in the model's terms.
func rowsOf(m *pipeline.Model, t *spectrum.Table, which string) func(rows ...int) ([]float64, error) {
	sampleAt, unfit := m.Samples(t)
	return func(rows ...int) ([]float64, error) {
		if unfit != nil {
			return nil, fmt.Errorf("the %s instrument's table: %w", which, unfit)
		}
		mean := make([]float64, m.Axis.Len()+len(m.Features))
		for _, i := range rows {
			row, err := m.Row(sampleAt(i))
			if err != nil {
				return nil, fmt.Errorf("%s: %w", t.Rows[i].Origin, err)
			}
			vec.Axpy(1/float64(len(rows)), row, mean)
		}
		return mean, nil
	}
}
