package pipeline

// linearStep is a step of the form y = Ax + b.
type linearStep interface {
	// pullBack adds Aᵀw to dst and returns w·b.
	pullBack(dst, w []float64) float64
	// cost is about how many multiplications Apply makes.
	cost() int
}

// fold merges a linear stage into the matrix after it, unless that is more work than the two apart.
func fold(first, second stage) (stage, bool) {
	step, isLinear := first.Step.(linearStep)
	matrix, isAffine := second.Step.(*Affine)
	if !isLinear || !isAffine || second.Features > 0 || second.out*first.in > matrix.cost()+step.cost() {
		return stage{}, false
	}
	merged := &Affine{Weights: make([]float64, second.out*first.in), Offset: make([]float64, second.out)}
	in, mid := first.in-first.Features, first.out-first.Features
	for i := range second.out {
		dst, w := merged.Weights[i*first.in:][:first.in], matrix.Weights[i*first.out:][:first.out]
		merged.Offset[i] = matrix.Offset[i] + step.pullBack(dst[:in], w[:mid])
		copy(dst[in:], w[mid:])
	}
	return stage{Link{Name: second.Name, Step: merged}, first.in, second.out}, true
}
