package ard

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"spectrad/models/modeltest"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"spectrad/models/linear"
)

// sparse has more columns than rows, and a response that three of the columns decide.
func sparse(noise float64) (x, y *mat.Dense, truth []float64) {
	const rows, columns = 40, 120
	random := rand.New(rand.NewPCG(1, 2))
	truth = make([]float64, columns)
	copy(truth[50:], []float64{1, 2, 1})
	x = mat.NewDense(rows, columns, nil)
	y = mat.NewDense(rows, 1, nil)
	for i := range rows {
		for j := range columns {
			x.Set(i, j, 3+random.NormFloat64())
		}
		y.Set(i, 0, 5+floats.Dot(truth, x.RawRowView(i))+noise*random.NormFloat64())
	}
	return x, y, truth
}

func identity(n int) *mat.Dense { return linear.Diagonal(slices.Repeat([]float64{1}, n), n).Weights }

func TestAFewColumnsAreFoundAmongMoreThanThereAreRows(t *testing.T) {
	t.Parallel()
	for _, noise := range []float64{0, 0.05} {
		x, y, truth := sparse(noise)
		model, err := modeltest.Must(NewDesign(x, identity(len(truth)))).Fit(y, Setting{Shrinkage: 1e-3, Reach: 2})
		if err != nil {
			t.Fatal(err)
		}
		// Ridge regression is off by 2, since its weights lie in the span of the rows.
		if off := floats.Distance(model.Weights.RawRowView(0), truth, 2); !(off < 0.2) {
			t.Errorf("with noise of %g, the weights are off by %g", noise, off)
		}
		if bias := mat.Sum(model.Apply(x)) - mat.Sum(y); !(math.Abs(bias) < 1e-6) {
			t.Errorf("the residuals add up to %g", bias)
		}
	}
}

func TestAConstantResponseIsPredicted(t *testing.T) {
	t.Parallel()
	x, y, truth := sparse(0)
	y.Apply(func(_, _ int, _ float64) float64 { return 7 }, y)
	model, err := modeltest.Must(NewDesign(x, identity(len(truth)))).Fit(y, Setting{Shrinkage: 1e-3})
	if err != nil {
		t.Fatal(err)
	}
	if got := model.Apply(x).At(0, 0); !(math.Abs(got-7) < 1e-9) {
		t.Errorf("it predicts %g", got)
	}
}
