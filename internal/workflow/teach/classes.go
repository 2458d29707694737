package teach

import (
	"maps"
	"math"
	"slices"

	"spectrad/internal/record"
	"spectrad/internal/spectrum"
	"spectrad/internal/train/dataset"
	"spectrad/internal/workflow/teach/labels"
	"spectrad/pipeline"
	"spectrad/store"
)

// CheckColumn refuses to take classes from a column that no sample has, or that holds measured numbers.
// samples are those with a value in it. inUse may be nil.
func CheckColumn(s *store.Store, samples []labels.Labelled, column string, inUse *pipeline.Model) error {
	if len(samples) == 0 {
		return suggestColumn(s, column)
	}
	isValue := slices.ContainsFunc(inUse.ValueOutputs().Targets(), func(target string) bool { return dataset.SameValue(target, column) })
	if !isValue && !areMeasurements(samples, column) {
		return nil
	}
	return record.Problemf(record.NotClasses, "%q holds measured numbers, not classes: run `spectrad export training`, "+
		"and then `spectrad adjust` to correct the model in use or `spectrad train --value` to make a new one", column).
		With(record.Figures{"column": column})
}

// areMeasurements tells those from classes that are numbered, which are whole numbers that recur.
func areMeasurements(samples []labels.Labelled, column string) bool {
	numbers := 0
	fractional := false
	specimens := map[string]bool{}
	distinct := map[float64]bool{}
	for _, sample := range samples {
		specimens[spectrum.Fold(sample.Specimen())] = true
		number, ok := dataset.ParseValue(sample.Values[column], "")
		if !ok {
			continue
		}
		numbers++
		distinct[number] = true
		fractional = fractional || number != math.Trunc(number)
	}
	return 2*numbers > len(samples) && (fractional || minSpecimens*len(distinct) > len(specimens))
}

// suggestColumn returns nil if no sample has any value.
func suggestColumn(s *store.Store, column string) error {
	const recalled = 200 // samples, which are enough to show the names in use
	latest, err := labels.Latest(s, recalled)
	if err != nil {
		return err
	}
	names := map[string]bool{}
	for _, sample := range latest {
		for name := range sample.Values {
			names[name] = true
		}
	}
	if len(names) == 0 || names[column] {
		return nil
	}
	return record.Problemf(record.NoLabelledSamples, "no labelled sample has a value named %.60q; the nearest names are %q",
		column, spectrum.Nearest(column, slices.Sorted(maps.Keys(names))))
}
