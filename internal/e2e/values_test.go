package e2e

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"spectrad/internal/api"
	"spectrad/internal/record"
)

func TestEachOutputIsAsIfTrainedAlone(t *testing.T) {
	t.Parallel()
	text, err := os.ReadFile(cupTable(t, calibrationCups("wheat", "barley")...))
	check(t, err)
	lines := strings.Split(string(text), "\n")
	// Every fifth row lacks its moisture, and the first its class.
	for i := 1; i < len(lines); i += 5 {
		lines[i] = strings.Join(slices.Replace(strings.Split(lines[i], ","), 3, 4, ""), ",")
	}
	lines[1] = strings.Replace(lines[1], "wheat", "", 1)
	dir := t.TempDir()
	table := writeFile(t, dir, "gaps.csv", strings.Join(lines, "\n"))
	unseen := cupTable(t, cupOf{"wheat", 12, 13}, cupOf{"barley", 10, 15})
	answers := func(flags ...string) []record.Answer {
		model := fmt.Sprint(dir, "/", len(flags), flags[1], ".model")
		spectrad(t, append([]string{"train", table, "--output", model}, flags...)...)
		return jsonLines[record.Answer](t, spectrad(t, "predict", model, unseen, "--declared", "wheat", "--json"))
	}
	together := answers("--label", "grain", "--value", "protein", "--value", "moisture")
	for i, alone := range answers("--label", "grain") {
		if got := together[i]; got.Label == "" || got.Verdict != alone.Verdict || !reflect.DeepEqual(got.Candidates, alone.Candidates) {
			t.Errorf("the label is %+v, and alone %+v", got, alone)
		}
	}
	for _, column := range []string{proteinColumn, moistureColumn} {
		model := dir + "/alone.model"
		spectrad(t, "train", table, "--output", model, "--value", column)
		for i, alone := range jsonLines[record.Answer](t, spectrad(t, "predict", model, unseen, "--json")) {
			if got := together[i].Values[column]; !reflect.DeepEqual(got, alone.Values[column]) || *got.Value != *alone.Value {
				t.Errorf("%s is %+v, and alone %+v", column, got.Estimate, alone.Estimate)
			}
		}
	}
	try(t, "train", table, "--output", dir+"/x.model", "--value", "protein", "--value", "moistrue").wantFailure(t, 2, moistureColumn)
	try(t, "train", table, "--output", dir+"/x.model", "--value", "protein", "--value", proteinColumn).wantFailure(t, 2, "twice")
}

func TestALotSumsUpEveryValueOnItsProductsTerms(t *testing.T) {
	t.Parallel()
	var cups []cupOf
	for _, protein := range []float64{13, 10} {
		for n := range 6 {
			cups = append(cups, cupOf{"wheat", protein + 0.05*float64(n), 14})
		}
	}
	s, _ := analyser(t, grainProducts(t), cups...)
	for i, want := range []record.Verdict{record.Pass, record.Fail} {
		s.do("lot", "open", fmt.Sprint("L", i))
		for range 6 {
			s.scan()
		}
		lot := jsonLines[record.Lot](t, s.do("lot", "close", "--json"))[0]
		protein := lot.Values[proteinColumn]
		truth := (cups[6*i].protein + 0.125) * 88 / 86
		if lot.Verdict != want || lot.Product != "wheat" || !lot.Bulk || protein.Count != 6 ||
			protein.Mean.Low > truth || protein.Mean.High < truth {
			t.Errorf("protein of %g gives %+v in %+v", truth, protein.Mean, lot)
		}
		if moisture := lot.Values[moistureColumn]; math.Abs(moisture.Mean.Value-14) > 0.2 || moisture.Verdict != "" {
			t.Errorf("moisture is %+v", moisture.Mean)
		}
	}
	if shown := s.do("lot", "show", "L1"); strings.Contains(shown, "kernel") || !strings.Contains(shown, "% at 12% moisture") {
		t.Errorf("the lot is shown as\n%s", shown)
	}
	evidence := filepath.Join(t.TempDir(), "lot.evidence")
	s.do("lot", "evidence", "L1", "--output", evidence)
	key := writeFile(t, t.TempDir(), "key", s.do("key"))
	if said := spectrad(t, "verify", evidence, "--key", key); !strings.Contains(said, "the same counts, intervals and verdict") {
		t.Errorf("of its evidence, verify says\n%s", said)
	}
	page := filepath.Join(t.TempDir(), "lot.html")
	s.do("lot", "certificate", "L1", "--output", page)
	certificate, err := os.ReadFile(page)
	check(t, err)
	if !bytes.Contains(certificate, []byte("protein (%), at 12% moisture")) || bytes.Contains(bytes.ToLower(certificate), []byte("kernel")) {
		t.Errorf("the certificate is\n%s", certificate)
	}
	s.try("lot", "open", "--at-most", "15").wantFailure(t, 2, "--value")
	s.do("lot", "open", "L2", "--at-most", "13", "--value", "moisture")
	s.scan("--attach", "farmer==Li", "--attach", "lot=7")
	s.scan()
	if lot := s.lot("close"); lot.Verdict != record.Fail || lot.Code != record.MeanTooHigh {
		t.Errorf("a damp lot is %s: %s", lot.Verdict, lot.Reason)
	}

	exported := filepath.Join(t.TempDir(), "results.csv")
	s.do("export", "results", "--output", exported)
	text, err := os.ReadFile(exported)
	check(t, err)
	rows, err := csv.NewReader(bytes.NewReader(text)).ReadAll()
	check(t, err)
	last := s.results()[14]
	for heading, want := range map[string]any{
		"product": "wheat", proteinColumn: *last.Values[proteinColumn].Value, moistureColumn + "_low": last.Values[moistureColumn].Estimate.Low,
		proteinColumn + "_moisture_basis": 12, "farmer": "'=Li", "attached_lot": 7,
	} {
		if i := slices.Index(rows[0], heading); i < 0 || rows[15][i] != fmt.Sprint(want) {
			t.Errorf("%s should be %v in %q", heading, want, rows[15])
		}
	}
}

