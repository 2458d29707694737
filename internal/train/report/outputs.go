package report

import "spectrad/pipeline"

// Outputs has a report for each output of one model.
type Outputs []*Report

// OfOutputs reports on each output with the figures in the model's file.
func OfOutputs(m *pipeline.Model) Outputs {
	var reports Outputs
	for _, output := range m.Outputs() {
		reports = append(reports, OfModel(output))
	}
	return reports
}

// Whole is the JSON form of a model with several outputs.
type Whole struct {
	Model string `json:"model"`
	pipeline.Title
	Outputs Outputs `json:"outputs"`
}

// Whole gathers the reports in one object.
func (o Outputs) Whole() Whole { return Whole{Model: o[0].Model, Title: o[0].Title, Outputs: o} }
