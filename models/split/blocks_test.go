package split

import (
	"reflect"
	"testing"
)

func TestBlocksHoldOutRunsOfWholeBatchesAndSpecimens(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name            string
		groups, batches []int
		k               int
		want            [][]int
	}{
		{"a fold for each batch", Indices(5), []int{7, 3, 3, 3, 9}, 5, [][]int{{1, 2, 3}, {0}, {4}}},
		{"neighbours share a fold", Indices(6), []int{5, 4, 3, 2, 1, 0}, 3, [][]int{{4, 5}, {2, 3}, {0, 1}}},
		{"a specimen in two batches", []int{0, 0, 1, 2}, []int{1, 0, 0, 1}, 5, [][]int{{0, 1, 2}, {3}}},
	} {
		var got [][]int
		for _, fold := range Blocks(c.groups, c.batches, c.k) {
			got = append(got, fold.Test)
		}
		if !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s: the folds test %v, want %v", c.name, got, c.want)
		}
	}
}
