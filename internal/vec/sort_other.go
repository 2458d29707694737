//go:build !amd64

package vec

// order needs no kernel on arm64, where min and max are single instructions.
func order(low, high []float64) { orderEach(low, high) }
