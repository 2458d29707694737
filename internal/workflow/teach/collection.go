// Package teach lets a running station learn from the samples that were
// labelled at it: it counts them, trains on them, and keeps the models.
package teach

import (
	"cmp"
	"slices"
	"strings"

	"spectrad/internal/spectrum"
	"spectrad/internal/workflow/teach/labels"
	"spectrad/store"
)

const (
	// DefaultColumn is the attached value that the console collects.
	DefaultColumn = labels.SpeciesColumn
	// goal leaves eight specimens of a class to learn from, and two to test on, in each of five folds.
	goal = 10
	// minSpecimens lets one specimen be held out.
	minSpecimens = 2
	// maxLatest is as many recent samples as an operator looks back over for a mistake.
	maxLatest = 20
)

// Samples returns an instrument's samples that have a value in a column.
func Samples(s *store.Store, instrument, column string) (samples []labels.Labelled, err error) {
	for sample, err := range labels.All(s) {
		if err != nil {
			return nil, err
		}
		if strings.EqualFold(sample.Instrument, instrument) && sample.Values[column] != "" && sample.Spectrum != nil {
			samples = append(samples, sample)
		}
	}
	return samples, nil
}

// Count lists the classes with the fewest specimens first. Those in known are listed even without samples.
func Count(samples []labels.Labelled, column string, known []string) Collection {
	counts := classCounts{}
	for _, label := range known {
		counts.of(label)
	}
	for _, sample := range samples {
		class := counts.of(sample.Values[column])
		class.samples++
		class.specimens[spectrum.Fold(sample.Specimen())] = true
	}
	collection := Collection{Goal: goal, Classes: []Collected{}, Latest: []labels.Labelled{}}
	for _, class := range counts {
		collection.Classes = append(collection.Classes, class.collected())
	}
	slices.SortFunc(collection.Classes, func(a, b Collected) int {
		return cmp.Or(a.Specimens-b.Specimens, strings.Compare(a.Label, b.Label))
	})
	for _, sample := range slices.Backward(samples[max(len(samples)-maxLatest, 0):]) {
		sample.Spectrum = nil
		collection.Latest = append(collection.Latest, sample)
	}
	return collection
}

// classCounts are by folded label.
type classCounts map[string]*classCount

type classCount struct {
	// label is as it was first spelt.
	label     string
	samples   int
	specimens map[string]bool
}

// of adds a class that is new.
func (c classCounts) of(label string) *classCount {
	key := spectrum.Fold(label)
	if c[key] == nil {
		c[key] = &classCount{label: label, specimens: map[string]bool{}}
	}
	return c[key]
}

func (c *classCount) collected() Collected {
	specimens := len(c.specimens)
	return Collected{
		Label:     c.label,
		Specimens: specimens,
		Samples:   c.samples,
		Wanted:    max(goal-specimens, 0),
		TooFew:    c.samples > 0 && specimens < minSpecimens,
	}
}
