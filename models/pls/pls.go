// Package pls fits partial least squares regressions (Wold, Sjöström and Eriksson 2001) of one response or several.
// With a column of Y for each class it is PLS-DA (Barker and Rayens 2003). X and Y are centred, not scaled.
package pls

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"spectrad/internal/vec"
	"spectrad/models/linear"
)

// relativeNoise is the size, relative to the data's, below which what is left of them is rounding error.
const relativeNoise = 1e-12

// Model holds the components in the order found, so the model with fewer is a part of it.
type Model struct {
	xMean, yMean []float64
	// A component's score is rotation·(x - xMean), and it adds score × Y loading to the prediction.
	rotations, loadings, yLoadings [][]float64
	// These are sums of squares over the training rows: of each component's scores, and of the centred X and Y.
	scoreSquares       []float64
	xSquares, ySquares float64
	rows               int
}

// Fit extracts up to the given number of components, and fewer if the data hold no more. It is the first improved
// kernel algorithm of Dayal and MacGregor (1997), which gives the same model as NIPALS.
func Fit(x, y *mat.Dense, components int) *Model {
	n, p := x.Dims()
	m := &Model{xMean: linear.Means(x), yMean: linear.Means(y), rows: n}
	// Centring leaves rounding error in proportion to the values before it.
	noise := relativeNoise * mat.Norm(x, 2)
	crossNoise := relativeNoise * mat.Norm(y, 2)
	x, y = linear.Centred(x, m.xMean), linear.Centred(y, m.yMean)
	xNorm := mat.Norm(x, 2)
	crossNoise *= xNorm
	m.xSquares = xNorm * xNorm
	m.ySquares = math.Pow(mat.Norm(y, 2), 2)
	c := newCovariance(vec.Mul(y.T(), x).RawMatrix().Data, len(m.yMean), exactTolerance)
	scores := make([]float64, n)
	for range min(components, n-1, p) {
		rotation := c.rotation(crossNoise)
		if rotation == nil {
			break
		}
		vec.MulVec(scores, x.RawMatrix().Data, rotation)
		squares := vec.Dot(scores, scores)
		if squares <= noise*noise {
			break
		}
		loading := make([]float64, p)
		for i, t := range scores {
			vec.Axpy(t/squares, x.RawRowView(i), loading)
		}
		m.yLoadings = append(m.yLoadings, c.deflate(rotation, loading, squares))
		m.scoreSquares = append(m.scoreSquares, squares)
	}
	m.rotations = c.rotations
	m.loadings = c.loadings
	return m
}

// Components returns how many were extracted.
func (m *Model) Components() int { return len(m.rotations) }

// Coefficients returns the regression with at most that many components: a row of weights and an offset for each response.
func (m *Model) Coefficients(components int) (weights, offsets []float64) {
	p := len(m.xMean)
	weights = make([]float64, len(m.yMean)*p)
	offsets = make([]float64, len(m.yMean))
	for a, rotation := range m.rotations[:min(components, len(m.rotations))] {
		for o, q := range m.yLoadings[a] {
			vec.Axpy(q, rotation, weights[o*p:][:p])
		}
	}
	vec.MulVec(offsets, weights, m.xMean)
	return weights, floats.SubTo(offsets, m.yMean, offsets)
}

// covariance is what is left of YᵀX, with the components taken from it so far.
type covariance struct {
	cross               []float64 // a row for each response
	responses           int
	rotations, loadings [][]float64
	yWeights            *powerIteration
}

func newCovariance(cross []float64, responses int, tolerance float64) *covariance {
	return &covariance{cross: cross, responses: responses, yWeights: newPowerIteration(responses, tolerance)}
}

// rotation returns the direction in X of the next component, or nil if no covariance above noise is left.
func (c *covariance) rotation(noise float64) []float64 {
	rotation := make([]float64, len(c.cross)/c.responses)
	c.yWeights.measure(c.cross, c.cross)
	c.yWeights.mix(rotation, c.cross)
	norm := math.Sqrt(vec.Dot(rotation, rotation))
	if !(norm > noise) {
		return nil
	}
	floats.Scale(1/norm, rotation)
	for a, loading := range c.loadings {
		vec.Axpy(-vec.Dot(loading, rotation), c.rotations[a], rotation)
	}
	return rotation
}

// deflate takes out a component whose scores have the given sum of squares, and returns its Y loadings.
func (c *covariance) deflate(rotation, loading []float64, squares float64) []float64 {
	yLoading := make([]float64, c.responses)
	vec.MulVec(yLoading, c.cross, rotation)
	for o, q := range yLoading {
		vec.Axpy(-q, loading, c.cross[o*len(loading):][:len(loading)])
		yLoading[o] /= squares
	}
	c.rotations = append(c.rotations, rotation)
	c.loadings = append(c.loadings, loading)
	return yLoading
}
