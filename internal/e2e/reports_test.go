package e2e

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"spectrad/internal/record"
	"spectrad/internal/train/report"
	"spectrad/simulators/tray"
)

func reportOf(t *testing.T, args ...string) report.Report {
	t.Helper()
	return jsonLines[report.Report](t, spectrad(t, append(args, "--json")...))[0]
}

func wantPhrases(t *testing.T, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			t.Errorf("%q is missing from:\n%.3000s", phrase, text)
		}
	}
}

func readPage(t *testing.T, path string) string {
	t.Helper()
	page, err := os.ReadFile(path)
	check(t, err)
	return string(page)
}

// newSpecimens keeps a peakTable's specimens apart from those of another.
func newSpecimens(table string) string {
	head, rows, _ := strings.Cut(table, "\n")
	return head + "\n" + strings.ReplaceAll(rows, ",s", ",new")
}

func TestTrainAndInspectShowOneReport(t *testing.T) {
	dir := t.TempDir()
	species := []string{"<script>", "紫檀", "oak\x1b[2J"}
	table := writeFile(t, dir, "train.csv", strings.Replace(peakTable(species, 20, 1), "r4,s4,north,紫檀", "r4,s4,north,<script>", 1))
	model := filepath.Join(dir, "model")
	page := filepath.Join(dir, "a.html")
	again := filepath.Join(dir, "b.html")
	summary := spectrad(t, "train", table, "--label", "species", "--output", model, "--report", page)
	wantPhrases(t, summary, "900–998 (50 channels)", "site, density", "Named right", "False mismatch", "False match", "Given a name",
		"labelled <script>, but looks like 紫檀")
	if strings.Contains(summary, "\x1b") {
		t.Error("a label's escape code reached the terminal")
	}
	if spectrad(t, "inspect", model, "--report", again) != summary || readPage(t, again) != readPage(t, page) {
		t.Error("inspect shows something else than train did")
	}
	wantPhrases(t, readPage(t, page), "&lt;script&gt;", "紫檀", "Confusion matrix", "Spectra by class", "Scores", "The trade-off")
	for _, precious := range []string{model, dir} {
		try(t, "inspect", model, "--report", precious).wantFailure(t, 2, "--report")
	}
	try(t, "train", table, "--label", "species", "--output", again+"x", "--report", again+"x").wantFailure(t, 2, "--report")
}

func TestEvaluateSaysWhatWasTrainedOn(t *testing.T) {
	dir, model := trainOnPeaks(t, "--label", "species", "--quantity", "reflectance")
	// The same rows under other names and in per cent are still the same rows.
	disguised := writeFile(t, dir, "percent.csv", strings.ReplaceAll(newSpecimens(peakTable(threeTimbers, 12, 100)), "\nr", "\nx"))
	wantPhrases(t, spectrad(t, "evaluate", model, disguised, "--quantity", "reflectance%"),
		"Every row was in the training data", "not independent")

	fresh := newSpecimens(peakTable(threeTimbers, 5, 1))
	_, trainedOn, _ := strings.Cut(peakTable(threeTimbers, 12, 1), "\n")
	for name, c := range map[string]struct {
		table            string
		trained, related int
	}{
		"fresh": {fresh, 0, 0}, "mixed": {fresh + trainedOn, 36, 0}, "rescanned": {peakTable(threeTimbers, 5, 1), 0, 15},
	} {
		r := reportOf(t, "evaluate", model, writeFile(t, dir, name+".csv", c.table))
		if e := r.Evaluated; r.Rows != 15 || e.Trained != c.trained || e.Related != c.related || e.Independent != (c.related == 0) {
			t.Errorf("%s: %d rows, %+v", name, r.Rows, e)
		}
	}
}

