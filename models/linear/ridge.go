package linear

import (
	"gonum.org/v1/gonum/mat"

	"spectrad/internal/vec"
)

// Ridge returns the function that fits ridge regression (Hoerl and Kennard 1970)
// of each column of y on the scores, for any shrinkage. The intercept is not shrunk.
func (s *PCA) Ridge(y *mat.Dense) func(shrinkage float64) Affine {
	means := Means(y)
	products := vec.Mul(Centred(y, means).T(), s.Scores)
	rows := float64(y.RawMatrix().Rows)
	return func(shrinkage float64) Affine {
		weights := mat.DenseCopyOf(products)
		ScaleColumns(weights, s.mapVariances(func(v float64) float64 { return 1 / (rows * (v + shrinkage*s.Total)) }))
		return Affine{weights, means}
	}
}

// Leverages returns the diagonal of ridge regression's hat matrix: how far each row's target sets its own fitted value.
func (s *PCA) Leverages(shrinkage float64) []float64 {
	whitened := mat.DenseCopyOf(s.Scores)
	ScaleColumns(whitened, s.Whitening(shrinkage))
	leverages := make([]float64, whitened.RawMatrix().Rows)
	for i := range leverages {
		leverages[i] = (1 + vec.Dot(whitened.RawRowView(i), whitened.RawRowView(i))) / float64(len(leverages))
	}
	return leverages
}
