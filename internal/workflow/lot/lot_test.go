package lot

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"spectrad/acquire"
	"spectrad/internal/record"
	"spectrad/internal/workflow"
	"spectrad/pipeline"
	"spectrad/pipeline/imaging"
	"spectrad/store"
)

// modelOf has the figures of a model of the classes a, b and c, and nothing else.
func modelOf(outOfClassNamed float64, named ...[]int) *pipeline.Model {
	m := new(pipeline.Model)
	for i := range named {
		m.Classes = append(m.Classes, pipeline.Class{Label: string(rune('a' + i)), Synonyms: []string{"any"}})
	}
	m.Validation.Classes = &pipeline.ClassFigures{Named: named}
	m.Validation.OutOfClass = &pipeline.OutOfClass{Named: outOfClassNamed}
	return m
}

func goodModel() *pipeline.Model {
	return modelOf(0.07, []int{4900, 10, 0, 50, 40}, []int{10, 4900, 0, 50, 40}, []int{0, 0, 4950, 10, 40})
}

func scanOf(model *pipeline.Model, answer record.Answer) *workflow.Sample {
	return &workflow.Sample{Measured: new(acquire.Measured), Model: model, Answer: answer}
}

func faulty() *workflow.Sample { return scanOf(nil, record.Answer{Status: record.BadScan}) }

func lost() *workflow.Sample { return &workflow.Sample{Measured: new(acquire.Measured), Lost: true} }

// trayOf has so many kernels named a, b and c, ambiguous, and unknown.
func trayOf(model *pipeline.Model, counts ...int) *workflow.Sample {
	tray := &pipeline.JudgedTray{Tray: new(imaging.Tray)}
	kinds := []record.Kernel{
		{Status: record.OK, Label: "a"},
		{Status: record.OK, Label: "b"},
		{Status: record.OK, Label: "c"},
		{Status: record.Ambiguous},
		{Status: record.Unknown},
		{Status: record.BadScan, Border: true},
		{Status: record.BadScan},
	}
	for kind, count := range counts {
		for range count {
			tray.Entries = append(tray.Entries, kinds[kind])
			tray.Kernels = append(tray.Kernels, imaging.Kernel{Features: map[string]float64{"length_mm": 5 + float64(len(tray.Kernels))/1000}})
		}
	}
	sample := scanOf(model, record.Answer{Status: record.OK})
	sample.Tray = tray
	return sample
}

func summed(t testing.TB, limit float64, samples ...*workflow.Sample) record.Lot {
	t.Helper()
	tally, err := newTally(record.LotTerms{Declared: "A", Limit: limit}, samples[0].Model, true, time.Time{})
	if err != nil {
		t.Fatal(err)
	}
	for _, sample := range samples {
		tally.add(sample)
	}
	return tally.summary(record.Origin{}, time.Time{})
}

// With no event in n trials the exact bound is 1 − 0.025^(1/n), and with one in two it is 1 − √0.975 from below.
func TestMeanScoreGivesTheExactBinomialBound(t *testing.T) {
	for _, n := range []float64{1, 10, 1000, 1e6} {
		margin := meanScore([]float64{n, 0}, []float64{0, 1}, upper, tail).margin
		if math.Abs(margin/(1-math.Pow(tail, 1/n))-1) > 1e-4 {
			t.Errorf("none in %g: %g", n, margin)
		}
	}
	got := meanScore([]float64{1, 1}, []float64{0, 1}, lower, tail)
	if math.Abs(got.mean-got.margin-(1-math.Sqrt(1-tail))) > 1e-9 {
		t.Errorf("one in two: %g less %g", got.mean, got.margin)
	}
}

func TestVerdicts(t *testing.T) {
	model := goodModel()
	for name, c := range map[string]struct {
		counts []int
		want   record.Verdict
	}{
		"pure, with its usual fraction unnamed":    {[]int{4900, 10, 0, 50, 40}, record.Pass},
		"pure, but few":                            {[]int{50}, record.Undecided},
		"4% of another variety":                    {[]int{4704, 206, 0, 50, 40}, record.Fail},
		"3% of another, and none unnamed":          {[]int{4840, 160}, record.Fail},
		"2% of another, and none unnamed":          {[]int{4890, 110}, record.Undecided},
		"6% unknown":                               {[]int{4640, 10, 0, 50, 300}, record.Fail},
		"mostly ambiguous":                         {[]int{1000, 10, 0, 3950, 40}, record.Undecided},
		"pure, beside kernels that are unmeasured": {[]int{4900, 10, 0, 50, 40, 0, 200}, record.Undecided},
		"pure, beside kernels at the border":       {[]int{4900, 10, 0, 50, 40, 900}, record.Pass},
		"empty":                                    {nil, record.Undecided},
	} {
		if lot := summed(t, 0.98, trayOf(model, c.counts...)); lot.Verdict != c.want {
			t.Errorf("%s: %s, as %s", name, lot.Verdict, lot.Reason)
		}
	}
}

