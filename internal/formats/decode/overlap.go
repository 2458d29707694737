package decode

// WithoutOverlaps returns the channels to keep where an axis turns back, as it does between
// two detectors. The later detector has the overlap, as in Spectra Vista's own correction.
// A turn that would take half of the channels so far is no overlap, and is left to be refused.
func WithoutOverlaps(x []float64) []int {
	kept := make([]int, 0, len(x))
	for i, v := range x {
		rising := x[0] < x[len(x)-1]
		n := len(kept)
		for n > 0 && (x[kept[n-1]] == v || x[kept[n-1]] > v == rising) {
			n--
		}
		if n < len(kept) && 2*n <= len(kept) {
			return everyChannel(len(x))
		}
		kept = append(kept[:n], i)
	}
	return kept
}

func everyChannel(n int) []int {
	all := make([]int, n)
	for i := range all {
		all[i] = i
	}
	return all
}

// Pick returns the items at the given places.
func Pick[T any](items []T, places []int) []T {
	picked := make([]T, len(places))
	for i, at := range places {
		picked[i] = items[at]
	}
	return picked
}
