//go:build !amd64

package vec

// RatioOfCounts is Ratio for a camera's counts.
func RatioOfCounts(dst []float32, x, low, high []uint16, least, limit float32) {
	Ratio(dst, x, low, high, least, limit)
}
