package vec

import "math/bits"

// SortColumns puts each column of a, which holds rows of the given width, in
// rising order. It must hold no NaN.
//
// This is Batcher's merge exchange (Knuth, volume 3, algorithm 5.2.2M). Which
// rows it compares does not depend on their values, so all columns go at once.
func SortColumns(a []float64, width int) {
	rows := len(a) / width
	if rows < 2 {
		return
	}
	top := 1 << (bits.Len(uint(rows-1)) - 1)
	for p := top; p > 0; p /= 2 {
		for q, r, d := top, 0, p; d > 0; q, r, d = q/2, p, q-p {
			for i := range rows - d {
				if i&p == r {
					order(a[i*width:][:width], a[(i+d)*width:][:width])
				}
			}
		}
	}
}

// orderEach leaves the lesser of each pair in low, and the greater in high.
func orderEach(low, high []float64) {
	for i, v := range low {
		low[i], high[i] = min(v, high[i]), max(v, high[i])
	}
}
