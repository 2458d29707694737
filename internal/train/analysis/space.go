package analysis

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"spectrad/internal/vec"
	"spectrad/pipeline"
)

// noveltyPCA marks the components that serve a model's check for unusual spectra, and not its answer.
const noveltyPCA pipeline.ComponentMethod = "novelty-pca"

// space is a set of components of one input. rotations and loadings have a row for each.
type space struct {
	*pipeline.Components
	input               *input
	rotations, loadings []float64
}

func spaceOf(in *input, matrix *pipeline.Affine) *space {
	s := &space{Components: matrix.Components, input: in, rotations: matrix.Components.Rotations, loadings: matrix.Components.Loadings}
	if s.Method == pipeline.PCA {
		s.loadings = slices.Clone(matrix.Weights)
		s.rotations = s.loadings
		for loading := range slices.Chunk(s.loadings, in.width()) {
			floats.Scale(1/floats.Norm(loading, 2), loading)
		}
	}
	return s
}

func (s *space) count() int { return len(s.Variances) }

func (s *space) rowOf(matrix []float64, a int) []float64 { return matrix[a*len(s.Mean):][:len(s.Mean)] }

// Projection is a row among some components.
type Projection struct {
	Scores []float64
	// T2 is Hotelling's T², and Q the sum of squares of what the components leave.
	T2, Q float64
}

func (s *space) project(row []float64) Projection {
	residual := floats.SubTo(make([]float64, len(row)), row, s.Mean)
	p := Projection{Scores: make([]float64, s.count())}
	vec.MulVec(p.Scores, s.rotations, residual)
	for a, score := range p.Scores {
		vec.Axpy(-score, s.rowOf(s.loadings, a), residual)
		p.T2 += score * score / s.Variances[a]
	}
	p.Q = vec.Dot(residual, residual)
	return p
}

// weights are those of NIPALS. They are orthonormal, and the first few span what the first few rotations do,
// so Gram-Schmidt gives them back.
func (s *space) weights() []float64 {
	weights := slices.Clone(s.rotations)
	for a := range s.count() {
		w := s.rowOf(weights, a)
		for b := range a {
			vec.Axpy(-vec.Dot(w, s.rowOf(weights, b)), s.rowOf(weights, b), w)
		}
		floats.Scale(1/floats.Norm(w, 2), w)
	}
	return weights
}

// vip is the variable importance in projection (Wold, Johansson and Cocchi 1993; Chong and Jun 2005), over all responses.
// Its squares have a mean of 1.
func (s *space) vip() []float64 {
	vip := make([]float64, len(s.Mean))
	weights := s.weights()
	for a, explained := range s.ExplainedY {
		for j, w := range s.rowOf(weights, a) {
			vip[j] += explained * w * w
		}
	}
	total := floats.Sum(s.ExplainedY)
	for j, sum := range vip {
		vip[j] = math.Sqrt(float64(len(vip)) * sum / total)
	}
	return vip
}

func componentHeadings(header []any, count int) []any {
	for a := range count {
		header = append(header, fmt.Sprint("comp_", a+1))
	}
	return header
}

func loadingsOf(spaces ...*space) Table {
	var rows [][]any
	for _, s := range spaces {
		weights := s.weights()
		for a := range s.count() {
			for j, loading := range s.rowOf(s.loadings, a) {
				position, feature := s.input.variable(j)
				rows = append(rows, []any{string(s.Method), s.input.name, a + 1, position, feature, loading, s.rowOf(weights, a)[j]})
			}
		}
	}
	return listed(loadingsTable, rows, "method", "pretreatment", "component", "position", "feature", "loading", "weight")
}

func varianceOf(spaces ...*space) Table {
	var rows [][]any
	for _, s := range spaces {
		for a, variance := range s.Variances {
			row := []any{string(s.Method), s.input.name, a + 1, variance}
			row = append(row, explainedCells(s.ExplainedX, a)...)
			rows = append(rows, append(row, explainedCells(s.ExplainedY, a)...))
		}
	}
	return listed(varianceTable, rows,
		"method", "pretreatment", "component", "variance", "explained_x", "cumulative_x", "explained_y", "cumulative_y")
}

func explainedCells(fractions []float64, a int) []any {
	if a >= len(fractions) {
		return []any{nil, nil}
	}
	return []any{fractions[a], floats.Sum(fractions[:a+1])}
}
