package transfer

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"spectrad/internal/vec"
	"spectrad/models/parallel"
	"spectrad/models/split"
	"spectrad/pipeline"
)

// A correction is a linear function of the model's value and of the spectrum's coordinates. It may have no weights.
type correction struct {
	slope, offset float64
	weights       []float64
}

type fitter func(samples []observed) correction

func (c correction) apply(r reading) pipeline.Evidence {
	value := c.slope*r.after.Scores[0] + c.offset
	if c.weights != nil {
		value += vec.Dot(c.weights, r.coordinates)
	}
	corrected := r.after
	corrected.Scores = []float64{value}
	return corrected
}

// crossValidateValues gives each sample a correction that was fitted without it.
func crossValidateValues(ctx context.Context, samples []observed, fit fitter) ([]correction, error) {
	held := make([]correction, len(samples))
	folds := foldsOfGroups(split.Indices(len(samples)))
	err := parallel.For(ctx, len(folds), func(f int) error {
		c := fit(split.Pick(samples, folds[f].Train))
		for _, i := range folds[f].Test {
			held[i] = c
		}
		return nil
	})
	return held, err
}

func fitBias(samples []observed) correction {
	return correction{slope: 1, offset: stat.Mean(shortfalls(samples), nil)}
}

// shortfalls are what must be added to the model's values.
func shortfalls(samples []observed) []float64 {
	all := make([]float64, len(samples))
	for i, s := range samples {
		all[i] = s.reference - predictedAfter(s)
	}
	return all
}

// signalRatios are the prior's choices for the variance that a term explains, over that of the noise:
// none, and then steps of five from what twenty samples cannot detect to what leaves next to no noise.
var signalRatios = []float64{0, 0.1, 0.5, 2.5, 12.5, 62.5}

// fitResiduals is Bayesian linear regression of the model's errors on two terms: its value, which corrects the slope, and the
// spectrum's coordinates. The fits for every pair of signalRatios are averaged by their marginal likelihood (Hoeting et al. 1999),
// with the noise integrated out. So a term counts for as much as the samples show of it, and for next to nothing if they show none.
func fitResiduals(samples []observed) correction {
	n := len(samples)
	var values, coordinates [][]float64
	for _, s := range samples {
		values = append(values, s.after.Scores)
		coordinates = append(coordinates, s.coordinates)
	}
	terms := [2]*term{newTerm(values), newTerm(coordinates)}
	target := shortfalls(samples)
	bias := stat.Mean(target, nil)
	floats.AddConst(-bias, target)

	var fits []dualFit
	var logLikelihoods []float64
	for _, ofValue := range signalRatios {
		for _, ofSpectrum := range signalRatios {
			fit := fitDual(terms, [2]float64{ofValue, ofSpectrum}, target)
			fits = append(fits, fit)
			logLikelihoods = append(logLikelihoods, fit.logLikelihood)
		}
	}
	total := floats.LogSumExp(logLikelihoods)
	var weights [2][]float64
	for t, term := range terms {
		dual := make([]float64, n)
		for _, fit := range fits {
			vec.Axpy(math.Exp(fit.logLikelihood-total)*fit.ratios[t], fit.dual, dual)
		}
		weights[t] = term.weights(dual)
		bias -= vec.Dot(weights[t], term.mean)
	}
	return correction{slope: 1 + weights[0][0], offset: bias, weights: weights[1]}
}

// A term is some centred columns, with their Gram matrix scaled to a variance of 1.
type term struct {
	centred, gram *mat.Dense
	mean          []float64
	scale         float64
}

func newTerm(rows [][]float64) *term {
	t := new(term)
	t.centred, t.mean = centre(rows)
	t.gram = vec.Gram(t.centred)
	t.scale = float64(len(rows)-1) / max(mat.Trace(t.gram), tiny*tiny)
	t.gram.Scale(t.scale, t.gram)
	return t
}

