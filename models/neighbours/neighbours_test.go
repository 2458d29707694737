package neighbours

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	mt "spectrad/models/modeltest"
)

func TestNeighboursAgreeWithScikitLearn(t *testing.T) {
	x, y, _ := mt.Classes(40, 3, 3, 1)
	got := mt.Predict(t, Fit(x, y, 5), mt.Uniform(3, 3, 5))
	mt.Near(t, got.RawMatrix().Data, []float64{0.6, 0, 0.4, 0.6, 0, 0.4, 0.4, 0.2, 0.4}, 1e-9) // KNeighborsRegressor(5)
}

func TestATiedVoteGoesToTheNearer(t *testing.T) {
	m := Fit(mat.NewDense(2, 1, []float64{0, 1}), mat.NewDense(2, 2, []float64{1, 0, 0, 1}), 9)
	got := mt.Predict(t, m, mat.NewDense(2, 1, []float64{0.4, 0.6}))
	if floats.MaxIdx(got.RawRowView(0)) != 0 || floats.MaxIdx(got.RawRowView(1)) != 1 {
		t.Errorf("got %v", got)
	}
}

func TestKMeansAgreesWithScikitLearn(t *testing.T) {
	x, _, _ := mt.Classes(90, 6, 3, 1)
	m := mt.Must(KMeans(t.Context(), x, x, 3, 1))
	// The model gives each row its own centre. KMeans(3, n_init=200, tol=0) reaches this inertia, and ten starts come close.
	inertia := math.Pow(floats.Distance(mt.Predict(t, m, x).RawMatrix().Data, x.RawMatrix().Data, 2), 2)
	mt.Near(t, []float64{inertia}, []float64{153.528}, 0.5)
}

func TestMoreClustersThanDistinctRows(t *testing.T) {
	x := mat.NewDense(4, 1, []float64{1, 1, 5, 5})
	m := mt.Must(KMeans(t.Context(), x, mat.NewDense(4, 1, []float64{0, 2, 10, 20}), 9, 1))
	mt.Near(t, mt.Predict(t, m, x).RawMatrix().Data, []float64{1, 1, 15, 15}, 1e-12)
}
