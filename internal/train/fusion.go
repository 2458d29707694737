package train

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"spectrad/internal/vec"
	"spectrad/pipeline"
)

// fitFusion fits each branch to d. Their weights and the boundaries come from scores out of fold, for which each branch
// is fitted again, selection included, with the settings it settled on.
func fitFusion(f *fitting, d *data, s step) (fitted, error) {
	sample := f.sample("weighing the branches", d, s.fixed.whole("rows"))
	folds, err := f.innerFolds("weighing the branches", sample, 0)
	if err != nil {
		return fitted{}, err
	}
	sum, scores := new(pipeline.Sum), make([]*mat.Dense, len(s.branches))
	var tested []int
	for i, branch := range s.branches {
		chain, settled, err := f.settleCourse(branch, d)
		if err == nil && folds != nil {
			f.progress("weighing the branches", float64(i)/float64(len(s.branches)))
			t := f.newTrials(sample, folds, nil)
			outputs, errs := t.run([][]step{settled})
			if err, tested = errs[0], t.tested; err == nil {
				scores[i] = outputs[0]
			}
		}
		if err != nil {
			return fitted{}, fmt.Errorf("branch %d: %w", i+1, err)
		}
		sum.Branches = append(sum.Branches, chain)
	}
	weights, boundaries := branchWeights(sample, scores, tested), make([]float64, d.outputs())
	f.chose("fusion weights = %.3f", weights)
	if d.class != nil && tested != nil {
		boundaries = bestBoundaries(sample, scores, weights, tested, s.fixed.number("boundary_step"))
		f.chose("fusion boundaries = %.3g", boundaries)
	}
	for i, w := range weights {
		share := &pipeline.Scale{Factor: slices.Repeat([]float64{w}, d.outputs()), Offset: make([]float64, d.outputs())}
		vec.Axpy(-w, boundaries, share.Offset)
		sum.Branches[i] = append(sum.Branches[i], pipeline.Link{Name: s.name, Step: share})
	}
	return gives(sum), nil
}

// branchWeights sum to 1. They are in proportion to accuracy, or for a number to the inverse of the mean squared error,
// and equal if nothing tells the branches apart.
func branchWeights(d *data, scores []*mat.Dense, tested []int) []float64 {
	weights := make([]float64, len(scores))
	for i := 0; tested != nil && i < len(scores); i++ {
		if d.class != nil {
			weights[i] = float64(len(tested) - d.mistakes(scores[i], tested))
		} else {
			weights[i] = 1 / d.meanSquaredError(scores[i], tested)
		}
	}
	total := floats.Sum(weights)
	if total == 0 || math.IsInf(total, 0) {
		return slices.Repeat([]float64{1 / float64(len(scores))}, len(scores))
	}
	return floats.ScaleTo(weights, 1/total, weights)
}

// bestBoundaries returns, for each class, the fused score in (-1, 1) that best parts it from the rest. Of equally good ones
// it takes the nearest to 0.
func bestBoundaries(d *data, scores []*mat.Dense, weights []float64, tested []int, step float64) []float64 {
	fused := mat.NewDense(d.rows(), d.classes, nil)
	for i, s := range scores {
		vec.Axpy(weights[i], s.RawMatrix().Data, fused.RawMatrix().Data)
	}
	boundaries := make([]float64, d.classes)
	for class := range boundaries {
		fewest := math.MaxInt
		for i := 0.0; i*step < 1-1e-9; i++ {
			for _, boundary := range []float64{i * step, -i * step} {
				mistakes := 0
				for _, row := range tested {
					if (fused.At(row, class) > boundary) != (d.class[row] == class) {
						mistakes++
					}
				}
				if mistakes < fewest {
					boundaries[class], fewest = boundary, mistakes
				}
			}
		}
	}
	if d.classes == 2 {
		boundaries[1] = 0 - boundaries[0] // there is one boundary, seen from both sides
	}
	return boundaries
}
