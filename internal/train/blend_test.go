package train

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"spectrad/internal/spectrum"
	"spectrad/pipeline"
)

// mixture describes made-up spectra with one narrow band, whose height is the content.
type mixture struct {
	// clutter is the size of what varies elsewhere in the spectrum.
	clutter float64
	// value gives a row's reference value.
	value func(row int, content float64) float64
}

func (m mixture) table(rows int, seed uint64) *spectrum.Table {
	const channels = 120
	random := rand.New(rand.NewPCG(seed, 3))
	t := &spectrum.Table{
		Axis: spectrum.Even(spectrum.Nanometre, 1000, 2, channels), Quantity: spectrum.Absorbance,
		Columns: []spectrum.Column{{Name: "specimen"}, {Name: "content"}},
	}
	for row := range rows {
		content := random.Float64()
		y := make([]float64, channels)
		for j := range y {
			y[j] = 0.4 + 0.002*float64(j) + 0.05*content*math.Exp(-math.Pow(float64(j-100)/3, 2)) + 0.0005*random.NormFloat64()
			if j < 85 {
				y[j] += m.clutter * random.NormFloat64()
			}
		}
		addRow(t, y, fmt.Sprint("s", row), fmt.Sprint(m.value(row, content)))
	}
	return t
}

func plainValue(_ int, content float64) float64 { return content }

func rmsep(t *testing.T, model *pipeline.Model, table *spectrum.Table) float64 {
	t.Helper()
	var squares float64
	for i, answer := range answersOf(t, model, table) {
		residual := answer.Estimate.Value - table.Columns[1].Numbers[i]
		squares += residual * residual
	}
	return math.Sqrt(squares / float64(len(table.Rows)))
}

func TestANarrowBandIsReadAmongClutter(t *testing.T) {
	t.Parallel()
	m := mixture{clutter: 0.05, value: plainValue}
	model := trained(t, m.table(40, 1), Options{Value: "content"})
	if got := rmsep(t, model, m.table(100, 2)); got > 0.04 {
		t.Errorf("RMSEP is %.3f", got)
	}
	wantPhrases(t, strings.Join(model.Training.Choices, "\n"), "relevance-weighted")
}

func TestACurvedResponseIsFittedByItsRoot(t *testing.T) {
	t.Parallel()
	m := mixture{value: func(_ int, content float64) float64 { return content * content }}
	model := trained(t, m.table(40, 1), Options{Value: "content", Recipe: recipeOf(t, "", "blend, kernels = false")})
	if got := rmsep(t, model, m.table(100, 2)); got > 0.02 {
		t.Errorf("RMSEP is %.3f, and a line's is 0.075", got)
	}
}

func TestStrayReferenceValuesPullLittle(t *testing.T) {
	t.Parallel()
	stray := mixture{value: func(row int, content float64) float64 {
		if row%20 == 0 {
			return content + 0.3
		}
		return content
	}}
	model := trained(t, stray.table(60, 1), Options{Value: "content", KeepOutliers: true})
	if got := rmsep(t, model, mixture{value: plainValue}.table(100, 2)); got > 0.012 {
		t.Errorf("RMSEP is %.4f, and least squares is biased by 0.015", got)
	}
	if model.Validation.Value.RMSE < 0.06 {
		t.Errorf("the validation hides the stray values: its RMSE is %.3f", model.Validation.Value.RMSE)
	}
}

func TestStackingFavoursAMemberWhoseErrorsAreItsOwn(t *testing.T) {
	t.Parallel()
	const rows = 2000
	random := rand.New(rand.NewPCG(1, 2))
	truth := make([]int, rows)
	for i := range truth {
		truth[i] = i % 2
	}
	seeing := func(signal float64) member {
		m := member{held: mat.NewDense(rows, 2, nil), inverseTemperature: 1}
		for i, class := range truth {
			m.held.Set(i, 1, signal*float64(2*class-1)+2*random.NormFloat64())
		}
		return m
	}
	copied := seeing(2)
	weights := stack([]member{copied, copied, copied, seeing(2), seeing(-2)}, truth, rows)
	if weights[3] < 2*weights[0] || math.Abs(weights[0]-weights[1]) > 0.01 || weights[4] != 0 {
		t.Errorf("three copies, an independent member and a misleading one have the weights %.2f", weights)
	}
}
