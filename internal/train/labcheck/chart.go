package labcheck

import (
	"slices"

	"spectrad/pipeline"
)

// The chart is Shewhart's, of single differences, with the limits and the run rules of ISO 12099.
const (
	// WarningLimit and ActionLimit are in standard errors.
	WarningLimit = 2
	ActionLimit  = 3
	// Window is how many of the latest samples are tested: the number that the standard asks for a validation.
	Window = 20
	// runLength differences in a row on one side of zero happen by chance one time in 256.
	runLength = 9
	// actionSignificance is the chance of a point beyond the action limit. The tests are repeated
	// with every new value, and at their usual significance would call for action every seventh time.
	actionSignificance = 0.0027
)

// Signal names a rule of the chart that calls for action.
type Signal string

// The signals.
const (
	BiasSignal  Signal = "bias"
	SlopeSignal Signal = "slope"
	SEPSignal   Signal = "sep"
	// TwoOfThree of the latest differences lie beyond the same warning limit.
	TwoOfThree Signal = "two_of_three"
	// NineInARow of the latest differences lie on one side of zero.
	NineInARow Signal = "nine_in_a_row"
)

// Review is how the latest samples of a chart stand.
type Review struct {
	// Check leaves out the Outliers, which are places among all the pairs. It is nil for too few.
	Check    *pipeline.LaboratoryCheck
	Outliers []int
	Signals  []Signal
}

// ReviewChart takes pairs in the order of their measurement. One difference beyond the action
// limit is no signal, since a wrong laboratory value is far likelier than a fault that strikes once.
func ReviewChart(pairs []Pair) Review {
	first := max(len(pairs)-Window, 0)
	latest := pairs[first:]
	outliers := Outliers(latest)
	sound := Without(latest, outliers)
	review := Review{Check: Check(sound, Significance)}
	for _, i := range outliers {
		review.Outliers = append(review.Outliers, first+i)
	}
	if len(latest) >= MinSamples {
		review.Signals = significant(Check(sound, actionSignificance))
	}
	// A sudden fault begins with a few outliers, so only a lone one is kept from the run rules.
	if len(outliers) == 1 {
		latest = sound
	}
	if inRun(latest, 2, 3, WarningLimit) {
		review.Signals = append(review.Signals, TwoOfThree)
	}
	if inRun(latest, runLength, runLength, 0) {
		review.Signals = append(review.Signals, NineInARow)
	}
	return review
}

func significant(check *pipeline.LaboratoryCheck) []Signal {
	var signals []Signal
	if check.Bias.Significant {
		signals = append(signals, BiasSignal)
	}
	if check.Slope != nil && check.Slope.Significant {
		signals = append(signals, SlopeSignal)
	}
	if check.SEP.Significant {
		signals = append(signals, SEPSignal)
	}
	return signals
}

// inRun reports whether so many of the latest pairs lie beyond a limit on one side.
func inRun(pairs []Pair, count, of int, limit float64) bool {
	latest := pairs[max(len(pairs)-of, 0):]
	return slices.ContainsFunc([]float64{-1, 1}, func(side float64) bool {
		beyond := 0
		for _, p := range latest {
			if side*p.Standardised() > limit {
				beyond++
			}
		}
		return beyond >= count
	})
}