func TestAPLCChoosesTheProductAndReadsEveryValue(t *testing.T) {
	t.Parallel()
	plc := newController(t)
	s, _ := analyser(t, plc.keys("")+grainProducts(t), cupOf{"barley", 12, 13}, cupOf{"wheat", 10, 14}, cupOf{"wheat", 10, 14})
	plc.write(0, 0)
	plc.write(22, 2)
	plc.measure(1)
	plc.write(22, 1)
	plc.measure(2)
	words, err := plc.mbpoll("-t 3 -r 200 -c 8")
	check(t, err)
	// The trigger, ok, wheat and fail; and after the protein's two words, ok and fail.
	if got := strings.Join(slices.Delete(words, 4, 6), " "); got != "2 1 1 2 1 2" {
		t.Errorf("the registers hold %s", got)
	}
	wantFloat := func(register int, want float64) {
		t.Helper()
		read, err := plc.mbpoll(fmt.Sprint("-t 4:float -B -r ", 100+register))
		check(t, err)
		if got, _ := strconv.ParseFloat(read[0], 64); !(math.Abs(got-want) < 1e-3) {
			t.Errorf("register %d holds %s, and should hold %g", register, read[0], want)
		}
	}
	results := s.results()
	wantFloat(204, *results[1].Values[proteinColumn].Value)
	wantFloat(208, *results[1].Values[moistureColumn].Value)
	if results[0].Product != "Barley" || results[0].Status != record.OK {
		t.Errorf("product 2 gives %+v", results[0])
	}
	s.lot("open")
	plc.measure(3)
	plc.measure(4)
	plc.measure(5)
	wantFloat(404, s.lot("show").Values[moistureColumn].Mean.Value)
	plc.write(22, 9)
	if in := plc.measure(6); in.status != 6 {
		t.Errorf("a product that there is not gives the status %d", in.status)
	}
}

func TestAControlSampleHoldsEachValue(t *testing.T) {
	t.Parallel()
	s, dir := watchedFolder(t, "settle = '10ms'\n"+grainProducts(t))
	s.start()
	files := 0
	save := func(cup cupOf, command ...string) *process {
		files++
		p := launch(t, exec.Command(binary, append(command, "--json", "--config", s.config)...))
		s.until("the command waits", func(status api.Status) bool { return status.Instruments[0].AwaitsFile })
		file := filepath.Join(t.TempDir(), fmt.Sprint(files, ".jdx"))
		// Another number of cups has other noise, so that no file is a copy.
		table, err := os.ReadFile(cupTable(t, slices.Repeat([]cupOf{cup}, files)...))
		check(t, err)
		first := writeFile(t, t.TempDir(), "cup.csv", strings.Join(strings.Split(string(table), "\n")[:2], "\n"))
		spectrad(t, "convert", first, "--unit", "nm", "--quantity", "reflectance", "--output", file)
		check(t, os.Rename(file, filepath.Join(dir, filepath.Base(file))))
		p.wait()
		return p
	}
	reading := func(p *process) record.ControlReading {
		t.Log(p.stderr.String())
		return jsonLines[record.ControlReading](t, p.stdout.String())[0]
	}
	if got := reading(save(cupOf{"wheat", 12, 13}, "control", "register", "check wheat", "--max-shift", "20")); len(got.Values) != 2 {
		t.Fatalf("registered as %+v", got)
	}
	// As a spectrum, this is well within the control sample's limit.
	if got := reading(save(cupOf{"wheat", 13, 13}, "control", "measure")); got.Code != record.ControlValueMoved {
		t.Errorf("with a percent more protein it reads %+v", got)
	}
	got := jsonLines[scanned](t, save(cupOf{"wheat", 11, 12}, "scan").stdout.String())[0]
	if got.Code != record.ControlValueMoved || got.Values[proteinColumn].Value != nil || got.Values[moistureColumn].Value == nil {
		t.Errorf("the next sample is %+v", got.Answer)
	}
	save(cupOf{"wheat", 12, 13}, "control", "measure")
	if got := jsonLines[scanned](t, save(cupOf{"wheat", 11, 12}, "scan").stdout.String())[0]; got.Status != record.OK {
		t.Errorf("once it is back, a sample is %+v", got.Answer)
	}
	s.wantReplay()
}
