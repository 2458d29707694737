package linear

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"spectrad/internal/vec"
	"spectrad/models/split"
)

// HeldOut gives exactly what ridge regression would predict for each block of a
// space's rows had it been fitted without that block, at no cost of refitting
// (Allen 1974; An, Liu and Venkatesh 2007). The penalty stays that of the whole.
type HeldOut struct {
	pca *PCA
	y   *mat.Dense
	// Rows are those of the blocks, in the order of every result.
	Rows   []int
	blocks [][]int
	ridge  func(shrinkage float64) Affine
	// whitened is work space for the scores of one block, so At is not for concurrent use.
	whitened []float64
	// Recall, if set, may answer for factorise with what that gave for the same space, blocks and shrinkage under other targets.
	Recall func(shrinkage float64, factorise func() (Factors, error)) (Factors, error)
}

// Factors have, for each block, the Cholesky factor of its part of the identity less the hat matrix. They do not depend on the targets.
type Factors []*mat.Dense

// HeldOut prepares them for the targets y. A row may be in no block.
func (s *PCA) HeldOut(y *mat.Dense, blocks [][]int) *HeldOut {
	return &HeldOut{pca: s, y: y, Rows: slices.Concat(blocks...), blocks: blocks, ridge: s.Ridge(y)}
}

// Trial is the outcome at one shrinkage.
type Trial struct {
	heldOut *HeldOut
	// Predicted has a row for each of Rows.
	Predicted *mat.Dense
	// fitted are the predictions of the fit to all rows.
	fitted *mat.Dense
}

// At makes the trial for one shrinkage. It fails if that is too weak for the arithmetic.
func (t *HeldOut) At(shrinkage float64) (*Trial, error) {
	factors, err := t.factorsAt(shrinkage)
	if err != nil {
		return nil, err
	}
	trial := &Trial{heldOut: t, Predicted: split.Rows(t.y, t.Rows), fitted: t.ridge(shrinkage).Apply(t.pca.Scores)}
	// A block's held-out errors are its residuals, divided by its part of the identity less the hat matrix.
	heldOutErrors := split.Rows(t.y, t.Rows).RawMatrix().Data
	floats.Sub(heldOutErrors, split.Rows(trial.fitted, t.Rows).RawMatrix().Data)
	outputs := t.y.RawMatrix().Cols
	at := 0
	for i, rows := range t.blocks {
		solveFactored(factors[i], heldOutErrors[at*outputs:][:len(rows)*outputs], outputs)
		at += len(rows)
	}
	floats.Sub(trial.Predicted.RawMatrix().Data, heldOutErrors)
	return trial, nil
}

func (t *HeldOut) factorsAt(shrinkage float64) (Factors, error) {
	if t.Recall == nil {
		return t.factorise(shrinkage)
	}
	return t.Recall(shrinkage, func() (Factors, error) { return t.factorise(shrinkage) })
}

func (t *HeldOut) factorise(shrinkage float64) (Factors, error) {
	n := float64(t.y.RawMatrix().Rows)
	whitening := t.pca.Whitening(shrinkage)
	floats.Scale(1/math.Sqrt(n), whitening)
	factors := make(Factors, len(t.blocks))
	for b, rows := range t.blocks {
		complement := vec.Gram(t.whiten(rows, whitening))
		for i := range rows {
			floats.Scale(-1, complement.RawRowView(i))
			floats.AddConst(-1/n, complement.RawRowView(i))
			complement.RawRowView(i)[i]++
		}
		if err := vec.Cholesky(complement); err != nil {
			return nil, err
		}
		factors[b] = complement
	}
	return factors, nil
}

// solveFactored overwrites b, which has rows of so many columns, with the solution of Uᵀ U X = B.
func solveFactored(u *mat.Dense, b []float64, columns int) {
	n := u.RawMatrix().Rows
	if columns > 1 {
		x := blas64.General{Rows: n, Cols: columns, Stride: columns, Data: b}
		triangle := blas64.Triangular{Uplo: blas.Upper, Diag: blas.NonUnit, N: n, Stride: u.RawMatrix().Stride, Data: u.RawMatrix().Data}
		blas64.Trsm(blas.Left, blas.Trans, 1, triangle, x)
		blas64.Trsm(blas.Left, blas.NoTrans, 1, triangle, x)
		return
	}
	for i := range n {
		row := u.RawRowView(i)
		b[i] /= row[i]
		vec.Axpy(-b[i], row[i+1:], b[i+1:])
	}
	for i := n - 1; i >= 0; i-- {
		row := u.RawRowView(i)
		b[i] = (b[i] - vec.Dot(row[i+1:], b[i+1:])) / row[i]
	}
}

