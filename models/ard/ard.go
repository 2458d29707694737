// Package ard is linear regression with automatic relevance determination (MacKay 1992; Tipping 2001): each column has a
// prior variance of its own, which the evidence sets. A constituent with a few narrow bands is then read from those alone.
package ard

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"spectrad/internal/vec"
	"spectrad/models/linear"
)

const (
	// updates is how often the variances are re-estimated. Stopping short of convergence keeps a faint band from being cut off.
	updates = 6
	// maxSignalToNoise bounds the prior's variance of the response over the noise's, as the weakest of linear.Shrinkages does.
	maxSignalToNoise = 1e8
)

// Setting says where a fit starts, and how smooth the relevance is.
type Setting struct {
	// Shrinkage is that of the ridge regression that it starts from.
	Shrinkage float64
	// Reach is how many columns on each side share their evidence with a column.
	Reach int
}

// Fit regresses the one column of y on x. The rows of basis are orthonormal, and span the part of x that is learnt from,
// such as its leading principal components. The cost of an update grows with their square, and not with the rows of x.
func Fit(x, y, basis *mat.Dense, s Setting) (linear.Affine, error) {
	p, err := compress(x, y, basis)
	if err != nil {
		return linear.Affine{}, err
	}
	variances := slices.Repeat([]float64{1 / (s.Shrinkage * floats.Sum(p.squares))}, len(p.squares))
	for update := 0; ; update++ {
		fit, err := p.solve(variances)
		if err != nil {
			return linear.Affine{}, err
		}
		if update == updates {
			offset := linear.Means(y)[0] - vec.Dot(fit.weights, linear.Means(x))
			return linear.Affine{Weights: mat.NewDense(1, len(fit.weights), fit.weights), Offset: []float64{offset}}, nil
		}
		variances = p.reestimate(fit, s.Reach)
	}
}

// problem is a centred regression, rotated so that it has a row for each principal component.
type problem struct {
	x *mat.Dense
	y []float64
	// squares has the sum of squares of each column of x.
	squares []float64
	// unexplained is the sum of squares of the response that lies outside the components.
	unexplained float64
	rows        float64
}

func compress(x, y, basis *mat.Dense) (*problem, error) {
	pca, err := linear.Decompose(vec.Mul(x, basis.T()))
	if err != nil {
		return nil, err
	}
	centred := linear.Centred(y, linear.Means(y)).RawMatrix().Data
	p := &problem{rows: float64(len(centred)), squares: make([]float64, basis.RawMatrix().Cols)}
	p.y = vec.Mul(mat.NewDense(1, len(centred), centred), pca.Scores).RawRowView(0)
	lengths := make([]float64, pca.Rank())
	for k, variance := range pca.Variances {
		lengths[k] = math.Sqrt(p.rows * variance)
	}
	floats.Div(p.y, lengths)
	p.unexplained = max(0, vec.Dot(centred, centred)-vec.Dot(p.y, p.y))
	p.x = vec.Mul(pca.Lift(pca.Scaled(lengths)).Weights, basis)
	for k := range lengths {
		for j, v := range p.x.RawRowView(k) {
			p.squares[j] += v * v
		}
	}
	return p, nil
}

// posterior is the fit for one set of prior variances.
type posterior struct {
	weights []float64
	// determined is MacKay's γ: how far the data, and not the prior, set each weight.
	determined []float64
	// noise is the variance of the residuals.
	noise float64
}

// solve takes the prior variances as multiples of the noise's.
func (p *problem) solve(variances []float64) (posterior, error) {
	components, columns := p.x.Dims()
	deviations := make([]float64, columns)
	for j, variance := range variances {
		deviations[j] = math.Sqrt(variance)
	}
	scaled := mat.DenseCopyOf(p.x)
	linear.ScaleColumns(scaled, deviations)
	covariance := vec.Gram(scaled)
	for k := range components {
		covariance.RawRowView(k)[k]++
	}
	inverse := linear.Diagonal(slices.Repeat([]float64{1}, components), components).Weights
	if err := vec.SolvePositive(covariance, inverse); err != nil {
		return posterior{}, err
	}
	solved := vec.Mul(inverse, scaled)
	fit := posterior{weights: make([]float64, columns), determined: make([]float64, columns)}
	for k, y := range p.y {
		vec.Axpy(y, solved.RawRowView(k), fit.weights)
		floats.Mul(scaled.RawRowView(k), solved.RawRowView(k))
		vec.Axpy(1, scaled.RawRowView(k), fit.determined)
	}
	floats.Mul(fit.weights, deviations)
	residuals := make([]float64, components)
	vec.MulVec(residuals, inverse.RawMatrix().Data, p.y)
	freedom := p.rows - 1 - floats.Sum(fit.determined)
	fit.noise = (p.unexplained + vec.Dot(residuals, residuals)) / freedom
	return fit, nil
}

// reestimate is MacKay's update, the squared weight over γ, with both summed over a triangular window.
func (p *problem) reestimate(fit posterior, reach int) []float64 {
	variances := make([]float64, len(fit.weights))
	for j := range variances {
		var squared, determined float64
		for i := max(0, j-reach); i <= min(len(variances)-1, j+reach); i++ {
			weight := float64(reach + 1 - max(i-j, j-i))
			squared += weight * fit.weights[i] * fit.weights[i]
			determined += weight * fit.determined[i]
		}
		if determined > 0 {
			variances[j] = squared / determined
		}
	}
	if noise := max(vec.Dot(variances, p.squares)/maxSignalToNoise, fit.noise); noise > 0 {
		floats.Scale(1/noise, variances)
	}
	return variances
}
