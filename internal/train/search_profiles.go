package train

import (
	"cmp"
	"math"
	"slices"

	"spectrad/pipeline"
)

// trial is a point of a search with its loss.
type trial struct {
	point []float64
	loss  float64
}

// profiles gives the loss against each open setting, with the others as chosen. A grid has tried every value there,
// and another search only some.
func (t *tuner) profiles(chosen []float64) (profiles []pipeline.Profile) {
	for i, dim := range t.dimensions {
		line := slices.DeleteFunc(slices.Clone(t.trials), func(tried trial) bool {
			onLine := slices.Equal(tried.point[:i], chosen[:i]) && slices.Equal(tried.point[i+1:], chosen[i+1:])
			return !onLine || math.IsNaN(tried.loss) || math.IsInf(tried.loss, 0)
		})
		if len(line) < 2 {
			continue
		}
		slices.SortFunc(line, func(a, b trial) int { return cmp.Compare(a.point[i], b.point[i]) })
		profile := pipeline.Profile{Step: t.steps[dim.step].name, Setting: dim.name}
		for j, tried := range line {
			if tried.point[i] == chosen[i] {
				profile.Chosen = j
			}
			profile.Values = append(profile.Values, dim.values[int(tried.point[i])])
			profile.Loss = append(profile.Loss, t.shown(tried.loss))
		}
		profiles = append(profiles, profile)
	}
	return profiles
}

// shown is a loss in the measure that people are told: a count of errors becomes a percentage.
func (t *tuner) shown(loss float64) float64 {
	if t.countsErrors() {
		return 100 * math.Floor(loss) / float64(len(t.validator.tested))
	}
	return loss
}
