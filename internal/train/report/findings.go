package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"spectrad/internal/record"
	"spectrad/pipeline"
)

// A Finding is a row that deserves a second look.
type Finding struct {
	Sample string `json:"sample"`
	Why    string `json:"why"`

	row      int
	severity float64
}

// find lists the rows that test objects to, the worst first.
func (r *Report) find(test func(row pipeline.HeldOut) (why string, severity float64)) (found []Finding) {
	for i, row := range r.rows {
		if why, severity := test(row); why != "" {
			found = append(found, Finding{row.Sample, why, i, severity})
		}
	}
	slices.SortStableFunc(found, func(a, b Finding) int { return cmp.Compare(b.severity, a.severity) })
	return found
}

// ordinary returns the median novelty, and the highest of a row whose spectrum is not odd: within the
// model's limit, and not far out among its fellows, since odd rows in the training table widen that limit.
func (r *Report) ordinary() (usual, highest float64) {
	logs := make([]float64, len(r.rows))
	for i, row := range r.rows {
		logs[i] = math.Log(max(row.Novelty, 1e-9))
	}
	middle, spread := robust(logs)
	return math.Exp(middle), min(math.Exp(middle+max(3.5*spread, math.Ln2)), r.Rules.Novelty)
}

// outliers are the rows whose spectra are odd, whatever their labels.
func (r *Report) outliers() []Finding {
	usual, highest := r.ordinary()
	return r.find(func(row pipeline.HeldOut) (string, float64) {
		if row.Novelty <= highest {
			return "", 0
		}
		return fmt.Sprintf("novelty %.3g; the median here is %.3g, and the model's limit %.3g", row.Novelty, usual, r.Rules.Novelty), row.Novelty
	})
}

// suspects are the rows with an ordinary spectrum and a label or value that the model firmly contradicts.
func (r *Report) suspects() []Finding {
	const firm = 0.9
	_, highest := r.ordinary()
	var errs []float64
	for _, row := range r.rows {
		if row.Novelty <= highest {
			errs = append(errs, row.Estimate.Value-row.Measured)
		}
	}
	bias, spread := robust(errs)
	return r.find(func(row pipeline.HeldOut) (string, float64) {
		miss := math.Abs(row.Estimate.Value - row.Measured - bias)
		switch {
		case row.Novelty > highest:
		case len(r.Classes) == 0:
			if miss > 3.5*spread && (row.Measured < row.Estimate.Low || row.Measured > row.Estimate.High) {
				return fmt.Sprintf("measured %.5g, but predicted %.5g", row.Measured, row.Estimate.Value), miss
			}
		case row.First != row.Class && !r.Rules.Unskilled && r.checksLabels(row.Class) && (row.Status == record.OK || row.Probability >= firm):
			return fmt.Sprintf("labelled %s, but looks like %s (%s)", r.Classes[row.Class].Label, r.Classes[row.First].Label,
				percent(min(row.Probability, 0.9999))), row.Probability
		}
		return "", 0
	})
}

// checksLabels is false for a class whose rows were judged by a model that knew a single specimen of it.
// If two specimens disagree, nothing shows which is the wrong one, or that either is.
func (r *Report) checksLabels(class int) bool {
	return r.Evaluated != nil || r.Classes[class].Specimens > 2
}

// robust returns the median, and the median absolute deviation scaled to match a normal standard deviation.
func robust(values []float64) (middle, spread float64) {
	if len(values) == 0 {
		return 0, 0
	}
	sorted := slices.Sorted(slices.Values(values))
	middle = sorted[len(sorted)/2]
	for i, v := range sorted {
		sorted[i] = math.Abs(v - middle)
	}
	slices.Sort(sorted)
	return middle, 1.4826 * sorted[len(sorted)/2]
}
