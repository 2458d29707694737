package vec

func order(low, high []float64) {
	n := vectorPart(len(low))
	if n > 0 {
		orderKernel(&low[0], &high[:n][0], n)
	}
	orderEach(low[n:], high[n:])
}

//go:noescape
func orderKernel(low, high *float64, n int)
