package compare

import (
	"math"
	"testing"
)

// The expected values are binomial sums, reckoned by hand.
func TestTheSignTestAndHolmsAdjustment(t *testing.T) {
	classes := []Pair{{Better: 9, Worse: 1}, {Worse: 10}, {Better: 3, Worse: 3}, {}}
	for i, class := range classes {
		classes[i].PValue = signTest(class.Better, class.Worse)
	}
	adjust(classes)
	for i, want := range []Pair{
		{PValue: 3 * 22.0 / 1024, Outcome: Unproven},
		{PValue: 4 * 2.0 / 1024, Outcome: Worse},
		{PValue: 1, Outcome: Unproven},
		{PValue: 1, Outcome: Unproven},
	} {
		if got := classes[i]; math.Abs(got.PValue-want.PValue) > 1e-12 || got.Outcome != want.Outcome {
			t.Errorf("%d better and %d worse: p %g, %s", got.Better, got.Worse, got.PValue, got.Outcome)
		}
	}
}
