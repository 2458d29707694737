package spectrum

import (
	"fmt"
	"math"
	"sort"
)

// snap is the share of a channel spacing within which two positions are one.
// It absorbs headers that were rounded when a table was saved.
const snap = 0.01

// Resampler carries values from one axis to another by linear interpolation.
// It never extrapolates. It is safe for concurrent use.
type Resampler struct {
	below  []int     // for each target channel, the source channel at or before it
	weight []float64 // the share of source channel below+1
	// unbroken is set if the target is a run of the source's own channels.
	unbroken bool
}

// NewResampler prepares the interpolation, converting the unit if both axes
// state one. It fails if from does not cover to. Both axes must be valid.
func NewResampler(from, to Axis) (*Resampler, error) {
	source := from
	if from.Unit != "" && to.Unit != "" {
		var err error
		if source, err = from.In(to.Unit); err != nil {
			return nil, err
		}
	}
	r := &Resampler{below: make([]int, to.Len()), weight: make([]float64, to.Len()), unbroken: to.Len() > 0}
	for i, x := range to.X {
		below, weight, ok := source.locate(x)
		if !ok {
			return nil, fmt.Errorf("%s does not cover %s", from, to)
		}
		r.below[i], r.weight[i] = below, weight
		r.unbroken = r.unbroken && weight == 0 && below == r.below[0]+i
	}
	return r, nil
}

// locate finds x as a channel and a share of the way to the next.
func (a Axis) locate(x float64) (below int, weight float64, inside bool) {
	n := len(a.X)
	if n < 2 {
		return 0, 0, n == 1 && a.X[0] == x
	}
	rising := a.Rising()
	after := sort.Search(n, func(i int) bool { return a.X[i] > x == rising })
	below = min(max(after-1, 0), n-2)
	weight = (x - a.X[below]) / (a.X[below+1] - a.X[below])
	switch {
	case math.Abs(weight) <= snap:
		return below, 0, true
	case math.Abs(weight-1) <= snap:
		return below + 1, 0, true
	}
	return below, weight, weight > 0 && weight < 1
}

// Apply writes y, given on the source axis, to dst on the target axis.
// A NaN spoils only the channels that draw on it.
func (r *Resampler) Apply(dst, y []float64) {
	if r.unbroken {
		copy(dst, y[r.below[0]:][:len(r.below)])
		return
	}
	for i, below := range r.below {
		dst[i] = y[below]
		if w := r.weight[i]; w != 0 {
			dst[i] += float64(w * (y[below+1] - y[below]))
		}
	}
}
