// Package vec holds the numeric inner loops.
package vec

import "math"

// Dot returns the inner product of x and y.
func Dot(x, y []float64) float64 {
	sameLength(x, y)
	var sum float64
	for i, v := range x {
		sum += v * y[i]
	}
	return sum
}

// Axpy adds alpha times x to y.
func Axpy(alpha float64, x, y []float64) {
	sameLength(x, y)
	for i, v := range x {
		y[i] += alpha * v
	}
}

// SquaredDistance returns the squared Euclidean distance between x and y.
func SquaredDistance(x, y []float64) float64 {
	sameLength(x, y)
	var sum float64
	for i, v := range x {
		sum += (v - y[i]) * (v - y[i])
	}
	return sum
}

// Exp sets dst[i] to exp(scale*x[i]). dst may be x.
func Exp(dst []float64, scale float64, x []float64) {
	sameLength(dst, x)
	for i, v := range x {
		dst[i] = math.Exp(scale * v)
	}
}

// Correlate sets dst[i] to Dot(taps, x[i:i+len(taps)]), for the
// len(x)-len(taps)+1 places where the taps fit. dst must not overlap x.
func Correlate(dst, x, taps []float64) {
	sameLength(dst, x[len(taps)-1:])
	for i := range dst {
		dst[i] = Dot(taps, x[i:i+len(taps)])
	}
}

func sameLength(x, y []float64) {
	if len(x) != len(y) {
		panic("vec: lengths differ")
	}
}
