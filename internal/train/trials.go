package train

import (
	"cmp"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"spectrad/internal/vec"
	"spectrad/models/split"
)

const (
	searchFolds = 5
	// keptValues bounds the transformed rows that a search keeps for reuse, over all its folds.
	keptValues = 16 << 20
)

// outputs is the number of values that a learner gives for a row.
func (d *data) outputs() int {
	if d.class == nil {
		return 1
	}
	return d.classes
}

func (d *data) mistakes(scores *mat.Dense, rows []int) (count int) {
	for _, row := range rows {
		if floats.MaxIdx(scores.RawRowView(row)) != d.class[row] {
			count++
		}
	}
	return count
}

func (d *data) meanSquaredError(estimates *mat.Dense, rows []int) (mean float64) {
	for _, row := range rows {
		miss := estimates.At(row, 0) - d.value[row]
		mean += miss * miss / float64(len(rows))
	}
	return mean
}

// sample returns about limit of the rows, if there are more, and says who uses them.
func (f *fitting) sample(who string, d *data, limit int) *data {
	if d.rows() <= limit {
		return d
	}
	part := d.subset(split.Subsample(d.group, d.class, limit, f.seed))
	f.note("%s used a sample of %d of the %d rows; the final fit used them all", who, part.rows(), d.rows())
	return part
}

// innerFolds divides d by specimen into the number of folds asked for, or by default into 5 or as many as there can be.
// A row whose class has no other specimen is not tested. It returns nil if that leaves nothing to test.
func (f *fitting) innerFolds(who string, d *data, asked int) ([]split.Fold, error) {
	switch specimens := d.specimens(); {
	case asked == 1:
		return nil, fmt.Errorf("%s needs 2 folds or more", who)
	case asked > specimens:
		return nil, fmt.Errorf("%s asks for %d folds of %d specimens; ask for fewer, or leave `folds` out", who, asked, specimens)
	case asked == 0 && specimens < searchFolds:
		f.note("%s used %d folds instead of %d, one for each specimen", who, specimens, searchFolds)
	}
	var folds []split.Fold
	for _, fold := range split.KFold(d.group, d.class, cmp.Or(asked, searchFolds), f.seed) {
		if d.class != nil {
			seen := make([]bool, d.classes)
			for _, row := range fold.Train {
				seen[d.class[row]] = true
			}
			fold.Test = slices.DeleteFunc(fold.Test, func(row int) bool { return !seen[d.class[row]] })
		}
		if len(fold.Train) >= 2 && len(fold.Test) > 0 {
			folds = append(folds, fold)
		}
	}
	return folds, nil
}

// trials cross-validates candidates that are the same series of steps with different settings. Candidates that agree on
// their first steps share the fit of those, within a call of run and between calls.
type trials struct {
	*fitting
	data       *data
	folds      []split.Fold
	tested     []int
	dimensions []dimension // the settings in which candidates differ
	memos      []memo      // one for each fold
}

// sides are a fold's rows as some steps left them.
type sides struct {
	train, test *data
	err         error
}

type memo struct {
	sides map[string]sides
	room  int
}

func (f *fitting) newTrials(d *data, folds []split.Fold, dimensions []dimension) *trials {
	t := &trials{fitting: f, data: d, folds: folds, dimensions: dimensions}
	for _, fold := range folds {
		t.tested = append(t.tested, fold.Test...)
		t.memos = append(t.memos, memo{map[string]sides{}, keptValues / len(folds)})
	}
	return t
}

// run returns, for each candidate, its outputs for each tested row, or why it could not be fitted.
func (t *trials) run(candidates [][]step) (outputs []*mat.Dense, errs []error) {
	learners := make([]step, len(candidates))
	for i, steps := range candidates {
		learners[i] = steps[len(steps)-1]
	}
	if len(candidates[0]) == 1 {
		return t.crossValidate(learners, t.data, t.folds)
	}
	outputs, errs = make([]*mat.Dense, len(candidates)), make([]error, len(candidates))
	for i := range outputs {
		outputs[i] = mat.NewDense(t.data.rows(), t.data.outputs(), nil)
	}
	for _, alike := range t.byPreparation(candidates) {
		failures := make([][]error, len(t.folds))
		vec.For(len(t.folds), func(fold int) {
			steps := candidates[alike[0]]
			failures[fold] = t.runFold(fold, steps[:len(steps)-1], split.Pick(learners, alike), split.Pick(outputs, alike))
		})
		for _, failed := range failures {
			for i, err := range failed {
				errs[alike[i]] = cmp.Or(errs[alike[i]], err)
			}
		}
	}
	return outputs, errs
}

// key names the open settings of a candidate's first steps.
func (t *trials) key(steps []step) string {
	key := []any{len(steps)}
	for _, dim := range t.dimensions {
		if dim.step < len(steps) {
			key = append(key, steps[dim.step].fixed[dim.name])
		}
	}
	return fmt.Sprintln(key...)
}

