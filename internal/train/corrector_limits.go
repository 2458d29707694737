package train

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"spectrad/internal/record"
	"spectrad/internal/train/dataset"
	"spectrad/internal/vec"
	"spectrad/models/linear"
	"spectrad/pipeline"
)

// withLimits returns a corrector that was fitted to d as the model is to have it, or nil for none.
func withLimits(fitted *pipeline.Corrector, d *dataset.Set, held []prediction) (*pipeline.Corrector, error) {
	if fitted == nil {
		return nil, nil
	}
	c := new(*fitted)
	c.Disturbances = slices.Clone(c.Disturbances)
	calibrateCorrector(c, held, d.Axis.Len())
	water := slices.IndexFunc(c.Disturbances, func(d pipeline.Disturbance) bool { return d.Code == record.SampleDamp })
	if water < 0 || d.Class != nil {
		return c, nil
	}
	measured, err := followsShape(d, c.Disturbances[water].Shapes[:d.Axis.Len()])
	if measured {
		c.Disturbances[water].Tolerated = 0
	}
	return c, err
}

// followsShape reports whether the value goes with the amount of a shape in the spectra, as moisture does with water's. The trials
// can miss that, since real water also changes the scatter. The amount is fitted beside an offset, a tilt and the mean spectrum.
func followsShape(d *dataset.Set, shape []float64) (bool, error) {
	const leastCorrelation = 0.5
	channels := d.Channels()
	based, err := channels.Transform(opticsOf(d).base.Chain(channels))
	if err != nil {
		return false, err
	}
	offset := slices.Repeat([]float64{1}, len(shape))
	tilt := floats.Span(make([]float64, len(shape)), -1, 1)
	terms := mat.NewDense(4, len(shape), slices.Concat(shape, offset, tilt, linear.Means(based.X)))
	amounts := vec.Mul(terms, based.X.T())
	if vec.SolvePositive(vec.Gram(terms), amounts) != nil {
		return true, nil //nolint:nilerr // The mean spectrum is all water, or featureless, so that nothing speaks for a correction.
	}
	return math.Abs(stat.Correlation(amounts.RawRowView(0), d.Value, nil)) >= leastCorrelation, nil
}

// calibrateCorrector sets a corrector's limits and tolerances from held-out rows.
func calibrateCorrector(c *pipeline.Corrector, held []prediction, channels int) {
	const (
		// falseAlarms is the most that the chi-squared distribution may give. It keeps a small table from setting a limit too low.
		falseAlarms = 1e-3
		// leastNoisy is twice what the class distances allow for outright.
		leastNoisy = 0.001
	)
	// A fold may lack a disturbance that the table has, if its rows call for another base.
	held = slices.DeleteFunc(slices.Clone(held), func(h prediction) bool { return len(h.trial.signs.Statistics) != len(c.Disturbances) })
	c.UsualMisfit = math.MaxFloat64
	c.NoiseLimit = leastNoisy
	if len(held) > 0 {
		c.UsualMisfit = max(ecdfOf(held, func(h prediction) float64 { return h.trial.signs.Misfit }).quantile(typicalQuantile), 1)
		noise := trimmedECDF(held, func(h prediction) float64 { return h.trial.noise })
		c.NoiseLimit = max(leastNoisy, farMargin*noise.conformalQuantile(farQuantile))
	}
	for i := range c.Disturbances {
		d := &c.Disturbances[i]
		d.Limit = distuv.ChiSquared{K: float64(len(d.Shapes) / channels)}.Quantile(1 - falseAlarms)
		d.Tolerated *= toleratedFraction(held, i)
		if len(held) == 0 {
			continue
		}
		statistics := ecdfOf(held, func(h prediction) float64 {
			return h.trial.signs.Statistics[i] / c.Inflation(h.trial.signs)
		})
		limit := statistics.conformalQuantile(farQuantile)
		// What goes unnoticed biases a value, and a needless correction that costs nothing does not.
		if d.Tolerated == 0 || len(held[0].Scores) > 1 {
			limit *= farMargin
		}
		d.Limit = max(d.Limit, limit)
	}
}

// toleratedFraction is the largest of trialSizes up to which correcting a disturbance costs next to nothing, or 0.
// It does cost where the disturbance is what the model measures, as water is to a model of moisture.
func toleratedFraction(held []prediction, cause int) (fraction float64) {
	tried := slices.DeleteFunc(slices.Clone(held), func(h prediction) bool { return h.trial.scores == nil })
	for i, size := range trialSizes {
		if len(tried) == 0 || !costsNothing(tried, func(h prediction) []float64 { return h.trial.scores[cause][i] }) {
			break
		}
		fraction = size
	}
	return fraction
}

// costsNothing compares other scores of some rows with their own.
func costsNothing(held []prediction, other func(prediction) []float64) bool {
	// maxLost is the fraction of right first candidates that may be lost. The class distances must still agree before one is named.
	const maxLost = 0.05
	var cost, allowed float64
	for _, h := range held {
		scores := other(h)
		switch {
		case scores == nil:
			return false
		case len(scores) == 1:
			cost += (scores[0] - h.Scores[0]) * (scores[0] - h.Scores[0])
			allowed += maxAddedVariance * (h.Scores[0] - h.value) * (h.Scores[0] - h.value)
		default:
			cost += rightness(h.Scores, h.class) - rightness(scores, h.class)
			allowed += maxLost
		}
	}
	return cost <= allowed
}

func rightness(scores []float64, class int) float64 {
	if scores[class] == slices.Max(scores) {
		return 1
	}
	return 0
}
