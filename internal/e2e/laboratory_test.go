package e2e

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"spectrad/internal/train/labcheck"
	"spectrad/internal/train/report"
	"spectrad/internal/workflow/laboratory"
)

// analysedGrain gives the protein and the oil of the nth synthetic sample, as a laboratory finds them, and its spectrum.
func analysedGrain(n int) (protein, oil float64, reflectance func(nm float64) float64) {
	random := rand.New(rand.NewPCG(uint64(n), 7))
	trueProtein := 9 + 6*random.Float64()
	trueOil := 2 + 2*random.Float64()
	level := 0.55 + 0.05*random.Float64()
	reflectance = func(nm float64) float64 {
		band := func(centre float64) float64 { return math.Exp(-(nm - centre) * (nm - centre) / 3600) }
		return level - 0.015*trueProtein*band(1500) - 0.04*trueOil*band(1750) + 0.001*random.NormFloat64()
	}
	return trueProtein + 0.1*random.NormFloat64(), trueOil + 0.04*random.NormFloat64(), reflectance
}

func analysedGrainTable(t *testing.T, first, count int) string {
	t.Helper()
	var text strings.Builder
	text.WriteString("id,protein_pct,oil_pct")
	for nm := 1100; nm <= 2400; nm += 10 {
		fmt.Fprint(&text, ",", nm)
	}
	for n := first; n < first+count; n++ {
		protein, oil, reflectance := analysedGrain(n)
		fmt.Fprintf(&text, "\nG-%d,%.3f,%.3f", n, protein, oil)
		for nm := 1100.0; nm <= 2400; nm += 10 {
			fmt.Fprintf(&text, ",%.5f", reflectance(nm))
		}
	}
	return writeFile(t, t.TempDir(), "grain.csv", text.String()+"\n")
}

// laboratorySheet is as a laboratory types it, with protein that is higher by some bias.
func laboratorySheet(header string, first, count int, bias float64) string {
	lines := []string{header}
	for n := first; n < first+count; n++ {
		protein, oil, _ := analysedGrain(n)
		lines = append(lines, strings.ReplaceAll(fmt.Sprintf("g-%d;%.2f %%;%.2f", n, protein+bias, oil), ".", ","))
	}
	return strings.Join(lines, "\n") + "\n"
}

func (s *site) scanAnalysedGrain(first, count int) {
	s.t.Helper()
	for n := first; n < first+count; n++ {
		s.scan("--sample", fmt.Sprint("G-", n))
	}
}

func (s *site) chartOf(column string) laboratory.Chart {
	s.t.Helper()
	charts := jsonLines[laboratory.Chart](s.t, s.do("laboratory", "chart", "--json"))
	i := slices.IndexFunc(charts, func(chart laboratory.Chart) bool { return chart.Column == column })
	if i < 0 {
		s.t.Fatalf("there is no chart of %s among %+v", column, charts)
	}
	return charts[i]
}

func TestAStationIsKeptTrueToALaboratory(t *testing.T) {
	t.Parallel()
	model := filepath.Join(t.TempDir(), "grain.model")
	spectrad(t, "train", analysedGrainTable(t, 0, 60), "--value", "protein_pct", "--value", "oil_pct",
		"--unit", "nm", "--quantity", "reflectance", "--output", model)
	s := newSite(t, simulated("bench", "asd", analysedGrainTable(t, 100, 30), "reflectance", fmt.Sprintf("scans = 5\nmodel = %q", model), ""))
	station := s.start()
	s.scanAnalysedGrain(100, 18)
	s.wantSpreadProposals()
	s.wantMistakesQueried()

	// The laboratory finds more protein, has mistyped one value, and lists samples from elsewhere.
	const bias = 0.6
	sheet := laboratorySheet("Sample;Protein (%);oil", 100, 16, bias) + "G-116;120,9 %;n/a\nG-117;11,O9;\ng 0101;11;3\nX-2;12;3\n"
	got := s.try("label", "--table", writeFile(t, s.dir, "lab.csv", sheet))
	got.wantFailure(t, 1, `"g 0101"`, `"X-2"`, `"11,O9"`)
	wantPhrases(t, got.stdout, "Results labelled: 17.", "protein_pct on bench: OUT OF CONTROL", "oil_pct on bench: No signal")
	s.alarmed("laboratory_drift", true)
	chart := s.chartOf("protein_pct")
	if math.Abs(chart.Check.Bias.Figure+bias) > 0.15 || !slices.Contains(chart.Signals, labcheck.BiasSignal) || !chart.Points[16].Outlier {
		t.Errorf("the chart has %+v, %v and %+v", chart.Check, chart.Signals, chart.Points[16])
	}
	wantPhrases(t, s.do("laboratory", "chart"), "BEYOND", "ask the laboratory")
	s.wantResidualsExported(chart.Points[0])
	if left := jsonLines[laboratory.Proposal](t, s.do("laboratory", "propose", "--json")); len(left) != 1 || left[0].Sample != "G-117" {
		t.Errorf("with one sample unchecked, it proposes %+v", left)
	}
	s.try("teach", "train", "--label", "protein_pct").wantFailure(t, 1, "measured numbers", "adjust")
	s.try("teach", "train", "--label", "protien").wantFailure(t, 1, "protein_pct")

	samples := filepath.Join(s.dir, "samples.csv")
	adjusted := filepath.Join(s.dir, "adjusted.model")
	s.do("export", "training", "--output", samples)
	wantPhrases(t, spectrad(t, "adjust", model, samples, "--output", adjusted), "G-116", "bias")
	if parts := reportOf(t, "evaluate", model, samples, "--value", "oil_pct", "--by", "time:year").Evaluated.Parts; len(parts) == 0 {
		t.Error("the exported samples are not split by their time")
	}
	s.do("model", "use", adjusted)
	s.alarmed("laboratory_drift", false)
	s.scanAnalysedGrain(118, 12)
	s.wantReplay()

	// The values come when the station has stopped, and the frames are gone.
	station.stop()
	check(t, os.RemoveAll(filepath.Join(s.data(), "sessions")))
	s.do("label", "--table", writeFile(t, s.dir, "lab.csv", laboratorySheet("id;Crude;oil", 118, 12, bias)), "--rename", "crude=protein")
	if now := s.chartOf("protein_pct"); len(now.Points) != 12 || now.Signals != nil || now.Model == chart.Model {
		t.Errorf("the adjusted model's chart is %+v", now)
	}
	if rows := s.exported("training"); len(rows) != 1+17 {
		t.Errorf("%d samples are exported with a spectrum", len(rows)-1)
	}
	s.start()
	s.scan()
	s.do("model", "rollback")
	s.alarmed("laboratory_drift", true)
}

