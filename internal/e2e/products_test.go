package e2e

import (
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"spectrad/internal/api"
	"spectrad/internal/record"
)

// cupOf is a synthetic sample of grain.
type cupOf struct {
	grain             string
	protein, moisture float64
}

// cupTable writes the reflectance of cups, in which each constituent and each grain has a band.
func cupTable(t testing.TB, cups ...cupOf) string {
	t.Helper()
	random := rand.New(rand.NewPCG(1, uint64(len(cups))))
	text := []byte("id,grain,protein (%),moisture [%]")
	for nm := 1000; nm <= 2400; nm += 20 {
		text = fmt.Appendf(text, ",%d", nm)
	}
	for n, cup := range cups {
		text = fmt.Appendf(text, "\ncup-%d,%s,%.2f,%.2f", n, cup.grain,
			cup.protein+0.15*random.NormFloat64(), cup.moisture+0.1*random.NormFloat64())
		own := map[string]float64{"wheat": 1250, "barley": 1450, "gravel": 1700}[cup.grain]
		for nm := 1000.0; nm <= 2400; nm += 20 {
			band := func(at float64) float64 { return math.Exp(-(nm - at) * (nm - at) / (90 * 90)) }
			y := 0.7 - 0.1*band(own) - 0.012*cup.protein*band(2180) - 0.015*cup.moisture*band(1940)
			text = fmt.Appendf(text, ",%.5f", y+0.0005*random.NormFloat64())
		}
	}
	return writeFile(t, t.TempDir(), "cups.csv", string(text))
}

func calibrationCups(grains ...string) (cups []cupOf) {
	random := rand.New(rand.NewPCG(2, 2))
	for _, grain := range grains {
		for range 40 {
			cups = append(cups, cupOf{grain, 9 + 6*random.Float64(), 10 + 6*random.Float64()})
		}
	}
	return cups
}

func trainCups(t testing.TB, name string, cups []cupOf, flags ...string) string {
	t.Helper()
	model := filepath.Join(t.TempDir(), name+".model")
	train := []string{"train", cupTable(t, cups...), "--unit", "nm", "--quantity", "reflectance", "--name", name, "--output", model}
	spectrad(t, append(train, flags...)...)
	return model
}

const (
	proteinColumn  = "protein (%)"
	moistureColumn = "moisture [%]"
)

// grainProducts are wheat, with protein at 12% moisture, and barley.
func grainProducts(t testing.TB) string {
	both := []string{"--value", "protein", "--value", "moisture"}
	return fmt.Sprintf(`
[[instrument.product]]
name = "wheat"
model = %q
[[instrument.product.value]]
name = "protein"
min = 11.5
moisture_basis = 12
[[instrument.product]]
name = "Barley"
model = %q
`, trainCups(t, "wheat", calibrationCups("wheat"), both...), trainCups(t, "barley", calibrationCups("barley"), both...))
}

// analyser starts a station whose instrument is given the cups in turn.
func analyser(t testing.TB, keys string, cups ...cupOf) (*site, *process) {
	s := newSite(t, simulated("nir", "asd", cupTable(t, cups...), "reflectance", keys, "loops = 0"))
	return s, s.start()
}

func wantWithheld(t testing.TB, got scanned, code record.Code) {
	t.Helper()
	if got.Status == record.OK || got.Code != code {
		t.Errorf("result %d is %s with the code %q, and should have %s: %s", got.Seq, got.Status, got.Code, code, got.Reason)
	}
	for column, v := range got.Values {
		if v.Status == record.OK || v.Value != nil {
			t.Errorf("result %d gives its %s", got.Seq, column)
		}
	}
}

func TestAProductHasItsModelItsBasisAndItsLimits(t *testing.T) {
	t.Parallel()
	s, station := analyser(t, grainProducts(t),
		cupOf{"wheat", 13, 15}, cupOf{"wheat", 10, 12}, cupOf{"wheat", 11.5, 12},
		cupOf{"barley", 12, 13}, cupOf{"barley", 12, 13}, cupOf{"barley", 11, 12})

	first := s.scan("--attach", "Farmer=Li Wei", "--attach", "truck=B 12")
	protein := first.Values[proteinColumn]
	if first.Status != record.OK || first.Product != "wheat" || first.ModelName != "wheat" || first.Value != nil || protein.Unit != "%" {
		t.Fatalf("got %+v", first.Result)
	}
	want := protein.Basis.AsMeasured.Value * 88 / (100 - *first.Values[moistureColumn].Value)
	widened := protein.Estimate.High-protein.Estimate.Low > protein.Basis.AsMeasured.High-protein.Basis.AsMeasured.Low
	if math.Abs(*protein.Value-want) > 1e-9 || math.Abs(want-13*88.0/85) > 0.3 || !widened || first.Conformity != record.Pass {
		t.Errorf("protein at 12%% moisture is %+v, %s", protein.Estimate, first.Conformity)
	}
	if low := s.scan(); low.Status != record.OK || low.Conformity != record.Fail {
		t.Errorf("too little protein is %s and %s", low.Status, low.Conformity)
	}
	if near := s.scan("--attach", "farmer=Li"); near.Conformity != record.Undecided {
		t.Errorf("protein at its limit is %s", near.Conformity)
	}
	wantWithheld(t, s.scan(), record.WrongProduct)
	if barley := s.scan("--product", "barley"); barley.Status != record.OK || barley.Product != "Barley" || barley.Conformity != "" {
		t.Errorf("barley is %+v", barley.Result)
	}
	s.try("scan", "--product", "rye").wantFailure(t, 2, "wheat, Barley")

	for search, count := range map[string]int{
		"--attached|farmer=li wei": 1, "--attached|farmer=Li": 1, "li": 2, "--product|BARLEY": 1, "--verdict|fail": 1, "--attached|truck=Li": 0,
	} {
		if got := s.do(append([]string{"results", "--json"}, strings.Split(search, "|")...)...); strings.Count(got, "\n") != count {
			t.Errorf("%s finds %s", search, got)
		}
	}
	if kept := s.do("teach", "status", "--label", "farmer", "--json"); strings.Contains(kept, "Li") {
		t.Errorf("a ticket was kept as a label: %s", kept)
	}

	station.stop()
	s.start()
	if chosen := s.currentStatus().Instruments[0].Product; chosen != "Barley" {
		t.Errorf("after a restart the product is %q", chosen)
	}
	s.do("lot", "open", "L1", "--product", "wheat")
	s.try("scan", "--product", "barley").wantFailure(t, 1, "close it first")
	if got := s.scan(); got.Product != "wheat" || got.Lot != "L1" {
		t.Errorf("in the lot, got %+v", got.Result)
	}
	s.wantReplay()
}

