// Package library looks after a reference collection: it finds what is wrong with it and what it lacks, and
// makes a model's record of it. Its classifier is its own, so what it finds does not depend on a recipe.
package library

import (
	"context"
	"maps"
	"math"
	"slices"

	"spectrad/internal/spectrum"
	"spectrad/internal/train/dataset"
	"spectrad/models/split"
	"spectrad/pipeline"
)

// Findings are what Check found. Each list has the worst first, or else is in the library's order.
type Findings struct {
	Sources []string `json:"sources"`
	// Digest is the one that a model of this library records.
	Digest string `json:"digest"`
	// Label is the column of classes. Without one, only the spectra are checked.
	Label     string `json:"label,omitempty"`
	Samples   int    `json:"samples"`
	Specimens int    `json:"specimens"`
	Classes   int    `json:"classes"`

	Excluded   []spectrum.Exclusion `json:"excluded"`
	Unlabelled []Sample             `json:"unlabelled"`
	DeadScans  []Fault              `json:"dead_scans"`
	Outliers   []Fault              `json:"outliers"`
	Duplicates []Duplicate          `json:"duplicates"`
	Conflicts  []Conflict           `json:"conflicts"`
	Suspects   []pipeline.Suspect   `json:"suspects"`
	// Unchecked are the classes with too few specimens for their labels to be checked.
	Unchecked  []string    `json:"unchecked"`
	Confusions []Confusion `json:"confusions"`

	LearningCurve []CurvePoint `json:"learning_curve"`
	// Flat is set if the error is high, and more specimens like these would hardly lower it.
	Flat    bool   `json:"flat,omitempty"`
	Collect []Need `json:"collect"`
	// Notes say how samples were grouped and labels were read.
	Notes []string `json:"notes,omitempty"`
}

// Sample is a row of a library.
type Sample struct {
	Sample   string `json:"sample"`
	Specimen string `json:"specimen"`
	Label    string `json:"label,omitempty"`
	// Origin says where the row stands: "leaves.csv, line 12".
	Origin string `json:"origin"`
}

// Fault is a sample whose spectrum should not be learnt from.
type Fault struct {
	Sample
	Why string `json:"why"`
}

// noLabel heads the one class of a library that has none.
const noLabel = "(no label)"

// Check takes the options that training would. It fails only if the table cannot be read as they say.
func Check(ctx context.Context, table *spectrum.Table, opts dataset.Options) (*Findings, error) {
	f := &Findings{
		Sources: table.Sources, Digest: Digest(table), Label: opts.Label, Samples: len(table.Rows),
		Excluded: append([]spectrum.Exclusion{}, table.Excluded...), Unlabelled: []Sample{}, DeadScans: []Fault{}, Outliers: []Fault{},
		Duplicates: []Duplicate{}, Conflicts: []Conflict{}, Suspects: []pipeline.Suspect{}, Unchecked: []string{},
		Confusions: []Confusion{}, LearningCurve: []CurvePoint{}, Collect: []Need{},
	}
	labelled := *table
	if opts.Label == "" {
		opts.Label = noLabel
		labelled.Columns = append(slices.Clone(table.Columns), spectrum.FilledColumn(noLabel, noLabel, math.NaN(), len(table.Rows)))
	}
	opts.KeepOutliers = true
	opts.KeepLoneSpecimens = true
	d, spec, err := dataset.FromTable(ctx, &labelled, opts)
	if err != nil {
		return nil, err
	}
	cells := newCells(table, spec)
	f.Specimens = len(specimensOf(d))
	f.Notes = slices.Concat(spec.Training.Grouped, spec.Training.Notes)
	f.addUnusable(d, cells)
	d = f.withoutOutliers(d, cells, spec.Training.Outliers)
	if err := f.addUnusual(d, cells); err != nil {
		return nil, err
	}
	d, err = f.withoutDuplicates(d, cells)
	if err != nil {
		return nil, err
	}
	if f.Label == "" {
		return f, nil
	}
	f.Classes = d.Classes
	return f, f.checkLabels(ctx, d, cells.names(d))
}

// addUnusable lists the table's rows that are not in the set.
func (f *Findings) addUnusable(d *dataset.Set, c cells) {
	for _, i := range split.Complement(c.placesOf(d), len(c.table.Rows)) {
		sample := c.sample(&c.table.Rows[i])
		if f.Label != "" && sample.Label == "" {
			f.Unlabelled = append(f.Unlabelled, sample)
			continue
		}
		f.DeadScans = append(f.DeadScans, Fault{Sample: sample, Why: "it is flat, or lacks values"})
	}
}