func (s *site) wantSpreadProposals() {
	s.t.Helper()
	var proteins []float64
	for _, p := range jsonLines[laboratory.Proposal](s.t, s.do("laboratory", "propose", "--count", "5", "--json")) {
		protein, _, _ := analysedGrain(99 + int(p.Seq))
		proteins = append(proteins, protein)
	}
	if len(proteins) != 5 || slices.Max(proteins)-slices.Min(proteins) < 4 {
		s.t.Errorf("the proposed samples have %.1f protein", proteins)
	}
}

func (s *site) wantMistakesQueried() {
	t := s.t
	t.Helper()
	label := func(header string) outcome {
		return s.try("label", "--table", writeFile(t, s.dir, "lab.csv", laboratorySheet(header, 100, 3, 0)))
	}
	label("id;protien;oil").wantFailure(t, 1, `"protien"`, `"protein_pct"`)
	label("id;protein (g/kg);oil").wantFailure(t, 1, `"protein_pct"`)
	s.try("label", "--sample", "G-100", "protien=11").wantFailure(t, 1, `"protein_pct"`, "--new")
	s.try("label", "--seq", "1", "protein=high").wantFailure(t, 1, "not surely a number")
	s.try("export", "training", "--output", filepath.Join(s.dir, "none.csv")).wantFailure(t, 1, "no labelled sample")
	s.do("label", "--sample", "G-100", "--new", "proteid=11")
	s.do("label", "--sample", "G-100", "proteid=")
}

func (s *site) wantResidualsExported(point laboratory.Point) {
	s.t.Helper()
	rows := s.exported("laboratory", "--sample", point.Sample)
	cell := func(name string) float64 {
		number, err := strconv.ParseFloat(rows[2][slices.Index(rows[0], name)], 64)
		check(s.t, err)
		return number
	}
	if len(rows) != 3 || cell("predicted") != point.Predicted || cell("reference") != point.Reference || cell("residual") != point.Residual {
		s.t.Errorf("%+v is exported as %q", point, rows)
	}
}

func TestAnEvaluationIsSplitByDate(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	model := filepath.Join(dir, "grain.model")
	spectrad(t, "train", analysedGrainTable(t, 0, 40), "--value", "protein_pct", "--value", "oil_pct", "--output", model)
	text, err := os.ReadFile(analysedGrainTable(t, 100, 40))
	check(t, err)
	lines := strings.Split(strings.TrimSpace(string(text)), "\n")
	lines[0] = "date," + lines[0]
	for i := range lines[1:] {
		lines[i+1] = fmt.Sprintf("%d.%d.2027,%s", 1+i%20, 1+i/20, lines[i+1])
	}
	table := writeFile(t, dir, "dated.csv", strings.Join(lines, "\n"))
	residuals := filepath.Join(dir, "residuals.csv")
	whole := jsonLines[report.Whole](t, spectrad(t, "evaluate", model, table, "--by", "date", "--residuals", residuals, "--json"))[0]
	for _, output := range whole.Outputs {
		parts := output.Evaluated.Parts
		if len(parts) != 2 || parts[1].Name != "2027-02" || parts[1].Rows != 20 || parts[1].Check.Samples != 20 {
			t.Errorf("%s is split into %+v", output.Target, parts)
		}
	}
	text, err = os.ReadFile(residuals)
	check(t, err)
	if !strings.HasPrefix(string(text), "id,column,status,predicted,low,high,reference,residual,date\nG-100,protein_pct,ok,") ||
		strings.Count(string(text), "\n") != 1+2*40 {
		t.Errorf("the residuals are:\n%s", text)
	}
	try(t, "evaluate", model, table, "--by", "dtae").wantFailure(t, 2, `"date"`)
	try(t, "evaluate", model, table, "--residuals", table).wantFailure(t, 2, "--residuals")
}