func (t *term) weights(dual []float64) []float64 {
	weights := make([]float64, len(t.mean))
	for i, amount := range dual {
		vec.Axpy(t.scale*amount, t.centred.RawRowView(i), weights)
	}
	return weights
}

// A dualFit is the regression for one pair of ratios, as a Gaussian process (Rasmussen and Williams 2006, chapter 2).
type dualFit struct {
	ratios        [2]float64
	dual          []float64
	logLikelihood float64
}

func fitDual(terms [2]*term, ratios [2]float64, target []float64) dualFit {
	n := len(target)
	covariance := make([]float64, n*n)
	for t, term := range terms {
		vec.Axpy(ratios[t], term.gram.RawMatrix().Data, covariance)
	}
	for i := range n {
		covariance[i*n+i]++
	}
	fit := dualFit{ratios: ratios, dual: make([]float64, n), logLikelihood: math.Inf(-1)}
	var factor mat.Cholesky
	if !factor.Factorize(mat.NewSymDense(n, covariance)) {
		return fit
	}
	if err := factor.SolveVecTo(mat.NewVecDense(n, fit.dual), mat.NewVecDense(n, target)); err != nil {
		return fit
	}
	squares := max(vec.Dot(target, fit.dual), math.SmallestNonzeroFloat32)
	// The bias has taken one degree of freedom.
	fit.logLikelihood = -(factor.LogDet() + float64(n-1)*math.Log(squares)) / 2
	return fit
}

// The names of the steps that hold a correction.
const (
	slopeLink    = "bias and slope"
	spectralLink = "adjustment"
)

// appliedTo returns a model's steps with the correction. An earlier one is merged with it, so a model does not grow over the years.
func (c correction) appliedTo(steps pipeline.Chain, space *noveltySpace) pipeline.Chain {
	line := &pipeline.Scale{Factor: []float64{c.slope}, Offset: []float64{c.offset}}
	var spectral *pipeline.Affine
	if c.weights != nil {
		weights := space.whiten(c.weights)
		spectral = &pipeline.Affine{Weights: weights, Offset: []float64{-vec.Dot(weights, space.novelty.Mean)}}
	}
	steps, earlier := withoutSpectralCorrection(steps)
	if earlier != nil {
		if spectral == nil {
			spectral = &pipeline.Affine{Weights: make([]float64, len(earlier.Weights)), Offset: []float64{0}}
		}
		vec.Axpy(c.slope, earlier.Weights, spectral.Weights)
		vec.Axpy(c.slope, earlier.Offset, spectral.Offset)
	}
	if earlier, ok := lastStep[*pipeline.Scale](steps, slopeLink); ok {
		line.Factor[0] *= earlier.Factor[0]
		line.Offset[0] += c.slope * earlier.Offset[0]
		steps = steps[:len(steps)-1]
	}
	steps = slices.Concat(steps, pipeline.Chain{{Name: slopeLink, Step: line}})
	if spectral == nil {
		return steps
	}
	branch := slices.Concat(space.pretreatment, pipeline.Chain{{Name: spectralLink, Step: spectral}})
	return pipeline.Chain{{Name: spectralLink, Step: &pipeline.Sum{Branches: []pipeline.Chain{steps, branch}}}}
}

func withoutSpectralCorrection(steps pipeline.Chain) (pipeline.Chain, *pipeline.Affine) {
	sum, ok := lastStep[*pipeline.Sum](steps, spectralLink)
	if !ok || len(steps) != 1 || len(sum.Branches) != 2 {
		return steps, nil
	}
	spectral, ok := lastStep[*pipeline.Affine](sum.Branches[1], spectralLink)
	if !ok {
		return steps, nil
	}
	return sum.Branches[0], spectral
}

// lastStep gives a chain's last step, if it has that name and type.
func lastStep[S pipeline.Step](chain pipeline.Chain, name string) (step S, ok bool) {
	if len(chain) == 0 || chain[len(chain)-1].Name != name {
		return step, false
	}
	step, ok = chain[len(chain)-1].Step.(S)
	return step, ok
}