func (f *Findings) withoutOutliers(d *dataset.Set, c cells, outliers []pipeline.Outlier) *dataset.Set {
	rowAt := map[[2]string]int{}
	for i, row := range d.Source {
		rowAt[[2]string{row.Origin, row.Name}] = i
	}
	usual := pipeline.Level(d.Band().Mean)
	var out []int
	for _, o := range outliers {
		i := rowAt[[2]string{o.Origin, o.Sample}]
		out = append(out, i)
		fault := Fault{Sample: c.sample(d.Source[i]), Why: o.Why}
		isDark := o.Cause == pipeline.OutlierLevel && pipeline.Level(d.X.RawRowView(i)[:d.Axis.Len()]) < usual
		if isDark || o.Cause == pipeline.OutlierNoise {
			f.DeadScans = append(f.DeadScans, fault)
		} else {
			f.Outliers = append(f.Outliers, fault)
		}
	}
	return d.Subset(split.Complement(out, d.Rows()))
}

// addUnusual lists the outliers that are not gross. Training keeps them, and so does the rest of the check.
func (f *Findings) addUnusual(d *dataset.Set, c cells) error {
	unusual, err := d.Unusual()
	if err != nil {
		return err
	}
	for _, i := range slices.Sorted(maps.Keys(unusual)) {
		f.Outliers = append(f.Outliers, Fault{Sample: c.sample(d.Source[i]), Why: unusual[i]})
	}
	return nil
}

// withoutDuplicates keeps a copy under another label, so that both labels are checked.
func (f *Findings) withoutDuplicates(d *dataset.Set, c cells) (*dataset.Set, error) {
	originals, err := findCopies(d, c.names(d).Specimens)
	if err != nil {
		return nil, err
	}
	groups := slices.Clone(d.Group)
	var kept []int
	for i, original := range originals {
		if original != i {
			f.Duplicates = append(f.Duplicates, Duplicate{Sample: c.sample(d.Source[i]), Of: c.sample(d.Source[original])})
		}
		// It is held out with its original, or each would speak against the other's label.
		if d.Class[original] != d.Class[i] {
			replace(groups, groups[i], groups[original])
		}
		if original == i || d.Class[original] != d.Class[i] {
			kept = append(kept, i)
		}
	}
	clean := d.Subset(kept)
	clean.Group = split.Pick(groups, kept)
	return clean, nil
}

func replace(values []int, old, with int) {
	for i, v := range values {
		if v == old {
			values[i] = with
		}
	}
}

func (f *Findings) checkLabels(ctx context.Context, d *dataset.Set, names Names) error {
	specimens := specimensOf(d)
	counts := countByClass(specimens, d.Classes)
	for class, count := range counts {
		if count < MinSpecimens {
			f.Unchecked = append(f.Unchecked, names.Labels[class])
		}
	}
	f.Conflicts = findConflicts(d, names)
	f.Suspects = listSuspects(d, misspelt(specimens, counts, names.Labels), names)
	f.Collect = needsOf(names.Labels, counts, nil, 0)
	s, err := newSurvey(ctx, d)
	if s == nil {
		return err
	}
	f.Suspects = append(f.Suspects, listSuspects(d, s.doubts, names)...)
	f.Confusions = s.confusions(names.Labels)
	f.LearningCurve, err = s.learningCurve(ctx, d)
	if err != nil {
		return err
	}
	exponent := exponentOf(f.LearningCurve)
	f.Flat = exponent == 0 && len(f.LearningCurve) > 1 && f.LearningCurve[len(f.LearningCurve)-1].Error > targetError
	f.Collect = needsOf(names.Labels, counts, errorsOf(s.scores, s.trusted), exponent)
	return nil
}

// misspelt doubts the labels that are too rare to be checked, and are a slip of the pen away from a common one.
// Their spectra have no say, so the odds are even.
func misspelt(specimens []specimen, counts []int, labels []string) (doubts []doubt) {
	for _, s := range specimens {
		if counts[s.class] >= MinSpecimens {
			continue
		}
		for class, label := range labels {
			if counts[class] >= MinSpecimens && spectrum.IsTypo(labels[s.class], label) {
				doubts = append(doubts, doubt{specimen: s, likely: class, wrong: 0.5})
				break
			}
		}
	}
	return doubts
}
