package e2e

import (
	"encoding/csv"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

// sineTable is synthetic. The numbers expected of it are from scikit-learn 1.9: PCA(2) of all its rows, and
// PLSRegression(2, scale=False) of the first 24, which are in the folds 10, 11 and 12. The rest are for testing.
func sineTable() string {
	var table strings.Builder
	table.WriteString("id,set,y,900,910,920,930,940,950")
	for i := range 30 {
		x := func(j float64) float64 { return 2 + math.Sin(0.7*float64(i+1)*j)/j }
		set := strconv.Itoa(10 + i%3)
		if i >= 24 {
			set = "Test"
		}
		fmt.Fprintf(&table, "\ns%d,%s,%v", i, set, 10+x(1)-2*x(3)+0.1*math.Cos(float64(i*i)))
		for j := range 6 {
			fmt.Fprintf(&table, ",%v", x(float64(j+1)))
		}
	}
	return table.String() + "\n"
}

// frame is a table that was exported, with each row's cells by their headings.
type frame []map[string]string

func readFrame(t *testing.T, dir, name string) (rows frame) {
	t.Helper()
	file, err := os.Open(filepath.Join(dir, name))
	check(t, err)
	defer file.Close()
	records, err := csv.NewReader(file).ReadAll()
	check(t, err)
	for _, record := range records[1:] {
		row := map[string]string{}
		for i, cell := range record {
			row[records[0][i]] = cell
		}
		rows = append(rows, row)
	}
	return rows
}

func (f frame) where(column, cell string) frame {
	return slices.DeleteFunc(slices.Clone(f), func(row map[string]string) bool { return row[column] != cell })
}

// numbers gives NaN for a cell that is none.
func (f frame) numbers(columns ...string) (numbers []float64) {
	for _, row := range f {
		for _, column := range columns {
			number, err := strconv.ParseFloat(row[column], 64)
			if err != nil {
				number = math.NaN()
			}
			numbers = append(numbers, number)
		}
	}
	return numbers
}

func wantNumbers(t *testing.T, what string, got []float64, want ...float64) {
	t.Helper()
	if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) <= 1e-6*(1+math.Abs(b)) }) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func wantUpToSign(t *testing.T, what string, got []float64, want ...float64) {
	t.Helper()
	if len(got) > 0 && got[0]*want[0] < 0 {
		for i := range got {
			got[i] = -got[i]
		}
	}
	wantNumbers(t, what, got, want...)
}

func wantInFile(t *testing.T, path string, texts ...string) {
	t.Helper()
	content, err := os.ReadFile(path)
	check(t, err)
	for _, text := range texts {
		if !strings.Contains(string(content), text) {
			t.Errorf("%s lacks %q", filepath.Base(path), text)
		}
	}
}

func TestATableWithoutLabelsIsExploredByPCA(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	table := writeFile(t, dir, "table.csv", sineTable())
	page := filepath.Join(dir, "pca.html")
	spectrad(t, "inspect", table, "--components", "2", "--by", "set", "--export", filepath.Join(dir, "a.csv"), "--report", page)
	wantNumbers(t, "loadings", readFrame(t, dir, "a-loadings.csv").numbers("loading"),
		0.99994002, 0.0056838697, -0.0060212721, 0.0043251428, -0.0038689879, 0.004209058,
		-0.0050592394, 0.99784031, 0.043722016, -0.029004608, 0.025512963, -0.02975435)
	wantNumbers(t, "variance", readFrame(t, dir, "a-variance.csv").numbers("explained_x"), 0.67410341, 0.16863402)
	wantNumbers(t, "scores", readFrame(t, dir, "a-scores.csv")[:1].numbers("comp_1", "comp_2", "t2", "q", "t2_limit_95", "q_limit_95"),
		0.56059632, 0.49552053, 2.4387431, 0.10431461, 6.9193701, 0.36918294)
	wantInFile(t, page, "PC1 (67.4%)", "Q residual", "Loadings")

	recipe := writeFile(t, dir, "crop.toml", `step = [{use = "crop", from = 910, to = 930}, {use = "minmax"}]`)
	spectrad(t, "inspect", table, "--recipe", recipe, "--export", filepath.Join(dir, "b.csv"))
	first := readFrame(t, dir, "b-preprocessed.csv")[:1].numbers("910", "930")
	wantNumbers(t, "pretreated", first, 1, 0)
	try(t, "inspect", table, "--by", "sett").wantFailure(t, 2, "set")
}

