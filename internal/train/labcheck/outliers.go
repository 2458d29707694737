package labcheck

import (
	"math"
	"slices"

	"spectrad/internal/train/robust"
	"spectrad/models/split"
)

// WrongOneIn bounds the pairs that are taken for accidents. More of them are a fault of the model or the instrument.
const WrongOneIn = 5

// Outliers lists, in order, the pairs that lie far from the line through the others, as when a value was mistyped or two samples were
// swapped. It is the forward search of Hadi and Simonoff (1993), so one wrong value cannot hide another. The scatter is never
// taken to be less than the model's intervals say, so a sound set loses a pair less often than one time in twenty.
func Outliers(pairs []Pair) []int {
	order := robust.Argsort(distancesFromRobustLine(pairs))
	for sound := len(pairs) - len(pairs)/WrongOneIn; sound < len(pairs); sound++ {
		basic := split.Pick(pairs, order[:sound])
		line := FitLine(basic)
		standardised := each(pairs, func(p Pair) float64 { return line.distance(p) / line.spread(p) })
		rest := order[sound:]
		copy(rest, split.Pick(rest, robust.Argsort(split.Pick(standardised, rest))))
		limit := Student(float64(sound-2), Significance/float64(sound+1)) * max(line.Scatter, expectedSEP(basic))
		if standardised[rest[0]] > limit {
			return slices.Sorted(slices.Values(rest))
		}
	}
	return nil
}

// Without returns the pairs but for those at some places.
func Without(pairs []Pair, places []int) []Pair {
	return split.Pick(pairs, split.Complement(places, len(pairs)))
}

// distancesFromRobustLine uses the repeated medians of Siegel (1982).
func distancesFromRobustLine(pairs []Pair) []float64 {
	slope := robust.Median(each(pairs, func(p Pair) float64 {
		var slopes []float64
		for _, q := range pairs {
			if q.Predicted != p.Predicted {
				slopes = append(slopes, (q.Reference-p.Reference)/(q.Predicted-p.Predicted))
			}
		}
		return robust.Median(slopes)
	}))
	intercepts := each(pairs, func(p Pair) float64 { return p.Reference - slope*p.Predicted })
	return robust.Deviations(intercepts, robust.Median(intercepts))
}

// Standardised is the residual in units of the standard error that the model claimed.
func (p Pair) Standardised() float64 {
	return p.Residual() / math.Max(p.HalfWidth/normalReach, math.SmallestNonzeroFloat32)
}
