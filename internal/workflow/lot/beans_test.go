package lot

import (
	"cmp"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"spectrad/internal/e2e/testenv"
	"spectrad/internal/formats"
	"spectrad/internal/record"
	"spectrad/internal/spectrum"
	"spectrad/internal/train"
	"spectrad/pipeline"
)

var (
	splits     = flag.Int("splits", 1, "how often the beans are divided anew into a half to train on and a half to draw lots from")
	recipe     = flag.String("recipe", "", "the recipe for the beans, instead of a quick linear discriminant")
	outOfClass = flag.Float64("strangers", 0, "the fraction of out-of-class beans that the beans' models may name")
)

const (
	shortLot = 1000
	// In a long lot chance is next to nothing, and the interval's allowances alone must hold.
	longLot  = 20_000
	lotsEach = 2
)

// beans is one division of the table, with a model's answers to the half that it never saw.
type beans struct {
	model   *pipeline.Model
	answers map[string][]bean
	// screened lots are judged as a station would. Others go by their names, as with a model that has no screens.
	screened bool
}

type bean struct {
	record.Answer
	features map[string]float64
}

func tableOf(t *testing.T, header string, rows []string) *spectrum.Table {
	t.Helper()
	path := filepath.Join(t.TempDir(), "beans.csv")
	if err := os.WriteFile(path, []byte(header+"\n"+strings.Join(rows, "\n")), 0o600); err != nil {
		t.Fatal(err)
	}
	table, err := formats.ReadTable(path, formats.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return table
}

func sharedRows(t *testing.T, name string) (header string, rows []string) {
	t.Helper()
	text, err := os.ReadFile(testenv.Shared(t, name))
	if err != nil {
		t.Fatal(err)
	}
	lines := strings.Fields(string(text))
	return lines[0], lines[1:]
}

func recipeOf(t *testing.T) *train.Recipe {
	t.Helper()
	quick := filepath.Join(t.TempDir(), "lda.toml")
	if err := os.WriteFile(quick, []byte("[[step]]\nuse = 'autoscale'\n[[step]]\nuse = 'lda'\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	loaded, err := train.LoadRecipe(cmp.Or(*recipe, quick))
	if err != nil {
		t.Fatal(err)
	}
	return loaded
}

// trainedBeans spares the tests from training the same model again.
var trainedBeans sync.Map

func trainOnBeans(t *testing.T, seed uint64, without ...string) beans {
	t.Helper()
	key := fmt.Sprint(seed, without)
	b, known := trainedBeans.Load(key)
	if !known {
		b = divideBeans(t, seed, without)
		trainedBeans.Store(key, b)
	}
	return b.(beans)
}

func divideBeans(t *testing.T, seed uint64, without []string) beans {
	t.Helper()
	header, rows := sharedRows(t, "data/kernels/tables/dry_bean.csv")
	rand.New(rand.NewPCG(seed, 0)).Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	unseen := tableOf(t, header, rows[len(rows)/2:])
	seen := slices.DeleteFunc(rows[:len(rows)/2], func(row string) bool {
		return slices.ContainsFunc(without, func(variety string) bool { return strings.Contains(row, ","+variety+",") })
	})

	options := train.Options{Label: "class", Seed: seed, OutOfClassRate: *outOfClass, Recipe: recipeOf(t)}
	var err error
	b := beans{answers: map[string][]bean{}}
	if b.model, err = train.Train(t.Context(), tableOf(t, header, seen), options); err != nil {
		t.Fatal(err)
	}
	truth, _ := unseen.Column("class")
	columns := make([]spectrum.Column, len(b.model.Features))
	for j, name := range b.model.Features {
		columns[j], _ = unseen.Column(name)
	}
	for i, variety := range truth.Text {
		features := map[string]float64{}
		for j, name := range b.model.Features {
			features[name] = columns[j].Numbers[i]
		}
		answer := b.model.Judge(record.Measurement{Features: features})
		b.answers[variety] = append(b.answers[variety], bean{Answer: answer, features: features})
	}
	return b
}

// lot draws kernels from goods of some purity: none twice, unless the lot is a long one.
func (b beans) lot(random *rand.Rand, declared, foreign string, kind trial) record.Lot {
	tally, _, _ := b.tally(random, declared, foreign, kind)
	return tally.summary(record.Origin{}, time.Time{})
}

// tally also returns the one tray that has the kernels, and the true variety of each.
func (b beans) tally(random *rand.Rand, declared, foreign string, kind trial) (*tally, *tray, []string) {
	order := map[string][]int{declared: random.Perm(len(b.answers[declared])), foreign: random.Perm(len(b.answers[foreign]))}
	var kernels []record.Kernel
	var measurements []record.Measurement
	var truth []string
	for len(kernels) < kind.beans && len(order[declared]) > 0 && len(order[foreign]) > 0 {
		variety := declared
		if random.Float64() >= kind.purity {
			variety = foreign
		}
		next := order[variety][0]
		order[variety] = order[variety][1:]
		if kind.beans == longLot {
			order[variety] = append(order[variety], next)
		}
		drawn := b.answers[variety][next]
		kernels = append(kernels, record.Kernel{ID: len(kernels), Status: drawn.Status, Label: drawn.Label})
		measurements = append(measurements, record.Measurement{Features: drawn.features})
		truth = append(truth, variety)
	}
	tally := &tally{LotTerms: record.LotTerms{Declared: declared, Limit: kind.limit}}
	p := tally.partFor(b.model)
	if !b.screened {
		p.Screen = nil
	}
	all := new(tray)
	all.weigh(p, b.model, kernels, measurements)
	return tally, tally.addTray(p, all), truth
}

// outcomes counts what became of one kind of lot.
type outcomes struct{ lots, passed, failed, covered, others, othersCovered float64 }

func (o *outcomes) add(lot record.Lot, foreign string, purity float64) {
	o.lots++
	o.passed += oneIf(lot.Verdict == record.Pass)
	o.failed += oneIf(lot.Verdict == record.Fail)
	o.covered += oneIf(lot.Purity.Low <= purity && purity <= lot.Purity.High)
	for _, v := range lot.Varieties {
		truth := oneIf(v.Label == foreign) * (1 - purity)
		if v.Label != lot.Declared {
			o.others++
			o.othersCovered += oneIf(v.Low <= truth && truth <= v.High)
		}
	}
}

func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}

// trial is a kind of lot.
type trial struct {
	untrained     bool
	purity, limit float64
	beans         int
}

// judgeBeanLots draws lots of each kind for every pair of a declared and a foreign variety, and counts what comes of them.
func judgeBeanLots(t *testing.T, trials []trial, screened bool) []outcomes {
	t.Helper()
	counted := make([]outcomes, len(trials))
	for seed := range uint64(*splits) {
		whole := trainOnBeans(t, seed)
		random := rand.New(rand.NewPCG(seed, 1))
		varieties := slices.Sorted(maps.Keys(whole.answers))
		for _, foreign := range varieties {
			models := map[bool]beans{false: whole, true: trainOnBeans(t, seed, foreign)}
			for _, declared := range slices.DeleteFunc(slices.Clone(varieties), func(v string) bool { return v == foreign }) {
				for i := range lotsEach * len(trials) {
					kind := trials[i/lotsEach]
					b := models[kind.untrained]
					b.screened = screened
					counted[i/lotsEach].add(b.lot(random, declared, foreign, kind), foreign, kind.purity)
				}
			}
		}
	}
	return counted
}

// A model without screens goes by the names alone.
func TestLotsOfBeans(t *testing.T) {
	trials := []trial{
		{false, 1, 0.7, shortLot},
		{false, 1, 0.8, shortLot},
		{false, 1, 0.98, shortLot},
		{false, 0.98, 0.98, shortLot},
		{false, 0.9, 0.9, shortLot},
		{false, 0.8, 0.8, shortLot},
		{false, 0.9, 0.98, shortLot},
		{true, 0.98, 0.98, shortLot},
		{true, 0.9, 0.9, shortLot},
		{true, 0.8, 0.8, shortLot},
		{true, 0.8, 0.9, shortLot},
		{true, 0.7, 0.98, shortLot},
		{false, 0.8, 0.8, longLot},
		{true, 0.8, 0.8, longLot},
	}
	counted := judgeBeanLots(t, trials, false)
	for i, kind := range trials {
		o := counted[i]
		t.Logf("%+v: %.0f lots, %.1f%% pass, %.1f%% fail; the interval holds the purity in %.1f%%, and another variety's fraction in %.1f%%",
			kind, o.lots, 100*o.passed/o.lots, 100*o.failed/o.lots, 100*o.covered/o.lots, 100*o.othersCovered/o.others)
		// A lot at the limit may neither pass nor fail more often than the interval's tail allows.
		if (kind.purity <= kind.limit && o.passed > tail*o.lots) || (kind.purity >= kind.limit && o.failed > tail*o.lots) ||
			o.covered < 0.95*o.lots {
			t.Error("too many of those are wrong")
		}
	}
	pure := counted[0]
	impure := counted[6]
	if pure.passed < 0.3*pure.lots || impure.failed < 0.75*impure.lots {
		t.Error("too many plain cases are undecided")
	}
}

// A model of two varieties cannot measure how it fares with a third.
func TestLotsOfBeansWithAModelOfTwo(t *testing.T) {
	varieties := []string{"BARBUNYA", "BOMBAY", "CALI", "DERMASON", "HOROZ", "SEKER", "SIRA"}
	random := rand.New(rand.NewPCG(1, 1))
	var mixed, pure outcomes
	for i, first := range varieties {
		pair := []string{first, varieties[(i+2)%len(varieties)]}
		others := slices.DeleteFunc(slices.Clone(varieties), func(v string) bool { return slices.Contains(pair, v) })
		b := trainOnBeans(t, 0, others...)
		b.screened = true
		for _, declared := range pair {
			for _, foreign := range others {
				mixed.add(b.lot(random, declared, foreign, trial{true, 0.8, 0.8, longLot}), foreign, 0.8)
			}
			pure.add(b.lot(random, declared, others[0], trial{true, 1, 0.8, longLot}), others[0], 1)
		}
	}
	t.Logf("at a limit of 80%%, %g of %g lots at the limit pass, and %g of %g pure ones", mixed.passed, mixed.lots, pure.passed, pure.lots)
	if mixed.passed > 0.05*mixed.lots || mixed.failed > 0 || pure.passed < pure.lots/2 {
		t.Fail()
	}
}