func TestARecogniserChoosesTheProductAndChecksAChoice(t *testing.T) {
	t.Parallel()
	recogniser := trainCups(t, "grains", calibrationCups("wheat", "barley"), "--label", "grain")
	s, _ := analyser(t, fmt.Sprintf("recogniser = %q\n", recogniser)+grainProducts(t),
		cupOf{"barley", 12, 13}, cupOf{"wheat", 13, 13}, cupOf{"gravel", 12, 13}, cupOf{"barley", 12, 13}, cupOf{"wheat", 12, 13})
	for _, want := range []string{"Barley", "wheat"} {
		if got := s.scan(); got.Status != record.OK || got.Product != want || !got.Recognised || len(got.Values) != 2 {
			t.Errorf("%s gives %+v", want, got.Result)
		}
	}
	wantWithheld(t, s.scan(), record.ProductNotRecognised)
	wantWithheld(t, s.scan("--product", "wheat"), record.WrongProduct)
	if got := s.scan(); got.Status != record.OK || got.Recognised {
		t.Errorf("wheat as wheat gives %+v", got.Result)
	}
	s.wantReplay()
	s.do("explain", "3")
	for _, column := range []string{proteinColumn, moistureColumn, "grain"} {
		if shown := s.do("explain", "4"); !strings.Contains(shown, "Limits for "+column) {
			t.Errorf("%s is not explained in\n%s", column, shown)
		}
	}
}

func TestAnyNameOfAModelThatIsPrintedIsAccepted(t *testing.T) {
	t.Parallel()
	s, _ := analyser(t, grainProducts(t), cupOf{"wheat", 13, 13})
	first := s.scan()
	next := trainCups(t, "wheat", calibrationCups("wheat"), "--value", "protein,moisture", "--model-version", "2", "--seed", "5")
	s.do("model", "try", next)
	s.scan()
	if trial := s.currentStatus().Instruments[0].Trial; trial.Samples != 1 || trial.Disagreements != 0 {
		t.Errorf("the trial is %+v", trial)
	}
	s.try("model", "use", "wheat").wantFailure(t, 2, "wheat@2")
	s.do("model", "use", "wheat@2")
	if got := s.scan(); got.ModelVersion != "2" {
		t.Errorf("got %+v", got.Result)
	}
	s.do("model", "use", first.Model[:12])
	s.do("replay", "--model", "wheat@2")
	s.try("model", "use", trainCups(t, "dry", calibrationCups("wheat"), "--value", "protein")).wantFailure(t, 1, "moisture")
	if got := s.scan(); got.Model != first.Model {
		t.Errorf("got %+v", got.Result)
	}
}

func TestThePageShowsEachValueOfAProduct(t *testing.T) {
	t.Parallel()
	s := newSite(t, withConsole, simulated("nir", "asd", cupTable(t, cupOf{"wheat", 13, 15}), "reflectance", grainProducts(t), ""))
	s.start()
	protein := s.scan("--attach", "farmer=Li Wei").Values[proteinColumn]
	b := openTab(t, s.consoleAddress())
	b.tap("#to-lookback")
	b.tap("tr.link a")
	b.see("main", "Product: wheat", protein.Estimate.Format(*protein.Value)+" %", "12% moisture", "Pass", "Li Wei", "wheat@1")
	b.look("values")
}

func TestARemoteCommandChoosesTheProduct(t *testing.T) {
	t.Parallel()
	broker := startMosquitto(t)
	bench := simulated("nir", "asd", cupTable(t, cupOf{"barley", 12, 13}, cupOf{"wheat", 12, 13}), "reflectance", grainProducts(t), "")
	s := newSite(t, broker.section(), "commands = ['product', 'scan']", bench)
	s.start()
	s.until("the broker is connected", func(now api.Status) bool { return now.MQTT.Connected })
	broker.command("a", time.Hour/2, `"command":"product","product":"barley"`)
	broker.command("b", time.Hour/2, `"command":"scan","attached":{"farmer":"Li"}`)
	broker.command("c", time.Hour/2, `"command":"scan","product":"wheat"`)
	s.until("both are measured", func(now api.Status) bool { return now.Seq == 2 })
	got := s.results()
	if got[0].Product != "Barley" || got[0].Attached["farmer"] != "Li" || got[1].Product != "wheat" || got[1].Status != record.OK {
		t.Errorf("got %+v", got)
	}
	if listed := s.do("product"); !regexp.MustCompile(`in use +1 +wheat +wheat@1 .*at least 11.5 at 12% moisture`).MatchString(listed) {
		t.Errorf("the products are\n%s", listed)
	}
}
