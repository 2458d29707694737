package labcheck

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

const sep = 0.2

// honest are pairs whose intervals are true, with reference values of some spread.
func honest(seed uint64, n int, spread float64) []Pair {
	random := rand.New(rand.NewPCG(seed, 0))
	pairs := make([]Pair, n)
	for i := range pairs {
		reference := 12 + spread*random.NormFloat64()
		pairs[i] = Pair{Predicted: reference + sep*random.NormFloat64(), Reference: reference, HalfWidth: normalReach * sep}
	}
	return pairs
}

// rate is how often something is so of 20 honest pairs.
func rate(spread float64, holds func([]Pair) bool) float64 {
	const trials = 1000
	count := 0.0
	for seed := range uint64(trials) {
		if holds(honest(seed, Window, spread)) {
			count++
		}
	}
	return count / trials
}

func TestTheLimitsAreThoseOfTheTables(t *testing.T) {
	check := Check(honest(1, 20, 2), Significance)
	// For 19 degrees of freedom, t is 2.093 and χ² is 30.144.
	if got := check.Bias.High / check.SEP.Figure * math.Sqrt(20); math.Abs(got-2.093) > 1e-3 {
		t.Errorf("the limit on bias is %.4f standard errors", got)
	}
	if got := 19 * check.SEP.High * check.SEP.High / (sep * sep); math.Abs(got-30.144) > 1e-2 {
		t.Errorf("the limit on SEP is a χ² of %.3f", got)
	}
}

func TestASoundModelSeldomFails(t *testing.T) {
	for name, c := range map[string]struct {
		most  float64
		fails func([]Pair) bool
	}{
		"bias":    {0.07, func(p []Pair) bool { return Check(p, Significance).Bias.Significant }},
		"slope":   {0.07, func(p []Pair) bool { return Check(p, Significance).Slope.Significant }},
		"SEP":     {0.07, func(p []Pair) bool { return Check(p, Significance).SEP.Significant }},
		"outlier": {0.05, func(p []Pair) bool { return Outliers(p) != nil }},
		"signal":  {0.025, func(p []Pair) bool { return ReviewChart(p).Signals != nil }},
	} {
		// Goods that hardly vary must not pass for a fault of slope.
		for _, spread := range []float64{2, sep} {
			got := rate(spread, c.fails)
			t.Logf("%s, spread %g: %.3f", name, spread, got)
			if got > c.most {
				t.Errorf("%s, spread %g: %.3f fail", name, spread, got)
			}
		}
	}
}

func TestFaultsAreSignalled(t *testing.T) {
	for signal, fault := range map[Signal]func(i int, p Pair) float64{
		BiasSignal:  func(int, Pair) float64 { return 1.2 * sep },
		SlopeSignal: func(_ int, p Pair) float64 { return 0.15 * (p.Reference - 12) },
		SEPSignal:   func(i int, _ Pair) float64 { return float64(i%2*4-2) * sep },
		TwoOfThree:  func(i int, _ Pair) float64 { return float64(i/18) * 10 * sep },
		NineInARow:  func(i int, _ Pair) float64 { return float64(i/10) * 3 * sep },
	} {
		got := rate(2, func(pairs []Pair) bool {
			for i, p := range pairs {
				pairs[i].Predicted += fault(i, p)
			}
			return slices.Contains(ReviewChart(pairs).Signals, signal)
		})
		t.Logf("%s: %.3f", signal, got)
		if got < 0.9 {
			t.Errorf("%s is signalled for %.2f", signal, got)
		}
	}
}

func TestWrongValuesAreFoundAndSignalNothing(t *testing.T) {
	if got := rate(2, func(pairs []Pair) bool {
		pairs[19].Reference *= 10
		review := ReviewChart(pairs)
		return slices.Contains(review.Outliers, 19) && review.Signals == nil
	}); got < 0.97 {
		t.Errorf("a slipped decimal point is taken for what it is in %.2f", got)
	}
	pairs := honest(3, MinSamples, 2)
	pairs[2].Reference += 3
	pairs[7].Reference += 3
	if got := Outliers(pairs); !slices.Equal(got, []int{2, 7}) {
		t.Errorf("of two that could hide each other, found %v", got)
	}
}

func TestFewOrIdenticalPairsGiveFiniteFigures(t *testing.T) {
	for n := range 25 {
		review := ReviewChart(slices.Repeat([]Pair{{Predicted: 0.1, Reference: 0.1, HalfWidth: 1}}, n))
		if review.Signals != nil || review.Outliers != nil || (review.Check != nil && review.Check.Slope != nil) {
			t.Errorf("%d pairs: %+v", n, review)
		}
	}
}
