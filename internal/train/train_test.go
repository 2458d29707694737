package train

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"spectrad/internal/e2e/testenv"
	"spectrad/internal/formats"
	"spectrad/internal/record"
	"spectrad/internal/spectrum"
	"spectrad/models/modeltest"
	"spectrad/pipeline"
)

// rate is the fraction of a table's rows of one kind, or of all if that is "", whose answer passes a test.
func rate(table *spectrum.Table, answers []record.Answer, kind string, passes func(a record.Answer, kind string) bool) float64 {
	var hits, rows float64
	for i, a := range answers {
		if own := table.Columns[1].Text[i]; kind == "" || own == kind {
			rows++
			if passes(a, own) {
				hits++
			}
		}
	}
	return hits / rows
}

func rightlyNamed(a record.Answer, kind string) bool { return a.Label == kind }
func refused(a record.Answer, _ string) bool         { return a.Status == record.Unknown }

func (s synthetic) unseen(classes, specimens int) *spectrum.Table {
	s.classes = classes
	s.specimens = specimens
	s.scans = 1
	s.seed++
	return s.table()
}

func TestKnownSamplesAreNamedAndOutOfClassOnesAreNot(t *testing.T) {
	for _, classes := range []int{1, 2, 4, 11} {
		made := usual(classes, max(3, 24/classes))
		model := trained(t, made.table(), Options{Label: "kind"})
		known := made.unseen(classes, 100/classes)
		others := made.unseen(13, 20)
		right := rate(known, answersOf(t, model, known), "", rightlyNamed)
		stopped := rate(others, answersOf(t, model, others), "kind 12", refused)
		least := 0.9
		if classes == 1 {
			least = 0.8
		}
		if right < least || stopped < 0.95 {
			t.Errorf("%d classes: %.2f of the known are named, and %.2f of the out-of-class refused", classes, right, stopped)
		}
	}
}

func TestTwoSpecimensAClassAreEnough(t *testing.T) {
	for _, scans := range []int{1, 5} {
		made := usual(3, 2)
		made.scans = scans
		test := made.unseen(3, 20)
		answers := answersOf(t, trained(t, made.table(), Options{Label: "kind"}), test)
		first := rate(test, answers, "", func(a record.Answer, kind string) bool { return a.Candidates[0].Label == kind })
		if named := rate(test, answers, "", rightlyNamed); first < 1 || (scans > 1 && named < 0.7) {
			t.Errorf("%d scans: %.2f are right, and %.2f named", scans, first, named)
		}
	}
}

// A table that is smoother than any instrument must not make a model that a little noise upsets.
func TestAStationsNoiseChangesLittle(t *testing.T) {
	smooth := usual(4, 8)
	smooth.between = 1e-6
	smooth.within = 1e-7
	model := trained(t, smooth.table(), Options{Label: "kind"})
	smooth.within = 1e-3
	test := smooth.unseen(4, 25)
	if right := rate(test, answersOf(t, model, test), "", rightlyNamed); right < 0.95 {
		t.Errorf("%.2f are named right", right)
	}
}

func TestProbabilitiesAreCalibrated(t *testing.T) {
	hard := synthetic{classes: 3, specimens: 60, scans: 1, channels: 30, peak: 0.016, between: 0.01}
	model := trained(t, hard.table(), Options{Label: "kind"})
	test := hard.unseen(3, 500)
	answers := answersOf(t, model, test)
	var claimed float64
	for _, a := range answers {
		claimed += a.Candidates[0].Probability / float64(len(answers))
	}
	right := rate(test, answers, "", func(a record.Answer, kind string) bool { return a.Candidates[0].Label == kind })
	wrong := rate(test, answers, "", func(a record.Answer, kind string) bool { return a.Label != "" && a.Label != kind })
	reported := model.Validation.Classes.Accuracy
	if right < 0.6 || right > 0.9 || math.Abs(claimed-right) > 0.07 || math.Abs(reported-right) > 0.08 || wrong > 0.03 {
		t.Errorf("%.3f are right, %.3f claimed, %.3f reported, and %.3f named wrong", right, claimed, reported, wrong)
	}
}