// byPreparation groups the candidates that differ only in their learner's settings.
func (t *trials) byPreparation(candidates [][]step) (groups [][]int) {
	place := map[string]int{}
	for i, steps := range candidates {
		key := t.key(steps[:len(steps)-1])
		if _, known := place[key]; !known {
			place[key], groups = len(groups), append(groups, nil)
		}
		groups[place[key]] = append(groups[place[key]], i)
	}
	return groups
}

func (t *trials) runFold(fold int, preparation, learners []step, outputs []*mat.Dense) []error {
	s := t.prepare(fold, preparation)
	if s.err != nil {
		return slices.Repeat([]error{s.err}, len(learners))
	}
	both, division := s.stacked()
	results, errs := t.crossValidate(learners, both, []split.Fold{division})
	for i, result := range results {
		for j := 0; errs[i] == nil && j < len(division.Test); j++ {
			outputs[i].SetRow(t.folds[fold].Test[j], result.RawRowView(division.Test[j]))
		}
	}
	return errs
}

// prepare fits steps to a fold's training rows, and passes both sides through them.
func (t *trials) prepare(fold int, steps []step) sides {
	m, key := &t.memos[fold], t.key(steps)
	if s, known := m.sides[key]; known {
		return s
	}
	var s sides
	last := len(steps) - 1
	switch widest, narrower := t.widest(steps); {
	case last < 0:
		return sides{train: t.data.subset(t.folds[fold].Train), test: t.data.subset(t.folds[fold].Test)}
	case narrower:
		return t.prepare(fold, widest).leading(steps[last].fixed.whole("components"))
	default:
		s = t.prepare(fold, steps[:last]).through(t.trial(), steps[last])
	}
	size := 0
	if s.err == nil {
		size = (s.train.rows() + s.test.rows()) * s.train.width()
	}
	if size <= m.room {
		m.sides[key], m.room = s, m.room-size
	}
	return s
}

// widest returns steps that end in a PCA with the most components searched, if they end in one with fewer. Its leading
// scores are those of the smaller PCA, so one fit serves every count.
func (t *trials) widest(steps []step) (widest []step, narrower bool) {
	last := len(steps) - 1
	for _, dim := range t.dimensions {
		if dim.step == last && steps[last].name == "pca" && dim.name == "components" {
			most := slices.MaxFunc(dim.values, func(a, b any) int { return cmp.Compare(a.(float64), b.(float64)) })
			return append(steps[:last:last], steps[last].with(dim.name, most)), steps[last].fixed[dim.name] != most
		}
	}
	return nil, false
}

func (s sides) through(f *fitting, next step) sides {
	if s.err != nil {
		return s
	}
	links, train, err := f.fitSteps([]step{next}, s.train)
	if err != nil {
		return sides{err: err}
	}
	test, err := s.test.through(links)
	return sides{train, test, err}
}

func (s sides) leading(columns int) sides {
	if s.err != nil {
		return s
	}
	cut := func(d *data) *data {
		part := *d
		part.x = mat.DenseCopyOf(d.x.Slice(0, d.rows(), 0, min(columns, d.width())))
		return &part
	}
	return sides{train: cut(s.train), test: cut(s.test)}
}

// stacked returns the training rows with the test rows after them.
func (s sides) stacked() (*data, split.Fold) {
	d := *s.train
	d.x = new(mat.Dense)
	d.x.Stack(s.train.x, s.test.x)
	d.class, d.value = slices.Concat(d.class, s.test.class), slices.Concat(d.value, s.test.value)
	d.group, d.source = slices.Concat(d.group, s.test.group), slices.Concat(d.source, s.test.source)
	rows := make([]int, d.rows())
	for i := range rows {
		rows[i] = i
	}
	return &d, split.Fold{Train: rows[:s.train.rows()], Test: rows[s.train.rows():]}
}

// crossValidate tries one learner with several settings: all at once if it has a sweep, and else each on its own.
func (t *trials) crossValidate(learners []step, d *data, folds []split.Fold) (outputs []*mat.Dense, errs []error) {
	outputs, errs = make([]*mat.Dense, len(learners)), make([]error, len(learners))
	if sweep := sweeps()[learners[0].name]; sweep != nil {
		settings := make([]params, len(learners))
		for i, s := range learners {
			settings[i] = s.fixed
		}
		outputs, err := sweep(t.ctx, d, folds, settings)
		return outputs, slices.Repeat([]error{err}, len(learners))
	}
	vec.For(len(learners), func(i int) {
		outputs[i] = mat.NewDense(d.rows(), d.outputs(), nil)
		for _, fold := range folds {
			s := sides{train: d.subset(fold.Train), test: d.subset(fold.Test)}.through(t.trial(), learners[i])
			if errs[i] = s.err; s.err != nil {
				return
			}
			for j, row := range fold.Test {
				outputs[i].SetRow(row, s.test.x.RawRowView(j))
			}
		}
	})
	return outputs, errs
}
