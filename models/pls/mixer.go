package pls

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"spectrad/internal/vec"
)

// mixer finds the blend of responses that covaries most with X, by power iteration as NIPALS does.
type mixer struct {
	product, blend, next []float64
}

func newMixer(responses int) *mixer {
	return &mixer{make([]float64, responses*responses), make([]float64, responses), make([]float64, responses)}
}

// mix sets dst to the blend of the rows of a given by the leading eigenvector of a bᵀ, which must be symmetric.
func (m *mixer) mix(dst, a, b []float64) {
	count, width := len(m.blend), len(dst)
	if count == 1 {
		copy(dst, a)
		return
	}
	start := 0
	for i := range count {
		vec.MulVec(m.product[i*count:][:count], a, b[i*width:][:width])
		if m.product[i*count+i] > m.product[start*count+start] {
			start = i
		}
	}
	clear(m.blend)
	m.blend[start] = 1
	// Convergence is slow only between eigenvalues so close that either vector serves.
	for range 100 {
		vec.MulVec(m.next, m.product, m.blend)
		norm := math.Sqrt(vec.Dot(m.next, m.next))
		if norm == 0 {
			break
		}
		floats.Scale(1/norm, m.next)
		m.blend, m.next = m.next, m.blend
		if vec.SquaredDistance(m.blend, m.next) < 1e-14 {
			break
		}
	}
	clear(dst)
	for i, c := range m.blend {
		vec.Axpy(c, a[i*width:][:width], dst)
	}
}
