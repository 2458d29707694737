package train

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"gonum.org/v1/gonum/floats"

	"spectrad/internal/spectrum"
	"spectrad/internal/train/dataset"
	"spectrad/internal/train/library"
	"spectrad/models/parallel"
	"spectrad/pipeline"
)

// Train makes a model, with an output for the label and for each value. All that a report needs is in each output's Training and
// Validation. An output is the same as if it were trained alone. The same table and options give the same model on any number of cores.
func Train(ctx context.Context, table *spectrum.Table, opts Options) (*pipeline.Model, error) {
	model, _, err := WithListings(ctx, table, opts)
	return model, err
}

// WithListings is Train that also says, for each output, what became of every row.
func WithListings(ctx context.Context, table *spectrum.Table, opts Options) (*pipeline.Model, []*Listing, error) {
	division, err := opts.divide(table)
	if err != nil {
		return nil, nil, err
	}
	outputs, err := opts.perOutput(division.train)
	if err != nil {
		return nil, nil, err
	}
	listings := make([]*Listing, len(outputs))
	for i := range outputs {
		listings[i] = new(Listing)
		outputs[i].listing = listings[i]
		outputs[i].division = division
	}
	model, err := opts.trainOutputs(ctx, division.train, outputs, library.Digest(table))
	if err != nil || division.test == nil {
		return model, listings, err
	}
	model, err = division.testOn(ctx, model, outputs)
	return model, listings, err
}

// trainOutputs takes the digest of the whole table, of which the one to train on may be a part.
func (opts *Options) trainOutputs(ctx context.Context, table *spectrum.Table, outputs []Options, digest string) (*pipeline.Model, error) {
	units, err := opts.unitsOf(outputs)
	if err != nil {
		return nil, err
	}
	outputs[0].recordsLibrary = true
	var specs []pipeline.Spec
	atOnce := max(1, maxTogether/max(1, len(table.Rows)*(table.Axis.Len()+len(table.Columns))))
	for first := 0; first < len(outputs); first += atOnce {
		more, err := trainTogether(ctx, table, outputs, first, min(atOnce, len(outputs)-first))
		if err != nil {
			return nil, err
		}
		specs = append(specs, more...)
	}
	for i := range specs {
		specs[i].ValueUnit = units[i]
		specs[i].Training.Software = opts.Software
	}
	specs[0].Library.Digest = digest
	specs[0].Name = opts.Name
	specs[0].Version = opts.Version
	return pipeline.Seal(specs...)
}

// maxTogether bounds the numbers in the training sets that are held at once, one for each output, to 400 MB.
const maxTogether = 50_000_000

// trainTogether trains count of the outputs, from the first on.
func trainTogether(ctx context.Context, table *spectrum.Table, outputs []Options, first, count int) ([]pipeline.Spec, error) {
	tables := make([]*spectrum.Table, count)
	trainers := make([]*trainer, count)
	err := parallel.For(ctx, count, func(i int) (err error) {
		tables[i] = withoutOtherTargets(table, outputs, first+i)
		trainers[i], err = newTrainer(ctx, tables[i], outputs[first+i])
		return outputs[first+i].about(err)
	})
	if err != nil {
		return nil, err
	}
	plans, err := fitTogether(ctx, trainers)
	if err != nil {
		return nil, err
	}
	specs := make([]pipeline.Spec, count)
	return specs, parallel.For(ctx, count, func(i int) error {
		t := trainers[i]
		spec, err := t.finish(tables[i], plans[i])
		if err != nil {
			return t.opts.about(err)
		}
		specs[i] = *spec
		return nil
	})
}

// about names the output in an error, if it is one of several.
func (opts *Options) about(err error) error {
	if err == nil || !opts.oneOfSeveral {
		return err
	}
	return fmt.Errorf("%s: %w", opts.target(), err)
}

func (opts *Options) target() string { return cmp.Or(opts.Label, opts.Value) }

