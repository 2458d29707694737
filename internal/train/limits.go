package train

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"spectrad/pipeline"
)

// A limit is an empirical quantile of held-out rows, widened by a margin. The quantile has its usual meaning for new
// samples like those of the table. The margins are our own, and allow for a table that shows less than a station meets.
const (
	// farQuantile of the held-out rows, times farMargin, is a limit that a genuine sample hardly ever crosses.
	farQuantile = 0.99
	farMargin   = 1.5
	// memberQuantile of a class's held-out rows lie within the distance at which a sample still counts as near that class.
	memberQuantile = 0.95
	// levelMargin is the factor by which a spectrum may be brighter or darker than any in training.
	// It passes a change of presentation, and stops percent taken for a fraction.
	levelMargin = 3

	// confidence is the least probability at which a class is named: the reject option of Chow (1970),
	// for a wrong name that costs ten times as much as none.
	confidence = 0.9
	// A declared class is rejected under maxRejectProbability. The limit is lowered if
	// more than falseRejections of the held-out rows gave their own class so little.
	maxRejectProbability = 0.01
	falseRejections      = 0.005
	// leastRejected is the least nonconformity that rules out a class: the sample is then nearer to three others than to it.
	leastRejected = 1

	// minSkill is the least log-likelihood ratio over a model that ignores the spectrum, counting each specimen once.
	// By Wilks's theorem (1938), one fitted parameter reaches it by chance, in the right direction, about one time in forty.
	minSkill = 2
)

// calibrate sets the rules from held-out rows. classes is 0 for regression.
func calibrate(held []prediction, classes int) pipeline.Rules {
	r := pipeline.Rules{Level: levelRange(held)}
	if classes == 0 {
		calibrateRegression(&r, held)
		return r
	}
	r.Confidence = confidence
	r.InverseTemperature = 1
	if classes == 1 {
		calibrateOneClass(&r, held)
		return r
	}
	r.Novelty = farMargin * noveltyWithNoise(held, 1).conformalQuantile(farQuantile)

	calibrateProbabilities(&r, held)
	ownProbability := ecdfOf(held, func(h prediction) float64 { return r.Probabilities(h.Evidence)[h.class] })
	r.RejectProbability = min(maxRejectProbability, ownProbability.quantile(falseRejections))

	// A row whose class was missing from its fold says nothing of how far members lie.
	members := slices.DeleteFunc(slices.Clone(held), func(h prediction) bool { return h.Distances[h.class] > pipeline.Absent/2 })
	if len(members) == 0 {
		return r
	}
	distances := trimmedECDF(members, func(h prediction) float64 { return max(h.Distances[h.class], h.noisy.Distances[h.class]) })
	r.Distance = distances.conformalQuantile(memberQuantile)
	r.RejectDistance = farMargin * distances.conformalQuantile(farQuantile)
	ownNonconformity := ecdfOf(members, func(h prediction) float64 { return h.Nonconformity(h.class) })
	r.RejectNonconformity = max(leastRejected, ownNonconformity.conformalQuantile(farQuantile))
	r.Nonconformity = nonconformityLimit(members, classes)
	r.SpotScatter = spotScatter(members)
	if centresFail(members) {
		r.Nonconformity = looseLimit(members)
		r.RejectNonconformity = 0
	}
	return r
}

// levelRange widens the range of the rows' levels, but for a few extreme ones, by levelMargin.
func levelRange(held []prediction) pipeline.Range {
	level := func(h prediction) float64 { return h.Level }
	darkness := func(h prediction) float64 { return 1 / max(h.Level, math.SmallestNonzeroFloat32) }
	// A table without channels has the level 0 throughout, so the lowest is looked up, not computed.
	tooDark := len(held) - len(trimmedECDF(held, darkness))
	lowest := ecdfOf(held, level)[tooDark]
	highest := slices.Max(trimmedECDF(held, level))
	return pipeline.Range{Low: lowest / levelMargin, High: highest * levelMargin}
}

// calibrateOneClass sets the limits of a class model, which like SIMCA (Wold 1976) has only Hotelling's T² and the
// Q residual to go by. So it is strict, and allows for typical noise alone. The limits are quantiles of a log-normal
// that is fitted by the median and the MAD, so that odd training rows let no false sample in.
func calibrateOneClass(r *pipeline.Rules, held []prediction) {
	const (
		// sensitivity is the fraction of genuine samples to accept. Any more lets in many more false ones.
		sensitivity = 0.9
		// tiny stands in for 0, which has no logarithm.
		tiny = 1e-9
	)
	novelty := noveltyWithNoise(held, typicalNoise)
	median := max(novelty.median(), tiny)
	mad := ecdfOf(novelty, func(v float64) float64 { return math.Abs(math.Log(max(v, tiny) / median)) }).median()
	normalMAD := distuv.UnitNormal.Quantile(0.75)
	fit := distuv.LogNormal{Mu: math.Log(median), Sigma: mad / normalMAD}
	r.Novelty = fit.Quantile(sensitivity)
}

// noveltyWithNoise returns the novelties with a fraction of stationNoise added. Independent noise adds to their squares.
func noveltyWithNoise(held []prediction, fraction float64) ecdf {
	return trimmedECDF(held, func(h prediction) float64 {
		clean := h.Novelty * h.Novelty
		noisy := h.noisy.Novelty * h.noisy.Novelty
		return math.Sqrt(clean + fraction*fraction*max(noisy-clean, 0))
	})
}