func TestPocketsWidenTheInterval(t *testing.T) {
	model := goodModel()
	var mixed, pockets []*workflow.Sample
	for i := range 20 {
		mixed = append(mixed, trayOf(model, 95, 5))
		pockets = append(pockets, trayOf(model, 100*min(i, 1), 100-100*min(i, 1)))
	}
	even := summed(t, 0.9, mixed...)
	uneven := summed(t, 0.9, pockets...)
	if even.Verdict != record.Pass || uneven.Purity.Low > 0.8 {
		t.Errorf("well mixed: %+v; one tray in twenty foreign: %+v", even.Purity, uneven.Purity)
	}
}

// Both the validation and the lot are drawn from known rates, which no table of real kernels has.
func TestIntervalsHoldTheTruth(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	rates := [][]float64{{0.9, 0.02, 0, 0.06, 0.02}, {0.05, 0.8, 0.02, 0.1, 0.03}, {0, 0.01, 0.97, 0.01, 0.01}, {0.3, 0, 0, 0.1, 0.6}}
	pick := func(fractions []float64) (i int) {
		for left := random.Float64() - fractions[0]; left > 0 && i < len(fractions)-1; left -= fractions[i] {
			i++
		}
		return i
	}
	draw := func(n int, mix ...float64) []int {
		counts := make([]int, 5)
		for range n {
			counts[pick(rates[pick(mix)])]++
		}
		return counts
	}
	const lots = 120
	for _, mix := range [][]float64{{0.95, 0.05, 0, 0}, {0.5, 0.3, 0.2, 0}, {0.9, 0, 0, 0.1}, {0.02, 0.98, 0, 0}} {
		missed := 0
		for i := range lots {
			n := []int{30, 2000}[i%2]
			c := confusionMatrixOf(modelOf(0.33, draw(n, 1), draw(n, 0, 1), draw(n, 0, 0, 1)), true)
			var counts []float64
			for _, count := range draw(3000, mix...) {
				counts = append(counts, float64(count))
			}
			observed := c.observe(counts)
			if e := observed.interval(0, observed.fractions()[0], i%4 < 2); mix[0] < e.Low || mix[0] > e.High {
				missed++
			}
		}
		if missed > lots/20 {
			t.Errorf("%v: %d of %d intervals miss", mix, missed, lots)
		}
	}
}

func TestAnyFiguresGiveASoundSummary(t *testing.T) {
	row := rapid.SliceOfN(rapid.SampledFrom([]int{0, 0, 1, 3, 40, 900}), 5, 5)
	rapid.Check(t, func(r *rapid.T) {
		model := modelOf(rapid.Float64Range(0, 1).Draw(r, "outOfClassNamed"), rapid.SliceOfN(row, 3, 3).Draw(r, "named")...)
		lot := summed(t, 0.5, trayOf(model, row.Draw(r, "tray")...), trayOf(model, row.Draw(r, "tray")...))
		if _, err := json.Marshal(lot); err != nil {
			r.Fatal(err)
		}
		for _, v := range lot.Varieties {
			if v.Low < 0 || v.Low > v.Value || v.Value > v.High || v.High > 1 {
				r.Fatalf("%+v", v)
			}
		}
	})
}

func TestSizes(t *testing.T) {
	// The lengths run evenly from 5 to 7.
	got := summed(t, 0.9, trayOf(goodModel(), 2001, 0, 0, 0, 0, 30)).Sizes[0]
	counted := 0
	for _, bin := range got.Histogram {
		counted += bin.Count
	}
	off := max(math.Abs(got.P10-5.2), math.Abs(got.P50-6), math.Abs(got.P90-6.8), math.Abs(got.Mean-6), math.Abs(got.SD-2/math.Sqrt(12)))
	if off > 0.005 || counted != 2001 || len(got.Histogram) > shownBins {
		t.Errorf("got %+v", got)
	}
}

// A fifth of the kernels are far outside the calibration, which takes the lot's mean 1 beyond its limit.
func TestKernelsBeyondTheCalibrationCannotHelpALotPass(t *testing.T) {
	model := new(pipeline.Model)
	model.Target = "moisture"
	model.Rules.Value = pipeline.Range{Low: 10, High: 16}
	model.Training.Specimens = 200
	model.Validation.Value = &pipeline.ValueFigures{SEP: 0.2, Slope: 1}
	for _, c := range []struct {
		terms      record.LotTerms
		most, rest float64
	}{{record.LotTerms{AtMost: new(14.0)}, 12.5, 25}, {record.LotTerms{AtLeast: new(12.0)}, 13.5, 1}} {
		tally, err := newTally(c.terms, model, false, time.Time{})
		if err != nil {
			t.Fatal(err)
		}
		for range 100 {
			for range 4 {
				tally.add(scanOf(model, record.Answer{Status: record.OK, Value: &c.most}))
			}
			estimate := record.Estimate{Value: c.rest, Low: c.rest - 0.4, High: c.rest + 0.4}
			tally.add(scanOf(model, record.Answer{Status: record.Unknown, Estimate: &estimate}))
		}
		lot := tally.summary(record.Origin{}, time.Time{})
		truth := 0.8*c.most + 0.2*c.rest
		if lot.Verdict != record.Undecided || truth < lot.Mean.Low || truth > lot.Mean.High {
			t.Errorf("a mean of %g is %s: %s", truth, lot.Verdict, lot.Reason)
		}
	}
}

