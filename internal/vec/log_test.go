package vec

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestLogAboveAgreesWithTheLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, floor := range []float64{math.SmallestNonzeroFloat64, 1e-270, 1e-30, 0.005, 1, 1e270, 1e300} {
		x := []float64{0, -1, 1, math.Sqrt2, math.Sqrt2 / 2, math.Nextafter(1, 0), math.Nextafter(1, 2), math.MaxFloat64 / 2}
		for range 1001 {
			x = append(x, 2*random.Float64(), math.Exp(1400*random.Float64()-700), random.NormFloat64())
		}
		got := make([]float64, len(x))
		LogAbove(got, x, floor)
		for i, v := range x {
			if want := math.Log(max(v, 0) + floor); !(math.Abs(got[i]-want) <= 1e-15*math.Abs(want)) {
				t.Fatalf("%g above %g gives %g, want %g", v, floor, got[i], want)
			}
		}
	}
}
