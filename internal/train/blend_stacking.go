package train

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"spectrad/internal/vec"
)

const (
	// weightSpread is the standard deviation of the prior on a weight. It expects some fifty members to
	// share the vote, and lets one take it over only on the evidence of many specimens.
	weightSpread = 1.0 / 7
	// stackingSteps and stackingHalvings are safeguards on Newton's method, and stackingTolerance is the gain in log
	// posterior that ends it.
	stackingSteps     = 20
	stackingHalvings  = 10
	stackingTolerance = 1e-3
	// stackingSweeps of coordinate descent solve each of its steps closely enough.
	stackingSweeps = 100
	// stackingRows is how many rows' terms of the Hessian are held at a time.
	stackingRows = 64
)

// stacking is the regression of the true class on the members' held-out log probabilities (Wolpert 1992), with weights that
// are not negative (Breiman 1996) and have a Gaussian prior. Unlike a weight by merit, it favours a member whose errors are its own.
type stacking struct {
	members []member
	truth   []int
	// perRow is the evidence of one row. Replicates are not independent, so a specimen counts once.
	perRow float64
}

// stack returns the weights of greatest posterior probability, by Newton's method.
func stack(members []member, truth []int, specimens int) []float64 {
	s := stacking{members: members, truth: truth, perRow: float64(specimens) / float64(len(truth))}
	weights := slices.Repeat([]float64{1 / float64(len(members))}, len(members))
	probabilities, cost := s.evaluate(weights)
	for range stackingSteps {
		next := s.newtonStep(weights, probabilities)
		nextProbabilities, nextCost := s.evaluate(next)
		for halvings := 0; nextCost > cost && halvings < stackingHalvings; halvings++ {
			floats.Add(next, weights)
			floats.Scale(0.5, next)
			nextProbabilities, nextCost = s.evaluate(next)
		}
		if !(nextCost < cost-stackingTolerance) {
			break
		}
		weights = next
		probabilities = nextProbabilities
		cost = nextCost
	}
	return weights
}

// evaluate returns the held-out probabilities under some weights, and the negative log posterior.
func (s stacking) evaluate(weights []float64) (probabilities *mat.Dense, cost float64) {
	probabilities = heldOutSum(s.members, weights)
	for i, class := range s.truth {
		row := probabilities.RawRowView(i)
		floats.AddConst(-slices.Max(row), row)
		cost -= row[class]
		vec.Exp(row, 1, row)
		sum := vec.Sum(row)
		cost += math.Log(sum)
		floats.Scale(1/sum, row)
	}
	return probabilities, s.perRow*cost + vec.Dot(weights, weights)/(2*weightSpread*weightSpread)
}

// newtonStep returns the weights, none negative, at the minimum of the cost's quadratic approximation.
func (s stacking) newtonStep(weights []float64, probabilities *mat.Dense) []float64 {
	const precision = 1 / (weightSpread * weightSpread)
	gradient, hessian := s.derivatives(probabilities)
	vec.Axpy(precision, weights, gradient)
	for j := range weights {
		hessian.RawRowView(j)[j] += precision
	}
	next := slices.Clone(weights)
	for range stackingSweeps {
		for j := range next {
			change := max(-next[j], -gradient[j]/hessian.At(j, j))
			next[j] += change
			vec.Axpy(change, hessian.RawRowView(j), gradient)
		}
	}
	return next
}

// derivatives are those of the log loss by the weights. The Hessian is the covariance of the members' scores under the probabilities.
func (s stacking) derivatives(probabilities *mat.Dense) (gradient []float64, hessian *mat.Dense) {
	rows, classes := probabilities.Dims()
	gradient = make([]float64, len(s.members))
	hessian = mat.NewDense(len(s.members), len(s.members), nil)
	deviations := mat.NewDense(len(s.members), stackingRows*classes, nil)
	roots := make([]float64, classes)
	for from := 0; from < rows; from += stackingRows {
		deviations.Zero()
		for i := from; i < min(rows, from+stackingRows); i++ {
			for k, p := range probabilities.RawRowView(i) {
				roots[k] = math.Sqrt(p)
			}
			for j, m := range s.members {
				scores := m.held.RawRowView(i)
				expected := vec.Dot(probabilities.RawRowView(i), scores)
				gradient[j] += s.perRow * m.inverseTemperature * (expected - scores[s.truth[i]])
				deviation := deviations.RawRowView(j)[(i-from)*classes:][:classes]
				vec.Rescale(deviation, scores, -expected, m.inverseTemperature)
				floats.Mul(deviation, roots)
			}
		}
		vec.Axpy(s.perRow, vec.Gram(deviations).RawMatrix().Data, hessian.RawMatrix().Data)
	}
	return gradient, hessian
}
