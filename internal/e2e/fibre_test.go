package e2e

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"spectrad/internal/api"
	"spectrad/internal/e2e/testenv"
	"spectrad/internal/record"
)

func TestLeavesGoThroughTheFibreSpectrometers(t *testing.T) {
	t.Parallel()
	l := trainOnLeaves(t, "leaf_species_asd.csv", "nm", 900, 1700)
	for _, driver := range []string{"insion", "ocean"} {
		t.Run(driver, func(t *testing.T) { l.replay(t, driver, "trigger = 'continuous'\nscans = 100", 0.9, 0.97) })
	}
}

func TestEightSpotsOnTheINSIONGiveOneNumber(t *testing.T) {
	t.Parallel()
	text, err := os.ReadFile(testenv.Shared(t, "data/spectra/gasoline_nir.csv"))
	check(t, err)
	header, rows, _ := strings.Cut(string(text), "\n")
	sets := map[string]string{}
	octane := map[string]float64{}
	for row := range strings.Lines(rows) {
		cells := strings.SplitN(row, ",", 4)
		sets[cells[1]] += row
		octane[cells[0]], err = strconv.ParseFloat(cells[2], 64)
		check(t, err)
	}
	dir := t.TempDir()
	model := filepath.Join(dir, "octane.model")
	unseen := writeFile(t, dir, "test.csv", header+"\n"+sets["test"])
	spectrad(t, "train", writeFile(t, dir, "train.csv", header+"\n"+sets["train"]),
		"--value", "octane", "--unit", "nm", "--quantity", "absorbance", "--output", model)
	predicted := jsonLines[record.Answer](t, spectrad(t, "predict", model, unseen, "--json"))

	keys := fmt.Sprintf("model = %q\nspots = 8\ntrigger = 'continuous'", model)
	s := newSite(t, simulated("bench", "insion", unseen, "absorbance", keys, ""))
	s.do("run", "--until-done")
	results := s.results()
	if len(results) != 10 {
		t.Fatalf("%d results", len(results))
	}
	var squares, covered float64
	for i, result := range results {
		if result.Estimate == nil || len(result.Spots) != 8 || result.Scans != 30 {
			t.Fatalf("got %+v", result)
		}
		got := *result.Estimate
		truth := octane[result.Sample]
		if clean := predicted[i]; result.Status != clean.Status || got.Value < clean.Estimate.Low || got.Value > clean.Estimate.High {
			t.Errorf("the station says %+v, and predict %+v", result.Answer, clean)
		}
		squares += (got.Value - truth) * (got.Value - truth) / 10
		covered += fractionIf(got.Low < truth && truth < got.High, 10)
	}
	// On the table itself, the manual of R's pls package reaches 0.23 to 0.24.
	t.Logf("RMSEP %.3f, and %.0f%% of the intervals hold the truth", math.Sqrt(squares), 100*covered)
	if squares > 0.4*0.4 || covered < 0.75 {
		t.Error("want at most 0.4, and at least 80%")
	}
}

func TestAnINSIONWithoutALampSwitchGetsItsDarkFromTheOperator(t *testing.T) {
	t.Parallel()
	d := startDesk(t, "insion")
	s := newSite(t, d.section("bench", "insion", "[instrument.insion]\nbad_pixels = [77]"))
	d.act("fault hot-pixel")
	s.start()
	s.until("the port is open", func(now api.Status) bool { return now.Instruments[0].Serial != "" })
	if second := newSite(t, d.section("bench", "insion", "")).try("check"); second.code != 1 || !strings.Contains(second.stdout, "is busy") {
		t.Errorf("a second station on the same port: %+v", second)
	}
	s.try("reference", "white").wantFailure(t, 1, "spectrad reference dark")
	s.try("reference", "dark").wantFailure(t, 1, "light reaches")
	// The white chooses another exposure, which needs a dark of its own.
	for _, target := range []string{"dark", "white", "dark"} {
		d.act(target)
		s.do("reference", target)
	}
	d.act("s2")
	s.scan().wantRipple(t, 2)
	d.act("fault cooler")
	if got := s.scan(); got.Status != record.BadScan || !strings.Contains(got.Reason, "cooler") {
		t.Errorf("a warm detector gave %s: %s", got.Status, got.Reason)
	}
}

func TestEachWiringGivesTheTrueSpectrum(t *testing.T) {
	t.Parallel()
	source := rippleTable(t, 1)
	wirings := []struct{ driver, keys, simulate string }{
		{"insion", "[instrument.insion]\nlamp = 'board'\nbaud = 921600", ""},
		{"insion", "[instrument.insion]\nlamp = 'board'", "faults = ['no-shutter']"},
		{"insion", "[instrument.insion]\nmodule = 'NIR'\nlamp = '450nm'\nlamp_current = 200", ""},
		{"ocean", "[instrument.ocean]\nlamp = true", "product = 'NIRQuest256'"},
		{"ocean", "exposure = '15ms'", "product = 'Flame-NIR'\nfaults = ['split']"},
	}
	var sections []string
	for i, w := range wirings {
		sections = append(sections, simulated(fmt.Sprint(i), w.driver, source, "reflectance", w.keys, w.simulate))
	}
	s := newSite(t, sections...)
	s.do("check")
	s.start()
	for i := range wirings {
		s.scan("--instrument", fmt.Sprint(i)).wantRipple(t, 0)
	}
}

func TestTheOceanSimulatorSaysWhereItRuns(t *testing.T) {
	try(t, "simulate", "ocean", "--source", "spectra.csv").wantFailure(t, 2, "[instrument.simulate]")
}

func TestAStationWaitsForItsDetectorToCool(t *testing.T) {
	t.Parallel()
	const keys = "trigger = 'continuous'\n[instrument.ocean]\ncooler = -20"
	s := newSite(t, simulated("bench", "ocean", rippleTable(t, 1), "reflectance", keys, ""))
	s.try("run", "--until-done").wantFailure(t, 0, "set to -20.0 °C")
	if results := s.results(); len(results) != 1 || results[0].Status != record.OK {
		t.Errorf("got %+v", results)
	}
}
