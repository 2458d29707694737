package pipeline

import (
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"
)

func TestSeenKnowsItsRowsThroughRoundingAndNoOthers(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		width := rapid.SampledFrom([]int{3, 25, 400}).Draw(t, "width")
		rows := mat.NewDense(60, width, nil)
		// One column dwarfs the others, as an area does beside ratios.
		rows.Apply(func(_, j int, _ float64) float64 { return random.NormFloat64() * (1 + 1e6*float64(max(1-j, 0))) }, rows)
		has := Remember(rows.Slice(0, 30, 0, width).(*mat.Dense), nil).HasRow()
		for i := range 60 {
			saved := slices.Clone(rows.RawRowView(i))
			for j := range saved {
				saved[j] *= 1 + 5e-6*(2*random.Float64()-1)
			}
			saved[0] = rows.At(i%30, 0)
			if has(saved) != (i < 30) {
				t.Fatalf("row %d: seen is %v", i, has(saved))
			}
		}
	})
}

func TestSeenKnowsSpecimensHoweverSpelt(t *testing.T) {
	has := Remember(mat.NewDense(2, 1, []float64{1, 2}), []string{"Board 7", ""}).HasSpecimen()
	if !has("board7") || has("Board 8") || has("") {
		t.Errorf("board7 %v, Board 8 %v, no name %v", has("board7"), has("Board 8"), has(""))
	}
}
