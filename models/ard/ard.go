// Package ard is linear regression with automatic relevance determination (MacKay 1992; Tipping 2001): each column has a
// prior variance of its own, which the evidence sets. A constituent with a few narrow bands is then read from those alone.
package ard

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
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

// Design is a set of rows, centred and rotated so that it has a row for each principal component. It serves any response.
type Design struct {
	x *mat.Dense
	// means has the mean of each column, and squares its sum of squares in x.
	means, squares []float64
	// scores are the rows' on the components, and lengths the norms of their columns.
	scores  *mat.Dense
	lengths []float64
}

// NewDesign takes the rows x. The rows of basis are orthonormal, and span the part of x that is learnt from,
// such as its leading principal components. The cost of an update grows with their square, and not with the rows of x.
func NewDesign(x, basis *mat.Dense) (*Design, error) {
	pca, err := linear.Decompose(vec.Mul(x, basis.T()))
	if err != nil {
		return nil, err
	}
	d := &Design{means: linear.Means(x), squares: make([]float64, basis.RawMatrix().Cols), scores: pca.Scores}
	for _, variance := range pca.Variances {
		d.lengths = append(d.lengths, math.Sqrt(float64(x.RawMatrix().Rows)*variance))
	}
	d.x = vec.Mul(pca.Lift(pca.Scaled(d.lengths)).Weights, basis)
	for k := range d.lengths {
		for j, v := range d.x.RawRowView(k) {
			d.squares[j] += v * v
		}
	}
	return d, nil
}

// Fit regresses the one column of y on the rows.
func (d *Design) Fit(y *mat.Dense, s Setting) (linear.Affine, error) {
	p := d.problemOf(y)
	variances := slices.Repeat([]float64{1 / (s.Shrinkage * floats.Sum(p.squares))}, len(p.squares))
	for update := 0; ; update++ {
		fit, err := p.solve(variances)
		if err != nil {
			return linear.Affine{}, err
		}
		if update == updates {
			offset := linear.Means(y)[0] - vec.Dot(fit.weights, d.means)
			return linear.Affine{Weights: mat.NewDense(1, len(fit.weights), fit.weights), Offset: []float64{offset}}, nil
		}
		p.determine(&fit)
		variances = p.reestimate(fit, s.Reach)
	}
}

// problem is a design with a response, which is rotated likewise.
type problem struct {
	*Design
	y []float64
	// unexplained is the sum of squares of the response that lies outside the components.
	unexplained float64
	// scaled is work space of the shape of x.
	scaled *mat.Dense
}

func (d *Design) problemOf(y *mat.Dense) *problem {
	centred := linear.Centred(y, linear.Means(y)).RawMatrix().Data
	p := &problem{Design: d, scaled: mat.NewDense(len(d.lengths), len(d.squares), nil)}
	p.y = vec.Mul(mat.NewDense(1, len(centred), centred), d.scores).RawRowView(0)
	floats.Div(p.y, d.lengths)
	p.unexplained = max(0, vec.Dot(centred, centred)-vec.Dot(p.y, p.y))
	return p
}

// posterior is the fit for one set of prior variances.
type posterior struct {
	weights, residuals []float64
	// factor is the Cholesky factor of the response's covariance.
	factor *mat.Dense
	// determined is MacKay's γ: how far the data, and not the prior, set each weight.
	determined []float64
	// noise is the variance of the residuals.
	noise float64
}

// solve takes the prior variances as multiples of the noise's. It leaves determined and noise to determine.
func (p *problem) solve(variances []float64) (posterior, error) {
	components, columns := p.x.Dims()
	deviations := make([]float64, columns)
	for j, variance := range variances {
		deviations[j] = math.Sqrt(variance)
	}
	for k := range components {
		floats.MulTo(p.scaled.RawRowView(k), p.x.RawRowView(k), deviations)
	}
	fit := posterior{weights: make([]float64, columns), residuals: slices.Clone(p.y), factor: vec.Gram(p.scaled)}
	for k := range components {
		fit.factor.RawRowView(k)[k]++
	}
	if err := vec.SolvePositive(fit.factor, mat.NewDense(components, 1, fit.residuals)); err != nil {
		return posterior{}, err
	}
	for k, residual := range fit.residuals {
		vec.Axpy(residual, p.scaled.RawRowView(k), fit.weights)
	}
	floats.Mul(fit.weights, deviations)
	return fit, nil
}

// determine completes the latest solve. With its factor U, a column's γ is the squared length of U⁻ᵀ times the scaled column.
func (p *problem) determine(fit *posterior) {
	u := fit.factor.RawMatrix()
	triangle := blas64.Triangular{Uplo: blas.Upper, Diag: blas.NonUnit, N: u.Rows, Stride: u.Stride, Data: u.Data}
	blas64.Trsm(blas.Left, blas.Trans, 1, triangle, p.scaled.RawMatrix())
	fit.determined = make([]float64, len(fit.weights))
	for k := range u.Rows {
		for j, v := range p.scaled.RawRowView(k) {
			fit.determined[j] += v * v
		}
	}
	freedom := float64(p.scores.RawMatrix().Rows) - 1 - floats.Sum(fit.determined)
	fit.noise = (p.unexplained + vec.Dot(fit.residuals, fit.residuals)) / freedom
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
