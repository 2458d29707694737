package linear

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"spectrad/internal/vec"
	"spectrad/models/split"
)

// Residuals is a ridge fit, linear or kernel, seen as the matrix R that turns
// targets into residuals. R gives exactly what the fit would predict for any
// block of rows had it been made without them, at no cost of refitting
// (Allen 1974; An, Liu and Venkatesh 2007).
type Residuals struct {
	y *mat.Dense
	// all is R y.
	all *mat.Dense
	// block returns a copy of R for some rows and the same columns.
	block func(rows []int) *mat.Dense
}

// Residuals returns those of the ridge fit to y that Ridge makes.
func (s *Space) Residuals(y *mat.Dense, shrinkage float64) Residuals {
	n := float64(y.RawMatrix().Rows)
	whitened := mat.DenseCopyOf(s.Scores)
	ScaleColumns(whitened, s.each(func(v float64) float64 { return 1 / math.Sqrt(n*(v+shrinkage*s.Total)) }))
	all := Centred(y, Means(y))
	all.Sub(all, vec.Mul(whitened, vec.Mul(whitened.T(), all)))
	return Residuals{y, all, func(rows []int) *mat.Dense {
		r := vec.Gram(split.Rows(whitened, rows))
		for i := range rows {
			row := r.RawRowView(i)
			floats.Scale(-1, row)
			floats.AddConst(-1/n, row)
			row[i]++
		}
		return r
	}}
}

// HeldOut returns each row's prediction by the fit without its block. The blocks must cover the rows.
func (r Residuals) HeldOut(blocks [][]int) (*mat.Dense, error) {
	predicted := mat.DenseCopyOf(r.y)
	for _, rows := range blocks {
		misses := split.Rows(r.all, rows)
		if err := vec.SolvePositive(r.block(rows), misses); err != nil {
			return nil, err
		}
		for i, row := range rows {
			vec.Axpy(-1, misses.RawRowView(i), predicted.RawRowView(row))
		}
	}
	return predicted, nil
}
