package lot

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

// Whoever looks at a 95% interval after every tray, and stops when it looks good, is wrong far more often than one
// time in twenty. So a running summary has a confidence sequence, whose intervals hold all at once: the normal mixture
// boundary of Robbins (1970), "Statistical methods related to the law of the iterated logarithm", as in Howard, Ramdas,
// McAuliffe and Sekhon (2021), Annals of Statistics 49(2). Each exact bound is taken at the tail that a normal
// distribution has beyond that boundary. This is an approximation, which TestLookingOftenCostsNoCoverage measures.

// mixturePrecision makes the boundary tightest at about 200 kernels, the fewest that can prove 98%. It is nearly as tight up to a million.
const mixturePrecision = 25

// maxHalvings keeps a tail within what the quantile functions resolve.
const maxHalvings = 20

// tailAt is the chance that one look at so many independent kernels may be wrong at one end.
func (t *tally) tailAt(kernels float64) float64 {
	// The boundary is needlessly wide for the first few kernels, which give only a few looks.
	n := max(kernels, mixturePrecision)
	z := math.Sqrt((1 + mixturePrecision/n) * (math.Log1p(n/mixturePrecision) - 2*math.Log(2*tail)))
	anyTime := distuv.UnitNormal.Survival(z)
	if t.running {
		return anyTime
	}
	return max(tailAfter(t.Looks), anyTime)
}

// tailAfter is the tail of a closed lot that has had some chances of a verdict before. Each has half of the one before
// it, so that all further ones together risk no more than the first did (Bonferroni's inequality).
func tailAfter(looks int) float64 { return math.Ldexp(tail, -min(looks, maxHalvings)) }
