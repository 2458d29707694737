package analysis

import (
	"spectrad/internal/record"
	"spectrad/pipeline"
)

// Answer is a model's for a sample in a file.
type Answer struct {
	record.Answer
	File string
}

// OfAnswers has a row for each answer. A label or a value stands only where it can be relied on; the first candidate
// and the estimate stand beside it regardless.
func OfAnswers(model *pipeline.Model, answers []Answer) Table {
	header := []any{"row", "id", "file", "status", "reason"}
	classifies := len(model.Classes) > 0
	if classifies {
		header = append(header, "label", "first_candidate", "probability", "genus", "declared", "verdict", "protected")
	}
	targets := model.ValueOutputs().Targets()
	for _, target := range targets {
		header = append(header, target, target+"_estimate", target+"_low", target+"_high", target+"_status")
	}
	return Table{header: header, rows: func(yield func([]any) bool) {
		for i, a := range answers {
			row := []any{i + 1, a.Sample, a.File, string(a.Status), a.Reason}
			if classifies {
				row = append(row, labelCells(a.Answer)...)
			}
			for _, target := range targets {
				row = append(row, valueCells(a.Values[target])...)
			}
			if !yield(row) {
				return
			}
		}
	}}
}

func labelCells(a record.Answer) []any {
	var first string
	var probability any
	if len(a.Candidates) > 0 {
		first = a.Candidates[0].Label
		probability = a.Candidates[0].Probability
	}
	protected := ""
	for i, p := range a.Protected {
		if i > 0 {
			protected += "; "
		}
		protected += p.Label + " (" + p.Listing + ")"
	}
	return []any{a.Label, first, probability, a.Genus, a.Declared, string(a.Verdict), protected}
}

func valueCells(v record.ValueAnswer) []any {
	var value any
	if v.Value != nil {
		value = *v.Value
	}
	if v.Estimate == nil {
		return []any{value, nil, nil, nil, string(v.Status)}
	}
	return []any{value, v.Estimate.Value, v.Estimate.Low, v.Estimate.High, string(v.Status)}
}
