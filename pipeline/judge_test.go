package pipeline

import (
	"encoding/json"
	"errors"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"spectrad/internal/record"
	"spectrad/internal/spectrum"
)

var testAxis = spectrum.Even(spectrum.Nanometre, 1000, 100, 4)

// testSpec is a model small enough to reckon by hand. Class k has absorbance 1
// in channel k, and the last channel tells the classes nothing.
func testSpec() Spec {
	firstThree := func() Step { return &Select{Keep: []int{0, 1, 2}} }
	band := Band{make([]float64, 4), make([]float64, 4)}
	counts := func(columns int) [][]int { return slices.Repeat([][]int{make([]int, columns)}, 3) }
	return Spec{
		Axis: testAxis, Quantity: spectrum.Absorbance, Target: "species", Band: band,
		Setup: Setup{Instrument: "FieldSpec 4", Spots: 3, Note: "sand the face"},
		Classes: []Class{
			{Label: "Dalbergia retusa", Genus: "Dalbergia", Synonyms: []string{"cocobolo", "rosewood"}, Band: band},
			{Label: "Dalbergia nigra", Genus: "Dalbergia", Synonyms: []string{"rosewood"}, Band: band},
			{Label: "Quercus robur", Genus: "Quercus", Synonyms: []string{"oak"}, Band: band},
		},
		OpenNames: []string{"oak"},
		Steps:     chainOf(firstThree()),
		Guard:     chainOf(firstThree(), &LogDistances{Centres: []float64{1, 0, 0, 0, 1, 0, 0, 0, 1}, Weight: 1}),
		Novelty:   chainOf(&Novelty{Mean: make([]float64, 4), Rest: 1}),
		Rules: Rules{
			Level: Range{0.1, 10}, Novelty: 4, InverseTemperature: 10, Confidence: 0.9,
			DistanceWeight: 0.5, Nonconformity: 0.4, Distance: 0.8, RejectProbability: 0.01, RejectDistance: 1,
		},
		Validation: Validation{Figures: Figures{Classes: &ClassFigures{Confusion: counts(3), Named: counts(5)}}},
		SelfTest:   []Probe{{Row: []float64{1, 0.1, 0, 0}}},
	}
}