func TestAPLSModelIsLaidOpen(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	model := filepath.Join(dir, "model")
	recipe := writeFile(t, dir, "pls.toml", `step = [{use = "pls", components = 2}]`)
	table := writeFile(t, dir, "table.csv", sineTable())
	train := []string{
		"train", table, "--value", "y", "--recipe", recipe, "--split", "set", "--group", "id",
		"--keep-outliers", "--output", model,
	}
	summary := spectrad(t, append(train, "--export", filepath.Join(dir, "a.csv"))...)
	if !strings.Contains(summary, "s24, s25, s26, s27, s28, s29") || !strings.Contains(summary, "Software") {
		t.Errorf("the summary lacks the test set or the software:\n%s", summary)
	}
	wantNumbers(t, "coefficients", readFrame(t, dir, "a-coefficients.csv").where("feature", "").numbers("coefficient"),
		0.99095447, 0.19046616, -1.5727966, 0.066760567, -0.02523172, 0.75588683)
	wantNumbers(t, "VIP", readFrame(t, dir, "a-vip.csv").numbers("vip"),
		2.0953442, 0.17552638, 1.1310883, 0.053449532, 0.023606457, 0.54401115)
	second := readFrame(t, dir, "a-loadings.csv").where("component", "2")
	wantUpToSign(t, "loadings", second.numbers("loading"), 0.22821282, -0.29945496, 0.84246619, -0.063605087, 0.043004839, -0.41217453)
	wantUpToSign(t, "weights", second.numbers("weight"), 0.23529149, -0.14433918, 0.86496504, -0.026462825, 0.0075986554, -0.41818845)
	wantUpToSign(t, "score", readFrame(t, dir, "a-scores.csv")[:1].numbers("comp_2"), 0.26900042)
	wantNumbers(t, "cross-validation", readFrame(t, dir, "a-cv.csv")[:3].numbers("fold", "predicted"),
		10, 8.6908765, 11, 9.2125398, 12, 8.6781191)
	tested := []float64{6.4869302, 7.8879822, 8.0347252, 8.259883, 9.5829004, 8.7273397}
	wantNumbers(t, "test set", readFrame(t, dir, "a-test.csv").numbers("predicted"), tested...)
	wantNumbers(t, "members", readFrame(t, dir, "a-split.csv").where("set", "test").numbers("row", "in_model"),
		25, 0, 26, 0, 27, 0, 28, 0, 29, 0, 30, 0)

	spectrad(t, "predict", model, table, "--output", filepath.Join(dir, "answers.csv"))
	wantNumbers(t, "predict", readFrame(t, dir, "answers.csv")[24:].numbers("y_estimate"), tested...)
	spectrad(t, "inspect", model, "--export", filepath.Join(dir, "b.parquet"))
	wantInFile(t, filepath.Join(dir, "b-vip.parquet"), "PAR1")

	first, err := os.ReadFile(model)
	check(t, err)
	spectrad(t, train...)
	wantInFile(t, model, string(first))

	mistyped := writeFile(t, dir, "mistyped.csv", strings.Replace(sineTable(), "Test", "tset", 1))
	try(t, "train", mistyped, "--value", "y", "--split", "set", "--output", model).wantFailure(t, 1, "line 26", "tset")
	scores := writeFile(t, dir, "c-scores.csv", sineTable())
	try(t, "predict", model, scores, "--export", filepath.Join(dir, "c.csv")).wantFailure(t, 2, "name a file of its own")
}

func TestTheCurveOfErrorRisesWhereAModelOverfits(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	recipe := writeFile(t, dir, "pls.toml", `step = [{use = "pls", components = {from = 1, to = 15, step = 1}}]`)
	page := filepath.Join(dir, "page.html")
	before := time.Now()
	trainOnPeaks(t, "--value", "density", "--recipe", recipe, "--export", filepath.Join(dir, "a.csv"), "--report", page)
	curve := readFrame(t, dir, "a-curves.csv")
	errors := curve.numbers("error")
	if len(errors) != 15 || errors[14] <= slices.Min(errors) {
		t.Errorf("the errors are %v", errors)
	}
	wantNumbers(t, "the choice", curve.where("chosen", "1").numbers("error"), slices.Min(errors))
	wantInFile(t, page, "RMSECV against pls components", "reported on ")
	if today := time.Now().Format(time.DateOnly); today == before.Format(time.DateOnly) {
		wantInFile(t, page, today)
	}
}

