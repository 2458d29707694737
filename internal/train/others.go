package train

import (
	"fmt"
	"math"

	"spectrad/internal/record"
	"spectrad/internal/train/dataset"
	"spectrad/pipeline"
)

const (
	// othersRate is the most of Options.Others that get a name, unless a rate is given.
	othersRate = 0.1
	// minOthers are needed before one in ten of them means anything.
	minOthers = 10
)

// weighOthers measures Options.Others with the model as it stands, whose limit on nonconformity it ignores.
// Rows that are labelled as one of its classes, or were trained on, are no others, and are left out.
func (t *trainer) weighOthers() ([]outOfClass, error) {
	table := t.opts.Others
	m, err := pipeline.Seal(*t.spec)
	if err != nil {
		return nil, err
	}
	sampleAt, err := m.Samples(table)
	if err != nil {
		return nil, fmt.Errorf("--others: %w", err)
	}
	engine, err := pipeline.NewEngine(&m.Spec)
	if err != nil {
		return nil, err
	}
	labels, isLabelled := table.Column(m.Target)
	classes := pipeline.IndexClasses(m.Classes)
	isTrained := m.Training.Seen.HasRow()
	work := make([]float64, engine.Work())
	var others []outOfClass
	var known, badScans int
	for i := range table.Rows {
		if err := t.ctx.Err(); err != nil {
			return nil, err
		}
		row, err := m.Row(sampleAt(i))
		if err != nil {
			badScans++
			continue
		}
		if isTrained(row) || (isLabelled && classes.Find(labels.Text[i]) != nil) {
			known++
			continue
		}
		e, failed := engine.Weigh(row, work)
		if failed != "" {
			badScans++
			continue
		}
		others = append(others, outOfClassOf(e, m.Rules))
	}
	if known > 0 {
		t.spec.Training.AddNote("left out %s of --others, as trained on or labelled as one of the model's classes", countRows(known))
	}
	if badScans > 0 {
		t.spec.Training.AddNote("left out %s of --others that would be bad_scan", countRows(badScans))
	}
	if len(others) < minOthers {
		return nil, dataset.UsageError{Err: fmt.Errorf("--others needs at least %d usable spectra of other things, and has %d: "+
			"%d are of the model's own classes, and %d would be bad_scan", minOthers, len(others), known, badScans)}
	}
	return others, nil
}

// outOfClassOf describes a row that is in no training table. One that another rule refuses is named at no limit.
func outOfClassOf(e pipeline.Evidence, rules pipeline.Rules) outOfClass {
	other := outOfClass{row: notInModel, class: notInModel, nonconformity: math.Inf(1)}
	*outOfClassLimit(&rules, e) = math.Inf(1)
	d := rules.Classify(e)
	if d.Status == record.OK {
		other.nonconformity = nonconformityOf(e, d.First)
	}
	return other
}

// nonconformityOf is the figure that outOfClassLimit limits. With one class there is no rival, and novelty serves.
func nonconformityOf(e pipeline.Evidence, class int) float64 {
	if e.Distances == nil {
		return e.Novelty
	}
	return e.Nonconformity(class)
}

// outOfClassLimit is the rule that keeps out other classes, for a model that gives such evidence.
func outOfClassLimit(rules *pipeline.Rules, e pipeline.Evidence) *float64 {
	if e.Distances == nil {
		return &rules.Novelty
	}
	return &rules.Nonconformity
}
