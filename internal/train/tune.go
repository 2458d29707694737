package train

import (
	"maps"
	"math"
	"slices"

	"spectrad/models/split"
	"spectrad/pipeline"
)

// searcher is something that a recipe's [search] can use.
type searcher struct {
	about  string
	params []param
}

func searchers() map[string]searcher {
	return map[string]searcher{"grid": {about: "Tries every combination"}}
}

// fitCourse fits a series of steps to d, settling its open settings by a
// cross-validation within d. The steps ahead of the first open setting are
// fitted once, on all of d.
func (f *fitting) fitCourse(c course, d *data) (pipeline.Chain, error) {
	first := slices.IndexFunc(c.steps, func(s step) bool { return s.open != nil })
	if first < 0 {
		first = len(c.steps)
	}
	chain, d, err := f.fitSteps(c.steps[:first], d)
	if err != nil || first == len(c.steps) {
		return chain, err
	}
	points := grid(c.steps[first:])
	best, lowest := points[0], math.Inf(1)
	for i, point := range points {
		f.progress("searching", float64(i)/float64(len(points)))
		if loss := f.trial().loss(point, d); loss < lowest {
			best, lowest = point, loss
		}
	}
	for i, s := range c.steps[first:] {
		for _, open := range s.open {
			f.chose("%s %s = %.4v", s.name, open.name, best[i].fixed[open.name])
		}
	}
	rest, _, err := f.fitSteps(best, d)
	return append(chain, rest...), err
}

// grid returns the steps once for each combination of their open settings.
func grid(steps []step) [][]step {
	for i, s := range steps {
		if len(s.open) == 0 {
			continue
		}
		var points [][]step
		for _, v := range s.open[0].grid() {
			point := slices.Clone(steps)
			point[i].fixed, point[i].open = maps.Clone(s.fixed), s.open[1:]
			point[i].fixed[s.open[0].name] = v
			points = append(points, grid(point)...)
		}
		return points
	}
	return [][]step{steps}
}

func (c choice) grid() []any {
	const levels = 10
	list := slices.Clone(c.values)
	for i := 0.0; i < levels && c.values == nil; i++ {
		v := c.from + (c.to-c.from)*i/(levels-1)
		if c.log {
			v = c.from * math.Pow(c.to/c.from, i/(levels-1))
		}
		if c.whole {
			v = math.Round(v)
		}
		list = append(list, v)
	}
	return slices.Compact(list)
}

// loss is the cross-validated squared error or log loss of steps, and infinite if they cannot be fitted.
func (f *fitting) loss(steps []step, d *data) float64 {
	var held []heldOut
	for _, fold := range split.KFold(d.group, d.class, 5, f.seed) {
		if len(fold.Train) < 2 {
			continue
		}
		chain, _, err := f.fitSteps(steps, d.subset(fold.Train))
		if err != nil {
			return math.Inf(1)
		}
		scores, err := d.subset(fold.Test).through(chain)
		if err != nil {
			return math.Inf(1)
		}
		for i := range scores.rows() {
			held = append(held, scores.heldOut(i, pipeline.Evidence{Scores: scores.x.RawRowView(i)}))
		}
	}
	if d.class != nil {
		_, loss := fitSharpness(held)
		return loss
	}
	var squares float64
	for _, h := range held {
		squares += math.Pow(h.Scores[0]-h.value, 2)
	}
	return squares
}