// On these beans the folds' searches and the final one choose shrinkages whose scores differ severalfold.
func TestValidationDescribesTheFinalModelWhateverItsSearchChose(t *testing.T) {
	table := modeltest.Must(formats.ReadTable(testenv.Shared(t, "data/kernels/tables/dry_bean.csv"), formats.Options{}))
	variety, _ := table.Column("class")
	for i, label := range variety.Text {
		if label == "BOMBAY" || i%4 > 0 {
			variety.Text[i] = "" // which leaves the row out of training
		}
	}
	model := trained(t, table, Options{Label: "class", Recipe: recipeOf(t, "", "autoscale", "lda")})
	answers := answersOf(t, model, table)
	for i, class := range model.Classes {
		validated := float64(model.Validation.Classes.Named[i][i]) / float64(class.Rows)
		var final float64
		for row, a := range answers {
			if variety.Text[row] == class.Label && a.Label == class.Label {
				final += 1 / float64(class.Rows)
			}
		}
		if math.Abs(final-validated) > 0.08 {
			t.Errorf("%.2f of %s were named in validation, and %.2f are by the final model", validated, class.Label, final)
		}
	}
}

func TestACommonClassIsNoSkill(t *testing.T) {
	table := synthetic{classes: 1, specimens: 100, scans: 1, channels: 30, between: 0.01}.table()
	copy(table.Columns[1].Text, slices.Repeat([]string{"rare"}, 5))
	if model := trained(t, table, Options{Label: "kind"}); model.Validation.OK > 0 || !model.Rules.Unskilled {
		t.Errorf("%.2f are ok", model.Validation.OK)
	}
}

func TestTwinSpeciesGiveTheirGenus(t *testing.T) {
	made := usual(3, 24)
	made.channels = 30
	made.scans = 1
	table := made.table()
	names := []string{"Dalbergia nigra", "Quercus robur", "Pinus nigra", "Dalbergia retusa", "Quercus robur", "Pinus nigra"}
	for i := range table.Rows {
		table.Columns[1].Text[i] = names[i%len(names)]
	}
	test := made.unseen(3, 30)
	answers := answersOf(t, trained(t, table, Options{Label: "kind"}), test)
	genus := rate(test, answers, "kind 0", func(a record.Answer, _ string) bool { return a.Genus == "Dalbergia" })
	oak := rate(test, answers, "kind 1", func(a record.Answer, _ string) bool { return a.Label == "Quercus robur" })
	if genus < 0.75 || oak < 0.9 {
		t.Errorf("%.2f of the twins get their genus, and %.2f of the oaks their name", genus, oak)
	}
}

func TestClassesThatAreNeverNamedAreNotNamedInValidation(t *testing.T) {
	_, d := rowsOf(t, usual(3, 5).table(), Options{Label: "kind"})
	run := &trainer{ctx: t.Context(), data: d, opts: Options{Recipe: recipeOf(t, "", "lda")}, spec: new(pipeline.Spec)}
	run.spec.Axis = d.Axis
	run.spec.Classes = make([]pipeline.Class, 3)
	run.spec.Training.Specimens = d.Specimens()
	if err := run.makeFolds(); err != nil {
		t.Fatal(err)
	}
	found := modeltest.Must(modeltest.Must(fitTogether(t.Context(), []*trainer{run}))[0].results())
	// Each fold's own rules tell all three apart.
	run.spec.Rules.Alike = []pipeline.Alike{{Classes: []int{0, 1}}}
	if named := classificationFigures(run.judgeCrossFitted(found), 3).Named; named[0][0]+named[1][1] > 0 || named[2][2] == 0 {
		t.Errorf("named: %v", named)
	}
}

