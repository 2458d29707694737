package train

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"spectrad/internal/record"
	"spectrad/internal/spectrum"
	"spectrad/internal/train/dataset"
	"spectrad/internal/train/labcheck"
	"spectrad/models/split"
	"spectrad/pipeline"
)

const (
	// maxParts is as many as anyone compares. Dates are gathered into the shortest period that gives at most maxPeriods.
	maxParts   = 200
	maxPeriods = 31
)

// Part has the figures of the rows that have one cell in a column, or dates in one period.
type Part struct {
	Name string `json:"name"`
	pipeline.Figures
	Check *pipeline.LaboratoryCheck `json:"check,omitempty"`
}

// SplitBy adds the figures for each instrument, date or whatever else a column of the evaluated table holds.
// The name of a column of dates may end in ":day", ":month" or ":year".
func (e *Evaluation) SplitBy(table *spectrum.Table, by string) error {
	name, period := cutPeriod(by)
	column, err := dataset.FindColumn(table, name)
	if err != nil {
		return err
	}
	cells, err := periodsOf(column, period)
	if err != nil {
		return dataset.UsageError{Err: err}
	}
	e.partOf = map[*spectrum.Row]string{}
	spelt := map[string]string{}
	for i, cell := range cells {
		key := spectrum.Fold(cell)
		spelt[key] = cmp.Or(spelt[key], cell, "(empty)")
		e.partOf[&table.Rows[i]] = spelt[key]
	}
	members := map[string][]int{}
	for i, row := range e.rows {
		members[e.partOf[row.Row]] = append(members[e.partOf[row.Row]], i)
	}
	if len(members) > maxParts {
		return dataset.UsageError{Err: fmt.Errorf("the column %q would split the rows into %d parts, and %d are the most",
			column.Name, len(members), maxParts)}
	}
	e.Evaluated.By = column.Name
	for _, part := range slices.Sorted(maps.Keys(members)) {
		rows := split.Pick(e.rows, members[part])
		e.Evaluated.Parts = append(e.Evaluated.Parts, Part{Name: part, Figures: figuresOf(rows, len(e.Bands)), Check: e.check(rows)})
	}
	return nil
}

// check has the tests of ISO 12099, on the mean of each specimen's rows that share a reference value. It is nil for classes.
func (e *Evaluation) check(rows []judged) *pipeline.LaboratoryCheck {
	if len(e.Bands) > 0 {
		return nil
	}
	var pairs []labcheck.Pair
	var samples []string
	for _, row := range rows {
		pairs = append(pairs, labcheck.PairOf(row.Estimate, row.value))
		samples = append(samples, e.sampleOf[row.Row])
	}
	means, _ := labcheck.Means(pairs, samples)
	return labcheck.Check(means, labcheck.Significance)
}

// periods are from the shortest up, each with the layout of its names.
var periods = []struct{ name, layout string }{{"day", time.DateOnly}, {"month", "2006-01"}, {"year", "2006"}}

func cutPeriod(by string) (column, period string) {
	for _, p := range periods {
		if column, found := strings.CutSuffix(by, ":"+p.name); found {
			return column, p.name
		}
	}
	return by, ""
}

// periodsOf names the period of each cell in a column of dates, and returns any other column's cells as they are.
func periodsOf(column spectrum.Column, period string) ([]string, error) {
	dates := make([]time.Time, len(column.Text))
	for i, cell := range column.Text {
		var isDate bool
		dates[i], isDate = parseDate(cell)
		switch {
		case isDate || cell == "":
		case period != "":
			return nil, fmt.Errorf("%.40q in the column %q is not a date such as 2027-01-12 or 12.01.2027", cell, column.Name)
		default:
			return column.Text, nil
		}
	}
	names := make([]string, len(dates))
	for _, p := range periods {
		distinct := map[string]bool{}
		for i, date := range dates {
			if !date.IsZero() {
				names[i] = date.Format(p.layout)
				distinct[names[i]] = true
			}
		}
		if period == p.name || (period == "" && len(distinct) <= maxPeriods) {
			break
		}
	}
	return names, nil
}

// parseDate ignores a time of day. It leaves out 1/2/2027, which is two different days.
func parseDate(cell string) (time.Time, bool) {
	day, _, _ := strings.Cut(strings.Replace(cell, "T", " ", 1), " ")
	for _, layout := range []string{"2006-1-2", "2006/1/2", "2.1.2006"} {
		if date, err := time.Parse(layout, day); err == nil {
			return date, true
		}
	}
	return time.Time{}, false
}

// Residual is one row's estimate beside its reference value.
type Residual struct {
	Sample string
	// Part is empty unless the evaluation was split.
	Part      string
	Status    record.Status
	Estimate  record.Estimate
	Reference float64
}

// Residuals lists the rows behind the figures of a value.
func (e *Evaluation) Residuals() []Residual {
	var all []Residual
	for _, row := range e.rows {
		all = append(all, Residual{Sample: row.Name, Part: e.partOf[row.Row], Status: row.Status, Estimate: row.Estimate, Reference: row.value})
	}
	return all
}