func TestEvaluateAgreesWithPredict(t *testing.T) {
	dir, model := trainOnPeaks(t, "--value", "density")
	text := newSpecimens(peakTable(threeTimbers, 7, 1))
	table := writeFile(t, dir, "test.csv", text)
	page := filepath.Join(dir, "page.html")
	var squares, sum float64
	for i, answer := range jsonLines[record.Answer](t, spectrad(t, "predict", model, table, "--json")) {
		measured, err := strconv.ParseFloat(strings.Split(strings.Split(text, "\n")[i+1], ",")[4], 64)
		check(t, err)
		miss := answer.Estimate.Value - measured
		sum += miss
		squares += miss * miss
	}
	v := reportOf(t, "evaluate", model, table, "--report", page).Value
	if math.Abs(v.RMSE-math.Sqrt(squares/21)) > 1e-12 || math.Abs(v.Bias-sum/21) > 1e-12 {
		t.Errorf("RMSEP %v and bias %v, but predict gives %v and %v", v.RMSE, v.Bias, math.Sqrt(squares/21), sum/21)
	}
	wantPhrases(t, readPage(t, page), "Predicted against measured", fmt.Sprintf("RPD %.2f", v.RPD))

	lines := strings.SplitAfter(text, "\n")
	flawed := lines[0] + lines[1] + "flat,f,north,oak,0.5" + strings.Repeat(",0", 50) + "\nblank,b,north,oak," + strings.Repeat(",1", 50)
	wantPhrases(t, spectrad(t, "evaluate", model, writeFile(t, dir, "flawed.csv", flawed), "--report", page),
		"flawed.csv: 1 row", "bad_scan", "line 3", "without a usable density", "line 4")
	try(t, "evaluate", model, table, "--label", "species").wantFailure(t, 2, "--value")
	try(t, "evaluate", model, table, "--value", "densty").wantFailure(t, 2, `"density"`)
}

func TestEvaluateCountsClassesThatTheModelLacksApart(t *testing.T) {
	dir, model := trainOnPeaks(t, "--label", "species")
	species := slices.Concat([]string{"DALBERGIA  retusa"}, threeTimbers[1:], []string{"Tectona grandis"})
	page := filepath.Join(dir, "page.html")
	r := reportOf(t, "evaluate", model, writeFile(t, dir, "test.csv", newSpecimens(peakTable(species, 6, 1))), "--report", page)
	f := r.Evaluated.Foreign
	if r.Rows != 18 || r.Figures.Classes.Accuracy != 1 || f.Rows != 6 || f.Named != 0 || !slices.Equal(f.Labels, species[3:]) {
		t.Errorf("%d known rows, %+v, %+v", r.Rows, r.Figures.Classes, f)
	}
	only := writeFile(t, dir, "only.csv", peakTable(species[3:], 6, 1))
	wantPhrases(t, spectrad(t, "evaluate", model, only, "--report", page), "No row is of a class that the model knows")
}

func TestEvaluateReadsAFolderOfImages(t *testing.T) {
	dir := t.TempDir()
	rig := tray.NewRig(300, 300)
	rice := tray.Rice()
	rig.Axis.X = []float64{430, 540, 660, 850}
	references := []string{"--dark", writeCube(t, dir, "dark", rig.Dark()), "--white", writeCube(t, dir, "white", rig.White())}
	for i := range 8 {
		folder := filepath.Join(dir, []string{"train", "test"}[i/6], rice[i%2].Name)
		writeCube(t, folder, fmt.Sprint(i), rig.Compose(tray.Load{Seed: uint64(i), Kernels: slices.Repeat(rice[i%2:][:1], 10)}).Counts)
	}
	model := filepath.Join(dir, "model")
	spectrad(t, append([]string{"train", filepath.Join(dir, "train"), "--output", model}, references...)...)
	evaluate := append([]string{"evaluate", model, filepath.Join(dir, "test")}, references...)
	r := reportOf(t, evaluate...)
	if r.Rows != 20 || r.Evaluated.Specimens != 2 || !r.Evaluated.Independent || r.Figures.Classes.Accuracy < 0.7 {
		t.Errorf("%d rows, %+v, %+v", r.Rows, r.Evaluated, r.Figures.Classes)
	}
	try(t, append(evaluate, "--pixel-scale", "3")...).wantFailure(t, 1, "pixel scale")
}
