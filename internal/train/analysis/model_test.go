package analysis

import (
	"math"
	"testing"

	"spectrad/internal/spectrum"
	"spectrad/pipeline"
)

// The chain is that of a blend on the square root, with a part that is not linear, after an adjustment.
func TestTermsAddUpThroughASquareAndAnAdjustment(t *testing.T) {
	t.Parallel()
	weigh := func(offset float64, weights ...float64) pipeline.Link {
		return pipeline.Link{Name: "blend", Step: &pipeline.Affine{Weights: weights, Offset: []float64{offset}}}
	}
	steps := pipeline.Chain{
		{Name: "blend", Step: &pipeline.Sum{Branches: []pipeline.Chain{
			{weigh(1, 0.5, -1, 2)},
			{{Name: "snv", Step: new(pipeline.SNV)}, weigh(-2, 3, 1, 0.25)},
			{weigh(0, 0.1, 0.1, 0.1), {Name: "blend", Step: new(pipeline.Tanh)}, weigh(0.5, 4)},
		}}},
		{Name: "blend", Step: new(pipeline.Square)},
		{Name: "slope", Step: &pipeline.Scale{Factor: []float64{1.2}, Offset: []float64{-0.7}}},
	}
	m, err := OfModel(&pipeline.Model{Spec: pipeline.Spec{Axis: spectrum.Axis{X: []float64{1, 2, 3}}, Steps: steps}})
	if err != nil {
		t.Fatal(err)
	}
	apply := func(chain pipeline.Chain) float64 {
		run, err := runner(chain, 3)
		if err != nil {
			t.Fatal(err)
		}
		return run([]float64{0.3, 0.9, 2.1})[0]
	}
	sums := map[string]float64{}
	for _, term := range m.terms {
		for _, part := range term.parts {
			sums[m.scale(term)] += apply(part)
		}
	}
	got := sums["root"]*math.Abs(sums["root"]) + sums["value"]
	if want := apply(steps); math.Abs(got-want) > 1e-12 || len(m.terms) != 4 {
		t.Errorf("%d terms give %g, and the steps %g", len(m.terms), got, want)
	}
}

// Variances of 1 and, a hundred times, 0.02 have no positive power. Box's g·χ²(h) has g = 1.04/3 and h = 9/1.04.
func TestAnUnevenRestStillHasAQLimit(t *testing.T) {
	t.Parallel()
	rest := []float64{1}
	for range 100 {
		rest = append(rest, 0.02)
	}
	if got := qLimit(0.95, rest); math.Abs(got-5.69684715) > 1e-6 {
		t.Errorf("the limit is %g", got)
	}
}