// rebuilt is a row's answer from the tables: coefficients times preprocessed values, and the contributions of what is not linear.
func rebuilt(t *testing.T, dir, stem, row, response string) float64 {
	t.Helper()
	sums := map[string]float64{}
	spectra := readFrame(t, dir, stem+"-preprocessed.csv").where("row", row)
	coefficients := readFrame(t, dir, stem+"-coefficients.csv").where("response", response)
	for i, c := range coefficients {
		term := coefficients[i : i+1].numbers("coefficient")[0]
		if c["feature"] != "(Intercept)" {
			term *= spectra.where("pretreatment", c["pretreatment"]).numbers(c["position"] + c["feature"])[0]
		}
		sums[c["scale"]] += term
	}
	others := readFrame(t, dir, stem+"-contributions.csv").where("row", row).where("response", response).where("linear", "0")
	for i, contribution := range others.numbers("contribution") {
		sums[others[i]["scale"]] += contribution
	}
	return sums["root"]*math.Abs(sums["root"]) + sums["value"] + sums["score"]
}

func TestCoefficientsGiveTheModelsAnswers(t *testing.T) {
	t.Parallel()
	for name, steps := range map[string]string{
		"default":   `{use = "blend"}`,
		"selection": `{use = "snv"}, {use = "savgol", every = 2}, {use = "cars", runs = 20}, {use = "autoscale"}, {use = "pls"}`,
		"pcr":       `{use = "msc"}, {use = "pca", components = 5, whiten = true}, {use = "ridge"}`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			out := t.TempDir()
			recipe := writeFile(t, out, "recipe.toml", "step = ["+steps+"]")
			dir, model := trainOnPeaks(t, "--label", "species", "--value", "density", "--recipe", recipe, "--export", filepath.Join(out, "a.csv"))
			spectrad(t, "predict", model, filepath.Join(dir, "train.csv"), "--output", filepath.Join(out, "answers.csv"))
			for _, row := range []string{"1", "20", "36"} {
				answer := readFrame(t, out, "answers.csv").where("row", row)
				wantNumbers(t, "density", answer.numbers("density_estimate"), rebuilt(t, out, "a-density", row, "density"))
				var scores []float64
				for _, species := range threeTimbers {
					scores = append(scores, rebuilt(t, out, "a-species", row, species))
				}
				if best := threeTimbers[slices.Index(scores, slices.Max(scores))]; best != answer[0]["first_candidate"] {
					t.Errorf("row %s scores %v, and its answer is %v", row, scores, answer)
				}
			}
			if name == "selection" && len(readFrame(t, out, "a-density-wavelengths.csv")) != len(readFrame(t, out, "a-density-vip.csv")) {
				t.Error("the selected wavelengths are not those that have a VIP")
			}
		})
	}
}

func TestEveryCrossValidatedRowIsListedAndWhatIsMissingIsSaid(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	const rows = 2100
	table := writeFile(t, dir, "table.csv", peakTable(threeTimbers, rows/3, 1))
	recipe := writeFile(t, dir, "knn.toml", "split = {use = \"random\"}\nstep = [{use = \"knn\", k = 3}]")
	got := try(t, "train", table, "--value", "density", "--recipe", recipe, "--output", filepath.Join(dir, "m"),
		"--export", filepath.Join(dir, "a.csv"))
	if !strings.Contains(got.stderr, "No coefficients") || !strings.Contains(got.stderr, "No VIP") {
		t.Errorf("it said %s", got.stderr)
	}
	listed := readFrame(t, dir, "a-cv.csv")
	wantNumbers(t, "rows, and those of a fold", []float64{float64(len(listed)), float64(len(listed.where("fold", "5")))}, rows, rows/5)
	if tested := len(readFrame(t, dir, "a-test.csv")); tested == 0 || tested != len(readFrame(t, dir, "a-split.csv").where("set", "test")) {
		t.Errorf("the split does not list its %d test rows", tested)
	}
}
