package train

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"spectrad/internal/spectrum"
)

func withColumn(t *spectrum.Table, name string, cell func(row int) string) *spectrum.Table {
	column := spectrum.Column{Name: name}
	for row := range t.Rows {
		number, err := strconv.ParseFloat(cell(row), 64)
		if err != nil {
			number = math.NaN()
		}
		column.Text = append(column.Text, cell(row))
		column.Numbers = append(column.Numbers, number)
	}
	with := *t
	with.Columns = append(slices.Clone(t.Columns), column)
	return &with
}

// harvests has years that each leave a mark of their own on the spectra, and each shift the value by an amount of their own.
func harvests(years, rowsEach int, seed uint64) *spectrum.Table {
	random := rand.New(rand.NewPCG(seed, 5))
	shifts := make([]float64, years)
	for year := range shifts {
		shifts[year] = 0.1 * float64(year%2*2-1)
	}
	table := mixture{value: func(row int, content float64) float64 { return content + shifts[row/rowsEach] }}.table(years*rowsEach, seed)
	for rows := range slices.Chunk(table.Rows, rowsEach) {
		for j := range rows[0].Y[:85] {
			mark := 0.0005 * random.NormFloat64()
			for _, row := range rows {
				row.Y[j] += mark
			}
		}
	}
	return withColumn(table, "Year", func(row int) string { return fmt.Sprint(2020 + row/rowsEach) })
}

func TestIntervalsHoldForTheNextYear(t *testing.T) {
	t.Parallel()
	later := harvests(20, 5, 2)
	coverageWith := func(batch string) (covered float64, across string) {
		model := trained(t, harvests(4, 25, 1), Options{Value: "content", Batch: batch, Recipe: recipeOf(t, "", "blend, kernels = false")})
		for i, answer := range answersOf(t, model, later) {
			if truth := later.Columns[1].Numbers[i]; answer.Estimate.Low <= truth && truth <= answer.Estimate.High {
				covered += 1 / float64(len(later.Rows))
			}
		}
		return covered, model.Validation.Across
	}
	if covered, across := coverageWith(""); covered < 0.93 || across != "Year" {
		t.Errorf("validated across %q, intervals hold %.2f of later years", across, covered)
	}
	if covered, across := coverageWith(NoBatch); covered > 0.85 || across != "" {
		t.Errorf("validated across %q, intervals hold %.2f, so the years do not differ enough to test", across, covered)
	}
}

func TestWhichColumnsAreBatches(t *testing.T) {
	t.Parallel()
	table := usual(2, 12).table() // two rows a specimen, and the classes in turn
	everyEight := func(row int) string { return fmt.Sprint("B", row/8) }
	for _, c := range []struct {
		heading, asked string
		cell           func(row int) string
		folds          int
		across, note   string
	}{
		{"batch", "", func(row int) string { return fmt.Sprint("B", row/16) }, 3, "batch", ""},
		{"time", "", func(row int) string { return fmt.Sprintf("2026-03-%02dT10:%02d:00Z", 1+row/24, row) }, 2, "time", ""},
		{"time", "", func(row int) string { return fmt.Sprintf("2026-03-01 10:%02d", row) }, 5, "", ""},
		{"site", "", everyEight, 5, "", ""},
		{"site", "Site", everyEight, 5, "site", ""},
		{"lot", "", func(row int) string { return fmt.Sprint("L", row/2) }, 5, "", "under two specimens each"},
		{"day", "", func(row int) string { return fmt.Sprint(row / 2 % 2) }, 5, "", "leaves 0 of the 12 specimens of kind 0"},
		{"year", "", func(row int) string { return fmt.Sprint(row / 44) }, 5, "", "leaves 2 of the 24 specimens"},
	} {
		model := trained(t, withColumn(table, c.heading, c.cell), Options{Label: "kind", Batch: c.asked, Recipe: recipeOf(t, "", "lda")})
		if v := model.Validation; v.Across != c.across || v.Folds != c.folds {
			t.Errorf("%s: %d folds across %q, want %d across %q", c.heading, v.Folds, v.Across, c.folds, c.across)
		}
		wantPhrases(t, strings.Join(model.Training.Notes, "\n"), c.note)
	}
	wantRefusal(t, table, Options{Label: "kind", Batch: "shift"}, `no column "shift"`)
	wantRefusal(t, table, Options{Label: "kind", Batch: "kind"}, "cannot be the batch")
	wantRefusal(t, withColumn(table, "site", func(int) string { return "A" }), Options{Label: "kind", Batch: "site"}, "one batch")
}