// whiten returns some rows' scores, times the factors. The next call overwrites them.
func (t *HeldOut) whiten(rows []int, factors []float64) *mat.Dense {
	size := len(rows) * len(factors)
	t.whitened = slices.Grow(t.whitened[:0], size)[:size]
	whitened := mat.NewDense(len(rows), len(factors), t.whitened)
	for i, row := range rows {
		floats.MulTo(whitened.RawRowView(i), t.pca.Scores.RawRowView(row), factors)
	}
	return whitened
}

// SquaredError is the mean over the held-out rows.
func (t *Trial) SquaredError() float64 {
	var sum float64
	for i, row := range t.heldOut.Rows {
		sum += vec.SquaredDistance(t.Predicted.RawRowView(i), t.heldOut.y.RawRowView(row))
	}
	return sum / float64(len(t.heldOut.Rows))
}

// Discriminated returns the held-out scores of the discriminant that goes with
// the regression, whose targets must be a column of 0 and 1 for each class.
func (t *Trial) Discriminated() (*mat.Dense, error) {
	y := t.heldOut.y
	all, counts := residualProducts(y, t.fitted)
	classes := len(counts)
	scores := mat.NewDense(len(t.heldOut.Rows), classes, nil)
	at := 0
	for _, rows := range t.heldOut.blocks {
		predicted, _ := t.Predicted.Slice(at, at+len(rows), 0, classes).(*mat.Dense)
		residuals := split.Rows(y, rows)
		heldOutErrors := split.Rows(y, rows)
		trainCounts := slices.Clone(counts)
		residuals.Sub(residuals, split.Rows(t.fitted, rows))
		heldOutErrors.Sub(heldOutErrors, predicted)
		products := vec.Mul(residuals.T(), heldOutErrors)
		products.Sub(all, products)
		for _, row := range rows {
			vec.Axpy(-1, y.RawRowView(row), trainCounts)
		}
		m, err := discriminate(products, trainCounts)
		if err != nil {
			return nil, err
		}
		copy(scores.RawMatrix().Data[at*classes:], m.Apply(predicted).RawMatrix().Data)
		at += len(rows)
	}
	return scores, nil
}

// Discriminate takes a column of 0 and 1 for each class, and their ridge fit,
// linear or kernel. It returns the function that turns that regression's outputs
// into the log probabilities, less a constant, of the discriminant with the same
// penalty (Hastie, Buja and Tibshirani 1995).
func Discriminate(y, fitted *mat.Dense) (Affine, error) {
	return discriminate(residualProducts(y, fitted))
}

// residualProducts returns Yᵀ(Y − fitted), and the sum of each column of Y.
func residualProducts(y, fitted *mat.Dense) (products *mat.Dense, counts []float64) {
	var residuals mat.Dense
	residuals.Sub(y, fitted)
	counts = make([]float64, y.RawMatrix().Cols)
	for i := range y.RawMatrix().Rows {
		vec.Axpy(1, y.RawRowView(i), counts)
	}
	return vec.Mul(y.T(), &residuals), counts
}

// discriminate overwrites products.
func discriminate(products *mat.Dense, counts []float64) (Affine, error) {
	n := floats.Sum(counts)
	m := Affine{mat.NewDense(len(counts), len(counts), nil), make([]float64, len(counts))}
	for k, count := range counts {
		vec.Axpy(count/n, counts, products.RawRowView(k))
		if count == 0 {
			products.Set(k, k, 1)
		} else {
			m.Weights.Set(k, k, n)
		}
	}
	if err := vec.SolvePositive(products, m.Weights); err != nil {
		return m, err
	}
	priors := slices.Clone(counts)
	floats.Scale(1/n, priors)
	for k, prior := range priors {
		m.Offset[k] = math.Log(prior) - (m.Weights.At(k, k)-1/prior)/2 - vec.Dot(m.Weights.RawRowView(k), priors)
	}
	ruleOutAbsent(m.Offset, priors)
	return m, nil
}
