package report

import (
	"fmt"
	"strings"

	"spectrad/internal/train"
	"spectrad/pipeline"
)

// CheckFacts give bias, slope and SEP against their limits.
func CheckFacts(check *pipeline.LaboratoryCheck) []Fact {
	if check == nil {
		return nil
	}
	fact := func(name, format string, s pipeline.Statistic, limits string) Fact {
		where := "within "
		if s.Significant {
			where = "BEYOND "
		}
		return Fact{Name: name, Value: fmt.Sprintf(format, s.Figure), Meaning: where + limits}
	}
	facts := []Fact{fact("Bias", "%+.3g", check.Bias, fmt.Sprintf("±%.3g, for predicted less reference", check.Bias.High))}
	if s := check.Slope; s != nil {
		facts = append(facts, fact("Slope", "%.3f", *s, fmt.Sprintf("%.3f to %.3f, for reference against predicted", s.Low, s.High)))
	}
	return append(facts, fact("SEP", "%.3g", check.SEP, fmt.Sprintf("%.3g, which the model's intervals allow", check.SEP.High)))
}

var correctionWords = map[pipeline.Correction]string{
	pipeline.OffsetCorrection:   "the offset of the spectra",
	pipeline.BiasCorrection:     "bias",
	pipeline.SlopeCorrection:    "slope",
	pipeline.SpectralCorrection: "errors that follow the spectrum",
}

// AdjustmentResults say what an adjustment found and did.
func (r *Report) AdjustmentResults() []Section {
	a := r.Adjusted
	if a == nil {
		return nil
	}
	leftOut := Section{Title: "Left out of the adjustment"}
	for _, sample := range a.LeftOut {
		leftOut.add(sample.Sample, sample.Why, "")
	}
	found := Section{Title: fmt.Sprintf("Before the adjustment, model %.12s against the laboratory", a.From), Facts: CheckFacts(a.Check)}
	s := Section{Title: fmt.Sprintf("Adjustment: %s, each held out in turn", count(a.Samples, "sample"))}
	var corrected []string
	for _, correction := range a.Corrected {
		corrected = append(corrected, correctionWords[correction])
	}
	if corrected == nil {
		corrected = []string{"nothing"}
	}
	s.add("Corrected", strings.Join(corrected, "; "), "")
	if a.Check != nil {
		s.add("RMSEP", fmt.Sprintf("%.4g (%.4g before)", a.After.Difference, a.Before.Difference), "")
	}
	if a.Samples > 0 {
		s.add("Answered", fmt.Sprintf("%s ok (%s before)", percent(a.After.OK), percent(a.Before.OK)), "")
	}
	for _, change := range a.Changes {
		s.add("Changed", change, "")
	}
	return filled([]Section{leftOut, found, s})
}

// evaluatedParts are the tests of an evaluation, and its figures for each part of the table.
func (r *Report) evaluatedParts() []Section {
	e := r.Evaluated
	parts := Section{Title: "By " + e.By}
	for _, part := range e.Parts {
		parts.add(part.Name, count(part.Rows, "row"), describePart(part))
	}
	return []Section{{Title: "Against the limits of ISO 12099", Facts: CheckFacts(e.Check)}, parts}
}

func describePart(part train.Part) string {
	if c := part.Classes; c != nil {
		return fmt.Sprintf("named right %s, named wrong %s, accuracy %s", percent(c.NamedRight), percent(c.NamedWrong), percent(c.Accuracy))
	}
	v := part.Value
	text := fmt.Sprintf("RMSEP %.3g, bias %+.3g, SEP %.3g, coverage %s, ok %s", v.RMSE, v.Bias, v.SEP, percent(v.Coverage), percent(part.OK))
	if part.Check == nil {
		return text
	}
	var beyond []string
	if part.Check.Bias.Significant {
		beyond = append(beyond, "bias")
	}
	if part.Check.Slope != nil && part.Check.Slope.Significant {
		beyond = append(beyond, "slope")
	}
	if part.Check.SEP.Significant {
		beyond = append(beyond, "SEP")
	}
	if beyond == nil {
		return text
	}
	return text + "; beyond the limits: " + strings.Join(beyond, ", ")
}
