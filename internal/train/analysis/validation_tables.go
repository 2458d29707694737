package analysis

import (
	"spectrad/internal/spectrum"
	"spectrad/internal/train"
)

// ValidationTables have the predictions for held-out rows, and what became of each row of the table that was trained on.
func (m *Model) ValidationTables(trained *spectrum.Table, listing *train.Listing) []Table {
	tables := []Table{m.predictions(crossValidation, trained, listing.CrossValidated), members(trained, listing)}
	if len(listing.Test) > 0 {
		tables = append(tables, m.predictions(testTable, trained, listing.Test))
	}
	return tables
}

func (m *Model) predictions(name string, trained *spectrum.Table, predicted []train.Listed) Table {
	header := []any{"row", "id"}
	if name == crossValidation {
		header = append(header, "specimen", "fold")
	}
	header = append(header, "status", "reference", "predicted")
	labels := m.output.Labels()
	if len(labels) == 0 {
		header = append(header, "low", "high", "residual")
	}
	for _, label := range labels {
		header = append(header, "p_"+label)
	}
	return Table{Name: name, header: header, rows: func(yield func([]any) bool) {
		for _, p := range predicted {
			row := []any{p.Place + 1, trained.Rows[p.Place].Name}
			if name == crossValidation {
				row = append(row, p.Specimen, p.Fold)
			}
			row = append(row, string(p.Status))
			if len(labels) == 0 {
				row = append(row, p.Measured, p.Estimate.Value, p.Estimate.Low, p.Estimate.High, p.Estimate.Value-p.Measured)
			} else {
				row = appendNumbers(append(row, labels[p.Class], labels[p.First]), p.Probabilities)
			}
			if !yield(row) {
				return
			}
		}
	}}
}

// members says of each row whether it was for training, for testing or left out, and whether the model itself was fitted to it.
func members(trained *spectrum.Table, listing *train.Listing) Table {
	const (
		set = iota + 3
		fold
		fitted
	)
	rows := make([][]any, len(trained.Rows))
	for i, row := range trained.Rows {
		rows[i] = []any{i + 1, row.Name, row.Origin, "left_out", nil, 0}
	}
	for _, p := range listing.CrossValidated {
		rows[p.Place][set] = "train"
		rows[p.Place][fold] = p.Fold
		rows[p.Place][fitted] = 1
	}
	for _, p := range listing.Test {
		rows[p.Place][set] = "test"
	}
	for _, place := range listing.SetApart {
		rows[place][set] = "test"
	}
	return listed(splitTable, rows, "row", "id", "origin", "set", "fold", "in_model")
}
