package pipeline

import (
	"math"
	"slices"
	"testing"
)

func TestTanhHoldsForAnySize(t *testing.T) {
	t.Parallel()
	src := []float64{-1e150, -400, -3, -0.1, 0, 1e-3, 0.5, 19, 400, 1e150}
	dst := make([]float64, len(src))
	new(Tanh).Apply(dst, src, nil)
	for i, v := range src {
		if !(math.Abs(dst[i]-math.Tanh(v)) < 1e-14) {
			t.Errorf("tanh(%g) is %g", v, dst[i])
		}
	}
}

func TestSquareKeepsTheOrderOfValues(t *testing.T) {
	t.Parallel()
	dst := make([]float64, 3)
	new(Square).Apply(dst, []float64{-2, 0, 3}, nil)
	if !slices.Equal(dst, []float64{-4, 0, 9}) {
		t.Errorf("got %v", dst)
	}
}
