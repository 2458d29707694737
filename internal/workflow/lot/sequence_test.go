package lot

import (
	"math/rand/v2"
	"testing"

	"spectrad/pipeline"

	"spectrad/internal/record"
	"spectrad/store"
)

func drawRates(random *rand.Rand, kernels int, rate float64) (r rates) {
	for range kernels {
		r.Flagged += oneIf(random.Float64() < rate)
	}
	r.Accepted = float64(kernels) - r.Flagged
	return r
}

// Each lot is at its limit, has a validation of its own, and is looked at 150 times on its way to 20,000 kernels.
func TestLookingOftenCostsNoCoverage(t *testing.T) {
	const lots = 300
	random := rand.New(rand.NewPCG(7, 8))
	for _, c := range []struct {
		purity, falseRate, trueRate float64
		reference                   int
	}{{0.98, 0.001, 0.99, 20_000}, {0.9, 0.05, 0.8, 1000}} {
		misses := map[bool]float64{}
		for range lots {
			own := drawRates(random, c.reference, c.falseRate)
			s := &screen{Rates: []rates{own, drawRates(random, c.reference, c.trueRate)}}
			missed := map[bool]bool{}
			var lot rates
			for n := 0; n < 20_000; {
				more := 5 + n/30
				tray := drawRates(random, more, c.purity*c.falseRate+(1-c.purity)*c.trueRate)
				n += more
				lot.Flagged += tray.Flagged
				lot.Accepted += tray.Accepted
				for _, running := range []bool{false, true} {
					alpha := (&tally{running: running}).tailAt(float64(n))
					missed[running] = missed[running] || s.lowerBound(lot, alpha) >= c.purity
				}
			}
			misses[false] += oneIf(missed[false])
			misses[true] += oneIf(missed[true])
		}
		t.Logf("%+v: %.1f%% ever pass by the fixed interval, and %.1f%% by the sequence", c, 100*misses[false]/lots, 100*misses[true]/lots)
		if misses[true] > tail*lots || misses[false] <= tail*lots {
			t.Fail()
		}
	}
}

func TestClosingKeepsARunningVerdict(t *testing.T) {
	book := newTestBook(t)
	model := goodModel()
	product := pipeline.Product{Models: pipeline.PanelOf(model)}
	if _, err := book.Open(t.Context(), record.LotTerms{Declared: "a", Limit: 0.9}, product); err != nil {
		t.Fatal(err)
	}
	change := store.Change{Notes: store.Notes{}}
	if err := book.add(trayOf(model, 960, 22, 0, 10, 8), &change); err != nil {
		t.Fatal(err)
	}
	if _, err := book.store.Commit(change); err != nil {
		t.Fatal(err)
	}
	running, err := book.Show("")
	if err != nil {
		t.Fatal(err)
	}
	closed, err := book.Close(t.Context(), "")
	if err != nil {
		t.Fatal(err)
	}
	within := running.Purity.Low < closed.Purity.Low && closed.Purity.High < running.Purity.High
	if !within || running.Verdict != record.Pass || closed.Verdict != record.Pass {
		t.Errorf("running: %s; closed: %s", running.Reason, closed.Reason)
	}
}
