package library

import (
	"math"
	"math/rand/v2"
	"slices"

	"spectrad/internal/spectrum"
	"spectrad/internal/train/dataset"
	"spectrad/internal/train/robust"
	"spectrad/internal/vec"
)

// copyTolerance is the root mean square difference, in standard deviations of each column, within which samples of two specimens
// are one measurement. It covers a file that was saved with fewer digits. Repeats of one specimen can be as close, and must be equal.
const copyTolerance = 2e-3

// Duplicate is a sample that repeats an earlier one's measurement.
type Duplicate struct {
	Sample
	Of Sample `json:"of"`
}

// Conflict is a specimen that has several labels.
type Conflict struct {
	Specimen string   `json:"specimen"`
	Labels   []string `json:"labels"`
}

// findCopies gives, for each row, the earliest row that it is a copy of, or itself.
func findCopies(d *dataset.Set, specimens []string) ([]int, error) {
	_, scaled, err := dataset.Smoothing(0).Filter(d)
	if err != nil {
		return nil, err
	}
	// Rows within some distance of each other are within it along any direction, so only neighbours along one are compared.
	direction := make([]float64, d.Width())
	random := rand.New(rand.NewPCG(0, 0))
	for j := range direction {
		direction[j] = random.NormFloat64()
	}
	vec.Rescale(direction, direction, 0, 1/math.Sqrt(vec.Dot(direction, direction)))
	places := make([]float64, d.Rows())
	originals := make([]int, d.Rows())
	for i := range places {
		places[i] = vec.Dot(direction, scaled.X.RawRowView(i))
		originals[i] = i
	}
	reach := copyTolerance * math.Sqrt(float64(d.Width()))
	order := robust.Argsort(places)
	for at, i := range order {
		for _, j := range order[at+1:] {
			if places[j]-places[i] > reach || originals[i] != i {
				break
			}
			squared := vec.SquaredDistance(scaled.X.RawRowView(i), scaled.X.RawRowView(j))
			if squared == 0 || (squared <= reach*reach && specimens[i] != specimens[j]) {
				originals[max(i, j)] = min(originals[max(i, j)], i, j)
			}
		}
	}
	return originals, nil
}

// findConflicts lists none if most names are shared, since the specimens of each class are then numbered from 1.
func findConflicts(d *dataset.Set, names Names) []Conflict {
	var all []Conflict
	places := map[string]int{}
	for i, name := range names.Specimens {
		key := spectrum.Fold(name)
		if _, found := places[key]; !found {
			places[key] = len(all)
			all = append(all, Conflict{Specimen: name})
		}
		c := &all[places[key]]
		if label := names.Labels[d.Class[i]]; !slices.Contains(c.Labels, label) {
			c.Labels = append(c.Labels, label)
		}
	}
	conflicts := slices.DeleteFunc(all, func(c Conflict) bool { return len(c.Labels) < 2 })
	if 2*len(conflicts) > len(places) {
		return []Conflict{}
	}
	return conflicts
}
