package compare

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"spectrad/internal/record"
	"spectrad/internal/spectrum"
	"spectrad/internal/train/dataset"
	"spectrad/pipeline"
)

// row is one of the table's that has a truth, and that both models can judge.
type row struct {
	source          *spectrum.Row
	label, specimen string
	value           float64
	// values are the row as the first model takes it.
	values  []float64
	answers [2]record.Answer
	// fitted is set if either model was fitted to the row, and named if to a specimen of its name.
	fitted, named bool
	group         int
}

// heldOut scores the specimens that neither model has seen.
func (c *Comparison) heldOut(ctx context.Context, models [2]*pipeline.Model, table *spectrum.Table, opts Options) ([]specimen, error) {
	truth, err := dataset.FindColumn(table, cmp.Or(opts.Column, models[0].Target))
	if err != nil {
		return nil, err
	}
	names, err := dataset.FindGroup(table, opts.Group)
	if err != nil {
		return nil, err
	}
	if trainedWith, found := table.Column(models[0].Training.Group); found && opts.Group == "" {
		names = trainedWith
	}
	rows, err := judge(ctx, models, table, truth, names)
	if err != nil {
		return nil, err
	}
	if len(rows) == 0 {
		return nil, fmt.Errorf("no row has a %s and a scan that both models can judge", truth.Name)
	}
	if left := len(table.Rows) - len(rows); left > 0 {
		c.Caveats = append(c.Caveats, fmt.Sprintf("Rows left out for having no %s, or being a bad scan to either model: %d.", truth.Name, left))
	}
	if err := group(rows, models[0], names.Name); err != nil {
		return nil, err
	}
	fresh := c.withoutTrained(rows)
	if len(fresh) == 0 {
		return nil, errors.New("one model or the other was trained on every specimen here, which would flatter it; " +
			"compare them on specimens that neither has seen")
	}
	c.Rows = len(fresh)
	c.Trained = len(rows) - len(fresh)
	return scoreSpecimens(fresh, models), nil
}

func judge(ctx context.Context, models [2]*pipeline.Model, table *spectrum.Table, truth, names spectrum.Column) ([]row, error) {
	rows := make([]row, len(table.Rows))
	for i := range rows {
		rows[i].source = &table.Rows[i]
		rows[i].value = truth.Numbers[i]
		if len(models[0].Classes) > 0 {
			rows[i].label = truth.Text[i]
		}
		if names.Text != nil {
			rows[i].specimen = names.Text[i]
		}
	}
	for side, model := range slices.Backward(models[:]) {
		sampleAt, err := model.Samples(table)
		if err != nil {
			return nil, err
		}
		hasRow := fittedTo(model)
		hasSpecimen := model.Training.Seen.HasSpecimen()
		for i := range rows {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			r := &rows[i]
			r.answers[side] = model.Judge(sampleAt(i))
			r.values, _ = model.Row(sampleAt(i)) // if it fails, the answer is a bad scan
			r.fitted = r.fitted || hasRow(r.values)
			r.named = r.named || hasSpecimen(r.specimen) || hasSpecimen(dataset.SpecimenKey(r.label, r.specimen))
		}
	}
	return slices.DeleteFunc(rows, func(r row) bool {
		lacksTruth := r.label == "" && (len(models[0].Classes) > 0 || math.IsNaN(r.value))
		return lacksTruth || r.answers[0].Status == record.BadScan || r.answers[1].Status == record.BadScan
	}), nil
}

// fittedTo returns the test of whether a row had a part in making a model.
func fittedTo(model *pipeline.Model) func(values []float64) bool {
	var tests []func([]float64) bool
	records := []pipeline.Seen{model.Training.Seen}
	if model.Transferred != nil {
		records = append(records, model.Transferred.Seen)
	}
	if model.Adjusted != nil {
		records = append(records, model.Adjusted.Seen)
	}
	for _, seen := range records {
		tests = append(tests, seen.HasRow())
	}
	return func(values []float64) bool {
		return slices.ContainsFunc(tests, func(has func([]float64) bool) bool { return has(values) })
	}
}

// group numbers the rows' specimens as training does.
func group(rows []row, model *pipeline.Model, column string) error {
	d := &dataset.Set{
		X: mat.NewDense(len(rows), len(rows[0].values), nil), Axis: model.Axis, Quantity: model.Quantity, FeaturesOnly: model.Axis.Len() == 0,
	}
	names := dataset.SpecimenNames{Column: column}
	for i, r := range rows {
		d.X.SetRow(i, r.values)
		d.Source = append(d.Source, r.source)
		names.Names = append(names.Names, r.specimen)
		names.Labels = append(names.Labels, r.label)
	}
	if _, err := d.GroupSpecimens(names); err != nil {
		return err
	}
	for i := range rows {
		rows[i].group = d.Group[i]
	}
	return nil
}

// withoutTrained leaves out every specimen that either model has seen a row of, or knows by name.
// If it knows them all by name only, the two tables may just be numbered alike.
func (c *Comparison) withoutTrained(rows []row) []row {
	fitted := map[int]bool{}
	for _, r := range rows {
		fitted[r.group] = fitted[r.group] || r.fitted
	}
	unseen := slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return fitted[r.group] })
	unnamed := slices.DeleteFunc(slices.Clone(unseen), func(r row) bool { return r.named })
	if len(unnamed) > 0 || len(unseen) < len(rows) {
		return unnamed
	}
	c.Caveats = append(c.Caveats,
		"Every specimen is named like one that either model was trained on. If they are the same specimens, this is no fair test.")
	return unseen
}

func scoreSpecimens(rows []row, models [2]*pipeline.Model) (specimens []specimen) {
	type key struct {
		group int
		label string
	}
	places := map[key]int{}
	for _, r := range rows {
		k := key{group: r.group, label: spectrum.Fold(r.label)}
		if _, found := places[k]; !found {
			places[k] = len(specimens)
			specimens = append(specimens, specimen{label: r.label})
		}
		s := &specimens[places[k]]
		s.rows++
		for side, model := range models {
			s.scores[side].add(model, r.answers[side], r.label, r.value)
		}
	}
	return specimens
}
