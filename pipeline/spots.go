package pipeline

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"spectrad/internal/record"
)

// reconcile makes the answer ambiguous if the spots disagree. A spot that is
// merely unsure is no disagreement, since one spot says less than their mean.
func (m *Model) reconcile(whole *judgement, spots []judgement) {
	var reason *record.Problem
	if len(m.Classes) == 0 {
		reason = valuesDisagree(whole, spots)
	} else {
		reason = m.classesDisagree(whole, spots)
	}
	odd := slices.IndexFunc(spots, func(j judgement) bool { return j.crossed.Screens() })
	if reason == nil && odd >= 0 && whole.Status == record.OK {
		reason = record.Problemf(record.SpotsDisagree, "spot %d is unlike anything the model was trained on", odd+1).
			With(record.Figures{"spot": odd + 1})
		whole.plausible = nil
	}
	// A declaration that one spot bears out is not firmly rejected.
	if slices.ContainsFunc(spots, func(j judgement) bool { return j.verdict == record.Match }) && whole.verdict == record.Mismatch {
		whole.verdict = record.Undecided
	}
	if reason == nil {
		return
	}
	whole.Status = record.Ambiguous
	whole.Reason = "the spots disagree: " + reason.Text + "; look for a defect or a mixed sample, and measure again"
	whole.Cause = reason.Cause
	if whole.verdict == record.Match || slices.ContainsFunc(spots, func(j judgement) bool { return j.verdict == record.Undecided }) {
		whole.verdict = record.Undecided
	}
}

func (m *Model) classesDisagree(whole *judgement, spots []judgement) *record.Problem {
	var (
		classes      []int
		said, labels []string
	)
	add := func(j judgement, who string) {
		// Against a name that is about to be given, a spot counts that is sure of another class, even if far from it.
		sure := j.Status == record.OK || (whole.Status == record.OK && j.crossed == NonconformityLimit)
		if sure && !slices.Contains(classes, j.plausible[0]) {
			classes = append(classes, j.plausible[0])
			labels = append(labels, j.Candidates[0].Label)
			said = append(said, who+" looks like "+j.Candidates[0].Label)
		}
	}
	for i, spot := range spots {
		add(spot, fmt.Sprintf("spot %d", i+1))
	}
	if len(classes) > 0 {
		add(*whole, "their mean")
	}
	if len(classes) < 2 {
		return nil
	}
	whole.plausible = classes
	return record.Problemf(record.SpotsDisagree, "%s", strings.Join(said, ", ")).With(record.Figures{"labels": labels})
}

// valuesDisagree objects if the standard error of the spots' mean is more than the interval allows for.
func valuesDisagree(whole *judgement, spots []judgement) *record.Problem {
	var values []float64
	var squares float64
	for _, spot := range spots {
		if spot.Estimate != nil {
			values = append(values, spot.Estimate.Value)
			gap := spot.Estimate.Value - whole.Estimate.Value
			squares += gap * gap
		}
	}
	n := float64(len(values))
	if whole.Status != record.OK || n < 2 || math.Sqrt(squares/(n*(n-1))) <= whole.Estimate.High-whole.Estimate.Value {
		return nil
	}
	low, high := slices.Min(values), slices.Max(values)
	return record.Problemf(record.SpotsDisagree, "they give from %.5g to %.5g", low, high).With(record.Figures{"low": low, "high": high})
}