// valueColumns lists the headings of the values. A name may lack its unit, and one that is no column may be a list with commas.
func (opts *Options) valueColumns(table *spectrum.Table) []string {
	var headings, columns []string
	for _, column := range table.Columns {
		headings = append(headings, column.Name)
	}
	for _, given := range append([]string{opts.Value}, opts.Values...) {
		names := []string{given}
		if spectrum.FindHeading(headings, given) < 0 {
			names = strings.Split(given, ",")
		}
		for _, name := range names {
			if i := spectrum.FindHeading(headings, name); i >= 0 {
				name = headings[i]
			}
			columns = append(columns, name)
		}
	}
	return slices.DeleteFunc(columns, func(name string) bool { return name == "" })
}

// perOutput gives the options of each output, the label first.
func (opts *Options) perOutput(table *spectrum.Table) ([]Options, error) {
	var outputs []Options
	values := opts.valueColumns(table)
	if opts.Label != "" || len(values) == 0 {
		label := *opts
		label.Value = ""
		outputs = append(outputs, label)
	}
	for _, column := range values {
		value := *opts
		value.Value = column
		value.Label = ""
		value.Genus = ""
		value.Names = nil
		value.OutOfClassRate = 0
		value.Others = nil
		outputs = append(outputs, value)
	}
	if len(outputs) == 1 {
		return outputs, nil
	}
	opts.divideProgress(outputs)
	for i := range outputs {
		outputs[i].oneOfSeveral = true
	}
	return outputs, checkTargets(table, outputs)
}

// divideProgress has each output report its part of the whole.
func (opts *Options) divideProgress(outputs []Options) {
	if opts.Progress == nil {
		return
	}
	var reporting sync.Mutex
	done := make([]float64, len(outputs))
	for i := range outputs {
		outputs[i].Progress = func(doing string, fraction float64) {
			reporting.Lock()
			defer reporting.Unlock()
			done[i] = fraction
			opts.Progress(outputs[i].target()+": "+doing, floats.Sum(done)/float64(len(done)))
		}
	}
}

// checkTargets finds a mistake in the last column before the first is trained.
func checkTargets(table *spectrum.Table, outputs []Options) error {
	if len(outputs) > pipeline.MaxOutputs {
		return dataset.UsageError{Err: fmt.Errorf("a model may have %d outputs, and %d were asked for", pipeline.MaxOutputs, len(outputs))}
	}
	taken := slices.Clone(outputs[0].Features)
	for _, output := range outputs {
		target := output.target()
		if _, err := dataset.FindColumn(table, target); err != nil {
			return err
		}
		if slices.ContainsFunc(taken, func(name string) bool { return spectrum.SameName(name, target) }) {
			return dataset.UsageError{Err: fmt.Errorf("the column %q is named twice among --label, --value and --features", target)}
		}
		taken = append(taken, target)
	}
	return nil
}

// withoutOtherTargets keeps the columns of the other outputs from being taken for features, or listed as ignored.
func withoutOtherTargets(table *spectrum.Table, outputs []Options, own int) *spectrum.Table {
	part := *table
	part.Columns = slices.Clone(table.Columns)
	for i, other := range outputs {
		part.Columns = slices.DeleteFunc(part.Columns, func(column spectrum.Column) bool {
			isNeeded := i == own || spectrum.SameName(column.Name, other.Group) || spectrum.SameName(column.Name, outputs[own].Genus)
			isOthers := spectrum.SameName(column.Name, other.target()) || spectrum.SameName(column.Name, other.Genus)
			return column.Name != "" && isOthers && !isNeeded
		})
	}
	return &part
}

// unitsOf gives the unit that the options state for each output.
func (opts *Options) unitsOf(outputs []Options) ([]string, error) {
	columns := make([]string, len(outputs))
	units := make([]string, len(outputs))
	for i, output := range outputs {
		columns[i] = output.Value
		if _, stated := spectrum.SplitHeading(output.Value); output.Value != "" && stated == "" {
			units[i] = opts.Units[""]
		}
	}
	for name, unit := range opts.Units {
		if name == "" {
			continue
		}
		i := spectrum.FindHeading(columns, name)
		if i < 0 {
			return nil, dataset.UsageError{Err: fmt.Errorf("--value-unit names %q, which is not among the --value columns", name)}
		}
		units[i] = unit
	}
	return units, nil
}
