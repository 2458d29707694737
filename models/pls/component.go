package pls

import "spectrad/internal/vec"

// Component is one latent variable. Its score is Rotation·(x − mean), and stands for score × Loading of x.
type Component struct {
	Rotation, Loading []float64
	// Variance is that of the training rows' scores.
	Variance float64
	// ExplainedX and ExplainedY are the fractions of the centred sums of squares that it accounts for.
	ExplainedX, ExplainedY float64
}

// Mean is that of the training rows.
func (m *Model) Mean() []float64 { return m.xMean }

// Component returns one by its place, from 0.
func (m *Model) Component(a int) Component {
	squares := m.scoreSquares[a]
	return Component{
		Rotation: m.rotations[a], Loading: m.loadings[a], Variance: squares / float64(m.rows-1),
		ExplainedX: squares * vec.Dot(m.loadings[a], m.loadings[a]) / m.xSquares,
		ExplainedY: squares * vec.Dot(m.yLoadings[a], m.yLoadings[a]) / m.ySquares,
	}
}
