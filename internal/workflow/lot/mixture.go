package lot

import (
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"
)

// An untrained variety may get past a screen far more often than any trained one. Its kernels then move
// the mean of the accepted ones, which shows in the whole lot though it does in no single kernel.

const (
	// mixtureAlpha is how often a lot of trained varieties is found unlike them, and loses the screen's bound.
	mixtureAlpha = 0.005
	// hullSteps find the nearest mixture far more closely than a lot's mean is known.
	hullSteps = 200
)

// isUnlikeTrained reports whether a screened part shows a variety that its model lacks, to the test or to an analyst.
func (t *tally) isUnlikeTrained(p *part) bool {
	return p.isScreened() && (p.isUnlikeMixture() || t.Review.foundUntrained(p))
}

// isUnlikeMixture tests the mean of the accepted kernels against the nearest that trained varieties could give,
// by the two-sample T² of Hotelling (1931) with the covariance of the reference kernels.
func (p *part) isUnlikeMixture() bool {
	if !p.isScreened() || p.Screened.Sum == nil {
		return false
	}
	s := p.Screen
	accepted := p.Screened.Flags.N - p.Screened.Flags.X
	mean := slices.Clone(p.Screened.Sum)
	floats.Scale(1/accepted, mean)
	// The declared variety lies at the origin. Each other one can move the mean only as far as the lot's flags leave room for it.
	corners := [][]float64{make([]float64, len(mean))}
	for class, r := range s.Rates {
		if class == s.Class || r.Accepted == 0 {
			continue
		}
		slipped := p.Screened.Flags.N * s.foreignFraction(p.Screened, r.flagged()) * (1 - r.flagged())
		corners = append(corners, floats.ScaleTo(make([]float64, len(mean)), min(slipped/accepted, 1), r.Centre))
	}
	distance := distanceToHull(mean, corners)
	tSquared := distance * distance / (1/accepted + 1/s.Reference)
	dimensions := float64(len(mean))
	f := distuv.F{D1: dimensions, D2: s.Reference - dimensions}
	return f.Survival(tSquared*f.D2/(f.D1*(s.Reference-1))) < mixtureAlpha
}

// distanceToHull is that from a point to the nearest weighted mean of the corners. Each step goes toward the corner
// that lies farthest in the point's direction, which is the conditional gradient method. Stopping early only overstates the distance.
func distanceToHull(point []float64, corners [][]float64) float64 {
	nearest := slices.Clone(corners[0])
	gap := make([]float64, len(point))
	step := make([]float64, len(point))
	gains := make([]float64, len(corners))
	for range hullSteps {
		floats.SubTo(gap, point, nearest)
		for i, corner := range corners {
			gains[i] = floats.Dot(gap, corner)
		}
		floats.SubTo(step, corners[floats.MaxIdx(gains)], nearest)
		gain := floats.Dot(gap, step)
		if gain <= 0 {
			break
		}
		floats.AddScaled(nearest, min(gain/floats.Dot(step, step), 1), step)
	}
	return floats.Distance(point, nearest, 2)
}
