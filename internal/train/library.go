package train

import (
	"cmp"

	"spectrad/internal/spectrum"
	"spectrad/internal/train/dataset"
	"spectrad/internal/train/library"
	"spectrad/pipeline"
)

// describeLibrary records in the spec which specimens made the model, which labels are suspect, and which classes are protected.
func (t *trainer) describeLibrary(table *spectrum.Table) (err error) {
	if !t.opts.recordsLibrary {
		return nil
	}
	t.spec.Library, err = library.Record(table, t.spec, t.data)
	if err != nil || t.data.Class == nil {
		return err
	}
	if err := library.Protect(table, t.spec, t.opts.Protected); err != nil {
		return err
	}
	t.spec.Validation.Suspects, err = library.Suspects(t.ctx, t.data, library.NamesOf(table, t.spec, t.data))
	return err
}

// suspectsAmong goes by the model's own probabilities. They mean nothing for a row that is unlike all its training rows.
func suspectsAmong(m *pipeline.Model, tested []testRow, rows []judged, d *dataset.Set) []pipeline.Suspect {
	if len(m.Classes) < 2 || m.Rules.Unskilled {
		return nil
	}
	names := library.Names{Labels: m.Labels()}
	var ordinary []int
	var probabilities [][]float64
	for i, row := range rows {
		if row.Crossed.Screens() {
			continue
		}
		ordinary = append(ordinary, i)
		probabilities = append(probabilities, row.Probabilities)
		names.Specimens = append(names.Specimens, cmp.Or(tested[i].specimen, tested[i].Name))
	}
	if ordinary == nil {
		return nil
	}
	return library.SuspectsBy(probabilities, d.Subset(ordinary), names)
}
