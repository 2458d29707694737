package train

import (
	"gonum.org/v1/gonum/floats"

	"spectrad/models/split"
)

// shrinkages are those tried by the guard and the blend, strongest first: half decades from 1 to 10⁻⁸.
func shrinkages() []float64 { return floats.LogSpan(make([]float64, 17), 1, 1e-8) }

const (
	// tuningRows is about how many rows the guard and the blend choose their settings on. The fit that follows uses all.
	tuningRows = 1000
	// tuningBlocks is the number of folds when settings are scored in closed form.
	tuningBlocks = 20
)

// tuningSet returns the rows that settings are chosen on, and the blocks to
// hold out, as places among those rows. There are no blocks if nothing can be held out.
func (f *fitting) tuningSet(d *data) (rows []int, blocks [][]int) {
	rows = split.Subsample(d.group, d.class, max(tuningRows, 4*d.classes), f.seed)
	classes := split.Pick(d.class, rows)
	// In a fold of a very small table, too few classes have a specimen to spare. Single rows are the next best thing.
	for _, groups := range [][]int{split.Pick(d.group, rows), rows} {
		if spare := sparePlaces(groups, classes); spare != nil {
			for _, fold := range split.KFold(split.Pick(groups, spare), split.Pick(classes, spare), tuningBlocks, f.seed) {
				blocks = append(blocks, split.Pick(spare, fold.Test))
			}
			break
		}
	}
	return rows, blocks
}

// sparePlaces lists the rows whose class has another group, or none if under two classes, or under half, have.
// classes is nil for a number.
func sparePlaces(groups, classes []int) (places []int) {
	needed := 2
	if classes == nil {
		classes, needed = make([]int, len(groups)), 1
	}
	first, several := map[int]int{}, map[int]bool{}
	for i, class := range classes {
		if other, seen := first[class]; seen && other != groups[i] {
			several[class] = true
		}
		first[class] = groups[i]
	}
	if len(several) < max(needed, len(first)/2) {
		return nil
	}
	for i, class := range classes {
		if several[class] {
			places = append(places, i)
		}
	}
	return places
}
