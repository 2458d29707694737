package split

import (
	"maps"
	"slices"
)

// Blocks is block cross-validation (Roberts et al. 2017) in up to k folds. Each holds out a run of neighbouring batches, with about
// as many specimens as the others. batches numbers each row's batch, in order. A specimen goes with the first of its batches.
func Blocks(groups, batches []int, k int) []Fold {
	specimens := bySpecimen(groups)
	batchOf := make([]int, len(specimens))
	sizes := map[int]int{}
	for s, rows := range specimens {
		batchOf[s] = slices.Min(Pick(batches, rows))
		sizes[batchOf[s]]++
	}
	foldOf := map[int]int{}
	before := 0
	for i, batch := range slices.Sorted(maps.Keys(sizes)) {
		foldOf[batch] = i
		if len(sizes) > k {
			foldOf[batch] = k * (2*before + sizes[batch]) / (2 * len(specimens)) // where the batch's middle falls
		}
		before += sizes[batch]
	}
	var folds []Fold
	for _, f := range slices.Compact(slices.Sorted(maps.Values(foldOf))) {
		folds = append(folds, divide(specimens, func(s int) bool { return foldOf[batchOf[s]] == f }))
	}
	return folds
}
