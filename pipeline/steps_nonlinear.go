package pipeline

import (
	"math"

	"spectrad/internal/vec"
)

// Tanh is the hyperbolic tangent of each value. After autoscaling, it keeps any one channel from deciding an answer.
type Tanh struct{}

// tanhSaturated is the argument beyond which tanh rounds to ±1.
const tanhSaturated = 20

// Kind implements Step.
func (*Tanh) Kind() string { return "tanh" }

// Prepare implements Step.
func (*Tanh) Prepare(in int) (out, scratch int, err error) { return in, 0, nil }

// Apply implements Step.
func (*Tanh) Apply(dst, src, _ []float64) {
	for i, v := range src {
		dst[i] = v
		if v > tanhSaturated {
			dst[i] = tanhSaturated
		}
	}
	vec.Exp(dst, 2, dst)
	for i, e := range dst {
		dst[i] = (e - 1) / (e + 1)
	}
}

// Square undoes a square root. It keeps the sign, so that a value below the calibration's range stays below it.
type Square struct{}

// Kind implements Step.
func (*Square) Kind() string { return "square" }

// Prepare implements Step.
func (*Square) Prepare(in int) (out, scratch int, err error) { return in, 0, nil }

// Apply implements Step.
func (*Square) Apply(dst, src, _ []float64) {
	for i, v := range src {
		dst[i] = v * math.Abs(v)
	}
}