func seal(t testing.TB, spec Spec) *Model {
	t.Helper()
	m, err := Seal(spec)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func measured(y ...float64) record.Measurement {
	return record.Measurement{Spectrum: spectrum.Spectrum{Axis: testAxis, Quantity: spectrum.Absorbance, Y: y}}
}

func TestStatusesAndVerdicts(t *testing.T) {
	m := seal(t, testSpec())
	codes := map[string]record.Code{
		"several classes fit":     record.SeveralClassesFit,
		"Dalbergia nigra (39%)":   record.SeveralClassesFit,
		"nonconformity":           record.AtypicalOfClass,
		"no class fits":           record.NoClassFits,
		"unlike anything":         record.NoveltyTooHigh,
		"percent or fraction":     record.LevelOutOfRange,
		"1100 nm":                 record.UnusableChannels,
		"flat":                    record.FlatSpectrum,
		"2 values for 4 channels": record.MalformedFrame,
	}
	retusa := []float64{1, 0, 0, 0}
	between := []float64{0.52, 0.48, 0, 0}
	beyond := []float64{2.5, 0, 0, 0}
	for _, c := range []struct {
		y        []float64
		declared string
		status   record.Status
		verdict  record.Verdict
		reason   string
	}{
		{retusa, " dalbergia  RETUSA", record.OK, record.Match, ""},
		{retusa, "Cocobolo", record.OK, record.Match, ""},
		{retusa, "rosewood", record.OK, record.Match, ""},
		{retusa, "Dalbergia nigra", record.OK, record.Mismatch, ""},
		{retusa, "oak", record.OK, record.Mismatch, ""},
		{retusa, "teak", record.OK, record.Undecided, ""},
		{between, "Dalbergia nigra", record.Ambiguous, record.Undecided, "several classes fit"},
		{between, "Quercus robur", record.Ambiguous, record.Mismatch, "Dalbergia nigra (39%)"},
		{[]float64{1.6, 0, 0, 0}, "cocobolo", record.Unknown, record.Undecided, "nonconformity"},
		{[]float64{1.6, 0, 0, 0}, "Dalbergia nigra", record.Unknown, record.Mismatch, "nonconformity"},
		{beyond, "Dalbergia nigra", record.Unknown, record.Undecided, "nonconformity"},
		{beyond, "cocobolo", record.Unknown, record.Undecided, "nonconformity"},
		{beyond, "oak", record.Unknown, record.Undecided, "nonconformity"},
		{[]float64{2, 2, 0, 0}, "cocobolo", record.Unknown, record.Undecided, "no class fits"},
		{[]float64{1, 0, 0, 5}, "cocobolo", record.Unknown, record.Undecided, "unlike anything"},
		{[]float64{1, 0, 0, 5}, "Dalbergia nigra", record.Unknown, record.Undecided, "unlike anything"},
		{[]float64{100, 0, 0, 0}, "Dalbergia nigra", record.Unknown, record.Undecided, "percent or fraction"},
		{[]float64{1, math.NaN(), 0, 0}, "cocobolo", record.BadScan, record.Undecided, "1100 nm"},
		{[]float64{0.1, 0.1, 0.1, 0.1}, "cocobolo", record.BadScan, record.Undecided, "flat"},
		{[]float64{1, 0}, "cocobolo", record.BadScan, record.Undecided, "2 values for 4 channels"},
	} {
		sample := measured(c.y...)
		sample.Declared = c.declared
		a := m.Judge(sample)
		_, err := json.Marshal(a)
		ok := c.status == record.OK
		if err != nil || a.Status != c.status || a.Verdict != c.verdict || !strings.Contains(a.Reason, c.reason) ||
			(a.Label == "Dalbergia retusa") != ok || (a.Reason == "") != ok || (a.Candidates == nil) != (c.status == record.BadScan) ||
			(a.Genus == "Dalbergia") != (c.status == record.Ambiguous) || (a.Nearest != nil) != (c.declared == "teak") {
			t.Errorf("%v declared %q: got %+v, %v", c.y, c.declared, a, err)
		}
		if a.Code != codes[c.reason] {
			t.Errorf("%q has the code %q, want %q", a.Reason, a.Code, codes[c.reason])
		}
	}
}

func TestAMisspeltNameGetsTheNearest(t *testing.T) {
	sample := measured(1, 0, 0, 0)
	sample.Declared = "Dalbergia negra"
	if a := seal(t, testSpec()).Judge(sample); a.Verdict != record.Undecided || a.Nearest[0] != "Dalbergia nigra" {
		t.Errorf("got %+v", a)
	}
}

func TestOtherAxesAndQuantities(t *testing.T) {
	m := seal(t, testSpec())
	falling := spectrum.Even(spectrum.Nanometre, 1400, -100, 6)
	for _, c := range []struct {
		s    spectrum.Spectrum
		want string
	}{
		{spectrum.Spectrum{Axis: falling, Quantity: spectrum.TransmittancePercent, Y: []float64{math.NaN(), 100, 100, 100, 10, -1}}, ""},
		{spectrum.Spectrum{Axis: testAxis, Quantity: spectrum.Transmittance, Y: []float64{0.5, 0, -0.01, 1}}, "at 1100 nm has no equivalent"},
		{spectrum.Spectrum{Axis: spectrum.Even(spectrum.Nanometre, 1050, 100, 4), Y: []float64{1, 0, 0, 0}}, "does not cover"},
		{spectrum.Spectrum{Axis: testAxis, Quantity: spectrum.Counts, Y: []float64{1, 0, 0, 0}}, "cannot be converted"},
		{spectrum.Spectrum{}, "no channels"},
	} {
		a := m.Judge(record.Measurement{Spectrum: c.s})
		if (a.Label == "Dalbergia retusa") != (c.want == "") || (a.Status == record.BadScan) != (c.want != "") ||
			!strings.Contains(a.Reason, c.want) {
			t.Errorf("want %q, got %+v", c.want, a)
		}
	}
}

func withSpots(spots ...[]float64) record.Measurement {
	sample := measured(make([]float64, 4)...)
	for _, y := range spots {
		sample.Spots = append(sample.Spots, record.Spot{Y: y})
		for i, v := range y {
			sample.Y[i] += v / float64(len(spots))
		}
	}
	sample.Spots = append(sample.Spots, record.Spot{Fault: "saturated"})
	return sample
}

func TestSpots(t *testing.T) {
	m := seal(t, testSpec())
	retusa := []float64{1, 0, 0, 0}
	oak := []float64{0, 0, 1, 0}
	for name, c := range map[string]struct {
		sample  record.Measurement
		status  record.Status
		verdict record.Verdict
	}{
		"agree":          {withSpots(retusa, retusa), record.OK, record.Match},
		"one is unsure":  {withSpots(retusa, retusa, []float64{0.55, 0.45, 0, 0}), record.OK, record.Match},
		"half and half":  {withSpots(retusa, oak), record.Ambiguous, record.Undecided},
		"one in eight":   {withSpots(append(slices.Repeat([][]float64{retusa}, 7), oak)...), record.Ambiguous, record.Undecided},
		"seven in eight": {withSpots(append(slices.Repeat([][]float64{oak}, 7), retusa)...), record.Ambiguous, record.Undecided},
		"one is foreign": {withSpots(retusa, retusa, []float64{1, 0, 0, 5}), record.Ambiguous, record.Undecided},
	} {
		c.sample.Declared = "cocobolo"
		a := m.Judge(c.sample)
		if a.Status != c.status || a.Verdict != c.verdict || a.Genus != "" || (a.Label != "") != (c.status == record.OK) ||
			len(a.Spots) != len(c.sample.Spots) || a.Spots[len(a.Spots)-1].Reason != "saturated" {
			t.Errorf("%s: got %+v", name, a)
		}
	}
}

// regressionSpec estimates 5 plus ten times the first channel, from 0 to 26.
func regressionSpec() Spec {
	spec := testSpec()
	spec.Classes = nil
	spec.Guard = nil
	spec.Validation = Validation{Figures: Figures{Value: new(ValueFigures)}}
	spec.Steps = chainOf(&Affine{Weights: []float64{10, 0, 0, 0}, Offset: []float64{5}})
	spec.Rules = Rules{Level: Range{0.1, 10}, Novelty: 4, Typical: 1, HalfWidth: 0.5, Value: Range{0, 26}}
	return spec
}

func TestRegression(t *testing.T) {
	m := seal(t, regressionSpec())
	want := record.Estimate{Value: 15, Low: 14.5, High: 15.5}
	if a := m.Judge(measured(1, 0, 0, 0)); a.Value == nil || *a.Value != 15 || *a.Estimate != want {
		t.Errorf("got %+v", a)
	}
	if a := m.Judge(measured(2, 0, 0, 0)); a.Estimate.High != 26 {
		t.Errorf("at twice the typical novelty, got %+v", a.Estimate)
	}
	if a := m.Judge(measured(3, 0, 0, 0)); a.Status != record.Unknown || a.Value != nil || a.Estimate.Value != 35 {
		t.Errorf("outside the calibration, got %+v", a)
	}
	if a := m.Judge(withSpots([]float64{0.5, 0, 0, 0}, []float64{1, 0, 0, 0})); a.Status != record.Ambiguous || a.Value != nil {
		t.Errorf("with spots of 10 and 15, got %+v", a)
	}
}

func TestNoModel(t *testing.T) {
	var m *Model
	if diff := cmp.Diff(record.Answer{Status: record.OK}, m.Explain(measured(1, 0, 0, 0)).Answer); diff != "" {
		t.Error(diff)
	}
	if a := m.Judge(record.Measurement{Fault: "moving", Declared: "oak"}); a.Status != record.BadScan || a.Verdict != record.Undecided {
		t.Errorf("got %+v", a)
	}
}

func TestJudgeIsSafeForConcurrentUse(t *testing.T) {
	m := seal(t, testSpec())
	wide := measured(0, 0, 1, 0, 7)
	wide.Axis = spectrum.Even(spectrum.Nanometre, 1000, 100, 5)
	var all sync.WaitGroup
	for _, sample := range []record.Measurement{measured(1, 0, 0, 0), measured(0, 1, 0, 0), wide} {
		want := m.Judge(sample)
		all.Go(func() {
			for range 300 {
				if got := m.Judge(sample); !cmp.Equal(got, want) {
					t.Errorf("got %+v, want %+v", got, want)
					return
				}
			}
		})
	}
	all.Wait()
}

func TestExplainShowsStepsAndLimits(t *testing.T) {
	x := seal(t, testSpec()).Explain(measured(1.6, 0, 0, 0))
	if diff := cmp.Diff([]Stage{{"input", []float64{1.6, 0, 0, 0}}, {"select", []float64{1.6, 0, 0}}}, x.Stages); diff != "" {
		t.Error(diff)
	}
	failed := slices.DeleteFunc(x.Checks, func(c Check) bool { return c.Passed })
	if len(failed) != 1 || failed[0].Name != "strangeness" || *failed[0].High != 0.4 {
		t.Fatalf("got %+v", failed)
	}
	wantClose(t, []float64{failed[0].Figure}, []float64{0.6 / math.Sqrt(math.Hypot(1.6, 1))}, 1e-3)
}

func TestFits(t *testing.T) {
	m := seal(t, testSpec())
	device := spectrum.Even(spectrum.Nanometre, 350, 1, 2151)
	err := errors.Join(m.Fits(device, spectrum.Reflectance, Setup{Instrument: "fieldspec4", Spots: 3, Accessory: "probe"}),
		m.Fits(spectrum.Axis{}, "", Setup{}))
	if err != nil {
		t.Error(err)
	}
	err = m.Fits(device, spectrum.Reflectance, Setup{Spots: 8, Instrument: "Frontier"})
	if e, ok := errors.AsType[*SetupError](err); !ok || len(e.Differences) != 2 {
		t.Errorf("got %v, want two differences", e)
	}
	short := spectrum.Even(spectrum.Nanometre, 1200, 1, 500)
	unstated := testSpec()
	unstated.Quantity = ""
	for want, err := range map[string]error{
		"does not cover":      m.Fits(short, spectrum.Reflectance, Setup{Spots: 8}),
		"cannot be converted": m.Fits(device, spectrum.Counts, Setup{}),
		"--quantity":          seal(t, unstated).Fits(device, spectrum.Reflectance, Setup{}),
	} {
		if err == nil || !strings.Contains(err.Error(), want) || errors.As(err, new(*SetupError)) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
