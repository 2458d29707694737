package vec

import "math"

// LogAbove sets dst[i] to log(max(x[i], 0) + floor), for a finite x and a positive floor.
func LogAbove(dst, x []float64, floor float64) {
	sameLength(dst, x)
	for i := logVectorPart(dst, x, floor); i < len(x); i++ {
		dst[i] = math.Log(max(x[i], 0) + floor)
	}
}
