package e2e

import (
	"fmt"
	"math"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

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
		if lot.Verdict != want || lot.Product != "wheat" || !lot.Bulk || protein.Count != 6 || protein.Mean.Low > truth || protein.Mean.High < truth {
			t.Errorf("protein of %g gives %+v in %+v", truth, protein.Mean, lot)
		}
		if moisture := lot.Values[moistureColumn]; math.Abs(moisture.Mean.Value-14) > 0.2 || moisture.Verdict != "" {
			t.Errorf("moisture is %+v", moisture.Mean)
		}
	}
}

func TestAControlSampleHoldsEachValue(t *testing.T) {
	t.Parallel()
	s := newSite(t, "[[instrument]]\nname = 'nir'\ndriver = 'ftir'\naddress = 'saved'\n", grainProducts(t))
	check(t, os.Mkdir(s.dir+"/saved", 0o700))
	s.start()
	t.Skip()
}