func TestTheOutOfClassRateMovesTheLimitAlongItsCurve(t *testing.T) {
	near := usual(5, 6)
	near.peak = 0.03
	strict := trained(t, near.table(), Options{Label: "kind", OutOfClassRate: 0.02}).Validation
	loose := trained(t, near.table(), Options{Label: "kind", OutOfClassRate: 0.5}).Validation
	if strict.OutOfClass.Named > 0.02 || loose.OutOfClass.Named < 0.45 || loose.OutOfClass.Named > 0.5 || strict.OK >= loose.OK {
		t.Errorf("out-of-class named %.2f and %.2f, ok %.2f and %.2f", strict.OutOfClass.Named, loose.OutOfClass.Named, strict.OK, loose.OK)
	}
	wantPhrases(t, fmt.Sprint(strict.Caveats), "so it is not independent")
	wantRefusal(t, usual(2, 6).table(), Options{Label: "kind", OutOfClassRate: 0.02}, "--strangers needs 3 classes")
	for i, point := range loose.OutOfClass.Curve[1:] {
		if before := loose.OutOfClass.Curve[i]; point.OutOfClassNamed < before.OutOfClassNamed || point.NamedRight < before.NamedRight {
			t.Errorf("the curve falls from %+v to %+v", before, point)
		}
	}
}

func TestIntervalsCoverAndEndWithTheCalibration(t *testing.T) {
	made := synthetic{classes: 1, specimens: 120, scans: 1, channels: 30, between: 0.004}
	model := trained(t, made.table(), Options{Value: "content"})
	test := made.unseen(1, 1000)
	var covered, ok float64
	for i, a := range answersOf(t, model, test) {
		if truth := test.Columns[2].Numbers[i]; a.Estimate.Low <= truth && truth <= a.Estimate.High {
			covered += 0.001
		}
		if a.Status == record.OK {
			ok += 0.001
		}
	}
	if reported := model.Validation.Value.Coverage; covered < 0.92 || covered > 0.985 || math.Abs(reported-covered) > 0.04 || ok < 0.98 {
		t.Errorf("%.3f are covered, %.3f reported, %.3f ok", covered, reported, ok)
	}
	test.Rows[0].Y[27] += 0.5
	if a := answersOf(t, model, test)[0]; a.Status != record.Unknown || a.Value != nil {
		t.Errorf("far past the calibration, got %+v", a)
	}
}

func TestKernelsFindWhatNoLineCan(t *testing.T) {
	rings := func(seed uint64) *spectrum.Table {
		random := rand.New(rand.NewPCG(seed, 0))
		table := &spectrum.Table{Columns: []spectrum.Column{{Name: "a"}, {Name: "kind"}, {Name: "b"}}}
		for i := range 100 {
			sin, cos := math.Sincos(7 * random.Float64())
			radius := float64(1+i%2) + 0.1*random.NormFloat64()
			addRow(table, nil, "0", []string{"inner", "outer"}[i%2], "0")
			table.Columns[0].Numbers[i] = radius * sin
			table.Columns[2].Numbers[i] = 1000 * radius * cos
		}
		return table
	}
	test := rings(2)
	if right := rate(test, answersOf(t, trained(t, rings(1), Options{Label: "kind"}), test), "", rightlyNamed); right < 0.9 {
		t.Errorf("%.2f are named right", right)
	}
}

func TestTheModelDependsOnTheSeedAndNotOnTheCores(t *testing.T) {
	table := usual(3, 5).table()
	want := trained(t, table, Options{Label: "kind"}).ID()
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, cores := range []int{1, 5} {
		runtime.GOMAXPROCS(cores)
		if trained(t, table, Options{Label: "kind"}).ID() != want {
			t.Errorf("%d cores give another model", cores)
		}
	}
	if trained(t, table, Options{Label: "kind", Seed: 1}).ID() == want {
		t.Error("another seed gives the same model")
	}
}

func TestProgressRisesAndCancellingStops(t *testing.T) {
	table := usual(3, 5).table()
	var fractions []float64
	trained(t, table, Options{Label: "kind", Progress: func(_ string, fraction float64) { fractions = append(fractions, fraction) }})
	if len(fractions) < 10 || !slices.IsSorted(fractions) || fractions[len(fractions)-1] != 1 {
		t.Errorf("progress went %v", fractions)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, err := Train(ctx, table, Options{Label: "kind", Progress: func(string, float64) { cancel() }}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
