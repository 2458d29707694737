package vec

// RatioOfCounts is Ratio for a camera's counts, eight at a time where the processor can.
func RatioOfCounts(dst []float32, x, low, high []uint16, least, limit float32) {
	if n := len(dst); accelerated && n >= 8 {
		ratioKernel(&dst[0], &x[:n][0], &low[:n][0], &high[:n][0], n, least, limit)
	} else {
		Ratio(dst, x, low, high, least, limit)
	}
}

// ratioKernel takes any n from 8 up: its last eight values overlap those before.
//
//go:noescape
func ratioKernel(dst *float32, x, low, high *uint16, n int, least, limit float32)