func TestTermsAreCheckedAtOpening(t *testing.T) {
	for says, c := range map[string]struct {
		terms record.LotTerms
		want  record.Code
	}{
		"go together":     {record.LotTerms{Declared: "a"}, record.Invalid},
		"such as 0.98":    {record.LotTerms{Declared: "a", Limit: 98}, record.Invalid},
		"stands for a, b": {record.LotTerms{Declared: "any", Limit: 0.9}, record.VarietyAmbiguous},
		"nearest names":   {record.LotTerms{Declared: "z", Limit: 0.9}, record.VarietyNotKnown},
		"gives no number": {record.LotTerms{AtLeast: new(1.0)}, record.Invalid},
		"above 0":         {record.LotTerms{Declared: "a", Limit: math.NaN()}, record.Invalid},
	} {
		_, err := newTally(c.terms, goodModel(), true, time.Time{})
		if record.CauseOf(err).Code != c.want || !strings.Contains(err.Error(), says) {
			t.Errorf("%+v: %v", c.terms, err)
		}
	}
	if lot := summed(t, 0.999, trayOf(goodModel())); !strings.Contains(lot.Warning, "cannot resolve a limit of 99.9%") || lot.Needs != 0 {
		t.Errorf("got %+v", lot)
	}
	if lot := summed(t, 0.98, trayOf(goodModel())); lot.Warning != "" || lot.Needs < 200 || lot.Needs > 5000 {
		t.Errorf("got %+v", lot)
	}
}

func TestABookCountsOnlyWhatIsCommitted(t *testing.T) {
	book := newTestBook(t)
	model := goodModel()
	add := func(sample *workflow.Sample, commit bool) string {
		change := store.Change{Notes: store.Notes{}}
		staged, err := book.Stage(sample, nil, &change)
		defer staged.Done()
		if err != nil {
			t.Fatal(err)
		}
		if commit {
			if _, err := book.store.Commit(change); err != nil {
				t.Fatal(err)
			}
		}
		return sample.Lot
	}
	terms := record.LotTerms{Lot: "L-1", Declared: "a", Limit: 0.9}
	before := add(trayOf(model, 7), true)
	if _, err := book.Open(t.Context(), terms, pipeline.Product{Models: pipeline.PanelOf(model)}); err != nil || before != "" {
		t.Fatal(err, before)
	}
	again := trayOf(model, 100)
	again.Unchanged = true
	for _, sample := range []*workflow.Sample{trayOf(model, 100, 2, 0, 3, 4, 5, 1), again, faulty()} {
		add(sample, false)
		add(sample, true)
	}
	if _, err := book.Close(t.Context(), "L-2"); err == nil {
		t.Error("another lot's name closed this one")
	}
	lot, err := book.Close(t.Context(), "l-1")
	left := record.LeftOut{Border: 5, BadKernels: 1, BadScans: 1, Unchanged: 1}
	if err != nil || lot.Seq != 1 || lot.Frames != 1 || lot.Count != 109 || lot.Foreign != 2 || lot.Unknown != 4 || lot.LeftOut != left {
		t.Errorf("got %+v, %v", lot, err)
	}
	if shown, err := book.Show("L-1"); err != nil || cmp.Diff(lot, shown) != "" {
		t.Error(err, cmp.Diff(lot, shown))
	}
	if _, err := book.Open(t.Context(), terms, pipeline.Product{Models: pipeline.PanelOf(model)}); err == nil || book.Name() != "" {
		t.Error("a name was used twice")
	}
}

func TestEachModelAnswersForItsOwnKernels(t *testing.T) {
	// The second model mistakes a tenth of a for b, and knows it. The third has never heard of a.
	sloppy := modelOf(0.07, []int{4500, 500, 0, 0, 0}, []int{10, 4990, 0, 0, 0}, []int{0, 0, 5000, 0, 0})
	blind := goodModel()
	blind.Classes[0].Label = "z"
	both := &tally{LotTerms: record.LotTerms{Declared: "a", Limit: 0.93}, Sizes: map[string]*sizes{}}
	add := func(id string, sample *workflow.Sample) record.Lot {
		both.add(sample)
		both.Parts[len(both.Parts)-1].Model = id // a model that was never sealed has none
		return both.summary(record.Origin{}, time.Time{})
	}
	add("good", trayOf(goodModel(), 4900, 10, 0, 50, 40))
	if lot := add("sloppy", trayOf(sloppy, 4500, 500)); lot.Verdict != record.Pass || lot.Purity.High != 1 {
		t.Errorf("a pure lot: %s", lot.Reason)
	}
	if lot := add("blind", trayOf(blind, 0, 0, 0, 0, 2500)); lot.Purity.Low > 0.8 || lot.Purity.High != 1 || len(lot.Notes) != 1 {
		t.Errorf("with a fifth unjudged: %s; %q", lot.Reason, lot.Notes)
	}
}
