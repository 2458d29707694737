package train

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"spectrad/pipeline"
)

const (
	// coverage is the fraction of reference values that intervals are to hold.
	coverage = 0.95
	// typicalQuantile of the held-out rows get the usual interval. Beyond that novelty, it widens in proportion.
	typicalQuantile = 0.8
	// tailSpecimens are needed for the residuals to show their own tail: about five then lie beyond the interval.
	tailSpecimens = 100
	// The calibration's range is extended by at least one part in rangeParts, since the table's extremes are not the population's.
	rangeParts = 20
	// maxRelativeError is the most of a constant prediction's absolute error that a useful model leaves.
	maxRelativeError = 0.95
	// maxAddedVariance is what noise or a correction may add to the model's own: half of its error.
	maxAddedVariance = 0.5 * 0.5
)

func calibrateRegression(r *pipeline.Rules, held []prediction) {
	novelty := noveltyWithNoise(held, toleratedNoise(held))
	r.Novelty = farMargin * novelty.conformalQuantile(farQuantile)
	r.Typical = novelty.conformalQuantile(typicalQuantile)
	r.HalfWidth = conformalHalfWidth(r, held)

	values := ecdfOf(held, func(h prediction) float64 { return h.value })
	low, high := values[0], values[len(values)-1]
	margin := max(r.HalfWidth, (high-low)/rangeParts)
	r.Value = pipeline.Range{Low: low - margin, High: high + margin}
	r.Unskilled = !beatsConstant(held, values.median())
}

// toleratedNoise returns the fraction of stationNoise that the novelty limit lets through: no more
// than adds half of the model's own error, or the interval would not hold.
func toleratedNoise(held []prediction) float64 {
	var own, added float64
	for _, h := range held {
		residual := h.Scores[0] - h.value
		shift := h.noisy.Scores[0] - h.Scores[0]
		own += residual * residual
		added += shift * shift
	}
	if added > own*maxAddedVariance {
		return math.Sqrt(own * maxAddedVariance / added)
	}
	return 1
}

// conformalHalfWidth sizes a conformal interval (Vovk, Gammerman and Shafer 2005) on absolute residuals that are
// normalised by r.Widening (Lei et al. 2018). The finite-sample correction counts specimens, since replicates are not
// exchangeable with new samples. The residuals are the folds' and the model is the final one, so coverage is approximate.
// With few specimens the interval is at least Student's.
func conformalHalfWidth(r *pipeline.Rules, held []prediction) float64 {
	residuals := ecdfOf(held, func(h prediction) float64 { return math.Abs(h.Scores[0]-h.value) / r.Widening(h.Novelty) })
	specimens := float64(specimensOf(held))
	halfWidth := residuals.quantile(coverage * (specimens + 1) / specimens)
	if specimens >= tailSpecimens {
		return halfWidth
	}
	student := distuv.StudentsT{Sigma: pipeline.Level(residuals), Nu: specimens}
	return max(halfWidth, student.Quantile((1+coverage)/2))
}

// beatsConstant is a likelihood-ratio test against always predicting the median. Errors are taken to be Laplace's,
// so that one wild sample, which the novelty limit refuses anyway, does not hide the skill on the rest.
func beatsConstant(held []prediction, median float64) bool {
	var ofModel, ofConstant float64
	for _, h := range held {
		ofModel += math.Abs(h.Scores[0] - h.value)
		ofConstant += math.Abs(median - h.value)
	}
	if ofModel > maxRelativeError*ofConstant {
		return false
	}
	logRatio := math.Log(ofConstant/ofModel) * float64(specimensOf(held))
	return logRatio >= minSkill || math.IsNaN(logRatio) // two errors of 0 say nothing against the model
}
