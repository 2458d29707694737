package train

import (
	"bytes"
	"encoding/json"
	"runtime"
	"testing"

	"spectrad/internal/e2e/testenv"
	"spectrad/internal/formats"
	"spectrad/models/modeltest"
	"spectrad/pipeline"
)

// This test runs alone, since it goes by the memory that is allocated, which follows the work and not the machine's load.
func TestOutputsShareTheirWorkAndAreAsIfTrainedAlone(t *testing.T) {
	table := modeltest.Must(formats.ReadTable(testenv.Shared(t, "data/spectra/corn_3instruments_nir.csv"), formats.Options{}))
	// The first instrument's rows come first.
	table.Rows = table.Rows[:80]
	for i := range table.Columns {
		table.Columns[i].Text = table.Columns[i].Text[:80]
		table.Columns[i].Numbers = table.Columns[i].Numbers[:80]
	}
	train := func(values ...string) (*pipeline.Model, float64) {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		model := modeltest.Must(Train(t.Context(), table, Options{Values: values}))
		runtime.ReadMemStats(&after)
		return model, float64(after.TotalAlloc - before.TotalAlloc)
	}
	alone, ofOne := train("protein")
	together, ofFour := train("moisture", "oil", "starch", "protein")
	if ofFour > 2.5*ofOne {
		t.Errorf("four values take %.1f times the memory of one", ofFour/ofOne)
	}
	fitted := func(m *pipeline.Model) []byte {
		return modeltest.Must(json.Marshal([]any{m.Steps, m.Novelty, m.Rules, m.Validation}))
	}
	if !bytes.Equal(fitted(alone), fitted(together.Outputs().Find("protein"))) {
		t.Error("protein is fitted otherwise after the other values")
	}
}
