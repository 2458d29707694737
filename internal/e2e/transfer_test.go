package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"spectrad/internal/testenv"
	"spectrad/internal/train/report"
)

// cornTable writes one instrument's rows for the samples, numbered from 0, that keep accepts.
func cornTable(t *testing.T, instrument string, keep func(sample int) bool) string {
	t.Helper()
	text, err := os.ReadFile(testenv.Shared(t, "data/spectra/corn_3instruments_nir.csv"))
	if err != nil {
		t.Fatal(err)
	}
	head, rows, _ := strings.Cut(string(text), "\n")
	kept, sample := []string{head + "\n"}, 0
	for row := range strings.Lines(rows) {
		if strings.HasPrefix(row, instrument+"-") {
			if keep(sample) {
				kept = append(kept, row)
			}
			sample++
		}
	}
	return writeFile(t, t.TempDir(), instrument+".csv", strings.Join(kept, ""))
}

// With -v this prints the figures of docs/transfer.md.
func TestTransferOfCornProtein(t *testing.T) {
	inTest := func(sample int) bool { return sample%4 == 3 }
	inTraining := func(sample int) bool { return !inTest(sample) }
	paired := func(sample int) bool { return sample%4 == 0 && sample%16 != 12 }
	dir := t.TempDir()
	models := map[string]string{}
	for _, instrument := range []string{"m5", "mp5"} {
		models[instrument] = filepath.Join(dir, instrument)
		spectrad(t, "train", cornTable(t, instrument, inTraining), "--value", "protein_pct", "--unit", "nm", "--quantity", "absorbance",
			"--instrument", instrument, "--note", "Grind first", "--output", models[instrument])
	}
	adapted, first, second := filepath.Join(dir, "adapted"), cornTable(t, "m5", inTraining), cornTable(t, "mp5", paired)
	try(t, "transfer", models["m5"], first, second, "--output", adapted).wantFailure(t, 2, "--instrument")
	try(t, "transfer", models["m5"], first, second, "--output", models["m5"], "--instrument", "mp5").wantFailure(t, 2, "--output")
	wantPhrases(t, spectrad(t, "transfer", models["m5"], first, second, "--output", adapted, "--instrument", "mp5"), "15 samples", "interval")
	try(t, "transfer", adapted, first, second, "--output", adapted+"2", "--instrument", "mp6").wantFailure(t, 1, "transferred already")

	test := cornTable(t, "mp5", inTest)
	evaluate := func(model string) report.Report { return reportOf(t, "evaluate", model, test) }
	before, after, native := evaluate(models["m5"]), evaluate(adapted), evaluate(models["mp5"])
	for _, line := range []struct {
		name string
		r    report.Report
	}{{"m5 model", before}, {"transferred", after}, {"mp5 model", native}} {
		t.Logf("%-12s RMSEP %.3f, coverage %.2f, ok %.2f", line.name, line.r.Value.RMSE, line.r.Value.Coverage, line.r.OK)
	}
	if after.Value.RMSE > 1.3*native.Value.RMSE || after.Value.Coverage < 0.9 || after.OK < 0.9 || !after.Evaluated.Independent {
		t.Error("the transferred model falls short")
	}
	s, was := after.Setup, after.Transferred
	if s.Instrument != "mp5" || s.Note != "Grind first" || was.Setup.Instrument != "m5" || was.From != before.Model {
		t.Errorf("the model records %+v and %+v", s, was)
	}
	wantPhrases(t, spectrad(t, "evaluate", adapted, second), "Every row was in the training or transfer data")
}
