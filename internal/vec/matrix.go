package vec

import (
	"errors"
	"slices"

	"gonum.org/v1/gonum/mat"
)

// MulVec sets dst to A x, where a holds len(dst) rows of len(x) values. It
// allocates nothing and stays on one core.
func MulVec(dst, a, x []float64) {
	for i := range dst {
		dst[i] = Dot(a[i*len(x):(i+1)*len(x)], x)
	}
}

// Mul returns A B. Pass a.T() or b.T() for a transpose, which costs nothing.
func Mul(a, b mat.Matrix) *mat.Dense {
	var c mat.Dense
	c.Mul(a, b)
	return &c
}

// Gram returns A Aᵀ with both triangles filled. Gram(a.T()) is Aᵀ A.
func Gram(a mat.Matrix) *mat.Dense {
	var s mat.SymDense
	s.SymOuterK(1, a)
	return mat.DenseCopyOf(&s)
}

// SquaredDistances returns the squared distance from each row of a to each row of b.
func SquaredDistances(a, b *mat.Dense) *mat.Dense {
	m, _ := a.Dims()
	n, _ := b.Dims()
	d := mat.NewDense(m, n, nil)
	For(m, func(i int) {
		for j := range n {
			d.Set(i, j, SquaredDistance(a.RawRowView(i), b.RawRowView(j)))
		}
	})
	return d
}

// Eigen decomposes the symmetric matrix a, which it leaves as it is. The values
// descend, and column j of vectors belongs to values[j].
func Eigen(a *mat.Dense) (values []float64, vectors *mat.Dense, err error) {
	n, _ := a.Dims()
	var e mat.EigenSym
	if !e.Factorize(mat.NewSymDense(n, mat.DenseCopyOf(a).RawMatrix().Data), true) {
		return nil, nil, errors.New("the eigen-decomposition did not converge")
	}
	values, vectors = e.Values(nil), &mat.Dense{}
	e.VectorsTo(vectors)
	slices.Reverse(values)
	for i := range n {
		slices.Reverse(vectors.RawRowView(i))
	}
	return values, vectors, nil
}

// SolvePositive solves A X = B for a symmetric positive definite A by Cholesky's
// method. It overwrites a with its factor and b with X.
func SolvePositive(a, b *mat.Dense) error {
	n, _ := a.Dims()
	var c mat.Cholesky
	if !c.Factorize(mat.NewSymDense(n, mat.DenseCopyOf(a).RawMatrix().Data)) {
		return errors.New("the matrix is not positive definite")
	}
	var ill mat.Condition
	if err := c.SolveTo(b, b); err != nil && !errors.As(err, &ill) {
		return err
	}
	return nil
}
