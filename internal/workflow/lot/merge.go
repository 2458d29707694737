package lot

import (
	"maps"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// All that a tally holds is sums. Each merge here adds another's so many times, and −1 times takes them out again.

// mergeGoods adds what is known of a tray whatever its white.
func (t *tally) mergeGoods(r *tray, times int) {
	t.Frames += times
	t.LeftOut.Border += times * r.Border
	t.LeftOut.BadKernels += times * r.BadKernels
	for feature, s := range r.Sizes {
		if t.Sizes[feature] == nil {
			t.Sizes[feature] = &sizes{Bins: map[int]int{}}
		}
		t.Sizes[feature].merge(s.moments, times)
		mergeCounts(t.Sizes[feature].Bins, s.Bins, times)
		if t.Sizes[feature].N == 0 {
			delete(t.Sizes, feature)
		}
	}
}

func (t *tally) mergeAnswers(r *tray, times int) {
	t.Parts[r.Part].merge(r.Answers, times)
	t.mergeValues(r.Values, times)
}

func (a *answers) merge(other answers, times int) {
	a.Kernels += times * other.Kernels
	a.Ambiguous += times * other.Ambiguous
	a.Unknown += times * other.Unknown
	mergeCounts(a.Named, other.Named, times)
	a.Own.merge(other.Own, times)
	a.Other.merge(other.Other, times)
	a.Screened.merge(other.Screened, times)
}

func (a *answers) clone() answers {
	kept := *a
	kept.Named = maps.Clone(a.Named)
	kept.Screened.Sum = slices.Clone(a.Screened.Sum)
	return kept
}

func (s *screened) merge(other screened, times int) {
	s.Flags.merge(other.Flags, times)
	s.Rivals.merge(other.Rivals, times)
	if s.Flags.X == s.Flags.N {
		s.Sum = nil
		return
	}
	if other.Sum == nil {
		return
	}
	if s.Sum == nil {
		s.Sum = make([]float64, len(other.Sum))
	}
	floats.AddScaled(s.Sum, float64(times), other.Sum)
}

func (v *values) mergeValues(other values, times int) {
	v.Values.merge(other.Values, times)
	v.ValueClusters.merge(other.ValueClusters, times)
	v.Below = max(v.Below+float64(times)*other.Below, 0)
	v.Above = max(v.Above+float64(times)*other.Above, 0)
	v.Each = mergedEach(v.Each, other.Each, times)
}

func (s *clusterSums) merge(other clusterSums, times int) {
	weight := float64(times)
	s.Frames += weight * other.Frames
	s.X += weight * other.X
	s.N += weight * other.N
	s.XX += weight * other.XX
	s.XN += weight * other.XN
	s.NN += weight * other.NN
}

// merge is the pairwise update of Chan, Golub and LeVeque (1983), The American Statistician 37(3).
func (m *moments) merge(other moments, times int) {
	added := times * other.N
	n := m.N + added
	if n == 0 {
		*m = moments{}
		return
	}
	step := other.Mean - m.Mean
	weight := float64(added) / float64(n)
	m.Squares = max(m.Squares+float64(times)*other.Squares+step*step*float64(m.N)*weight, 0)
	m.Mean += step * weight
	m.N = n
}

func mergeCounts[Key comparable](counts, other map[Key]int, times int) {
	for key, count := range other {
		counts[key] += times * count
		if counts[key] == 0 {
			delete(counts, key)
		}
	}
}
