package transfer

import (
	"math"
	"slices"
	"strings"
	"testing"

	"spectrad/internal/record"
	"spectrad/internal/spectrum"
	"spectrad/internal/train"
	"spectrad/pipeline"
)

func adjusted(t *testing.T, m *pipeline.Model, table *spectrum.Table) *pipeline.Model {
	t.Helper()
	made, _, err := Adjust(t.Context(), m, table, pipeline.Setup{})
	return must(pipeline.Load(must(made, err)(t).Bytes()))(t)
}

// withAmounts changes the reference values of a table.
func withAmounts(table *spectrum.Table, change func(row int, amount float64) float64) *spectrum.Table {
	for i, amount := range table.Columns[0].Numbers {
		table.Columns[0].Numbers[i] = change(i, amount)
		table.Columns[0].Text[i] = ""
	}
	return table
}

func TestAnAdjustment(t *testing.T) {
	m := trained(t, train.Options{Value: "amount"}, 0)
	for name, test := range map[string]func(*testing.T, *pipeline.Model){
		"serves another instrument":        servesAnotherInstrument,
		"corrects what is significant":     correctsWhatIsSignificant,
		"is not led by accidents":          isNotLedByAccidents,
		"allows for a narrow range":        allowsForANarrowRange,
		"can be repeated for years":        canBeRepeated,
		"refuses what cannot support one":  refusesUnsoundSamples,
		"goes before and after a transfer": goesWithATransfer,
	} {
		t.Run(name, func(t *testing.T) { test(t, m) })
	}
}

func wantServed(t *testing.T, m *pipeline.Model, in instrument, rmse float64) {
	t.Helper()
	if e := evaluate(t, m, in, 0); e.Value.RMSE > rmse || e.Value.Coverage < 0.88 || e.OK < 0.9 {
		t.Errorf("RMSEP %.3g against %.3g, coverage %.2f, ok %.2f", e.Value.RMSE, rmse, e.Value.Coverage, e.OK)
	}
	if unseen := evaluate(t, m, in, 3); unseen.OK > 0 {
		t.Errorf("%.2f of another kind of sample were given a value", unseen.OK)
	}
}

// The intervals hold their 95% on average over adjustments.
func servesAnotherInstrument(t *testing.T, m *pipeline.Model) {
	const draws = 5
	before := evaluate(t, m, other, 0).Value.RMSE
	for _, n := range []int{10, 20} {
		var rmse, coverage, ok float64
		for draw := range draws {
			got := adjusted(t, m, other.measure(200+n*draw, n, 0))
			if got.Adjusted.From != m.ID() || got.Rules.HalfWidth <= m.Rules.HalfWidth || evaluate(t, got, other, 3).OK > 0 {
				t.Errorf("the model records %+v", got.Adjusted)
			}
			e := evaluate(t, got, other, 0)
			rmse += e.Value.RMSE / draws
			coverage += e.Value.Coverage / draws
			ok += e.OK / draws
		}
		if rmse > before/3 || coverage < 0.9 || ok < 0.9 {
			t.Errorf("%d samples: RMSEP from %.3g to %.3g, coverage %.2f, ok %.2f", n, before, rmse, coverage, ok)
		}
	}
}

func correctsWhatIsSignificant(t *testing.T, m *pipeline.Model) {
	same := adjusted(t, m, master.measure(200, 20, 0))
	if len(same.Adjusted.Corrected) > 0 || evaluate(t, same, master, 0).Value.RMSE != evaluate(t, m, master, 0).Value.RMSE {
		t.Errorf("a sound model got %v", same.Adjusted.Corrected)
	}
	biased := adjusted(t, m, withAmounts(master.measure(200, 20, 0), func(_ int, amount float64) float64 { return amount + 0.03 }))
	bias := evaluate(t, biased, master, 0).Value.Bias
	if !slices.Equal(biased.Adjusted.Corrected, []pipeline.Correction{pipeline.BiasCorrection}) || math.Abs(bias-0.03) > 0.004 {
		t.Errorf("a bias of 0.03 got %v, by %.3f", biased.Adjusted.Corrected, bias)
	}
}

func isNotLedByAccidents(t *testing.T, m *pipeline.Model) {
	clean := evaluate(t, adjusted(t, m, other.measure(200, 12, 0)), other, 0).Value.RMSE
	table := other.measure(200, 12, 0)
	table.Columns[0].Numbers[4] += 0.4
	table.Rows[7].Y = other.measure(207, 1, 3).Rows[0].Y
	got := adjusted(t, m, table)
	wantServed(t, got, other, 1.5*clean)
	if left := got.Adjusted.LeftOut; len(left) != 2 || left[0].Sample != "s207" || left[1].Sample != "s204" {
		t.Errorf("left out %+v", left)
	}
}

func allowsForANarrowRange(t *testing.T, m *pipeline.Model) {
	steeper := instrument{tilt: 0.15, noise: master.noise}
	table := steeper.measure(200, 150, 0)
	table = withAmounts(table, func(_ int, amount float64) float64 {
		if math.Abs(amount-0.3) > 0.05 {
			return math.NaN()
		}
		return amount
	})
	got := adjusted(t, m, table)
	if e := evaluate(t, got, steeper, 0); e.Value.Coverage < 0.88 || slices.Contains(got.Adjusted.Corrected, pipeline.SlopeCorrection) {
		t.Errorf("coverage %.2f after %v", e.Value.Coverage, got.Adjusted.Corrected)
	}
}

func canBeRepeated(t *testing.T, m *pipeline.Model) {
	first := adjusted(t, m, other.measure(200, 20, 0))
	got := first
	ageing := other
	// More rounds than steps may be nested.
	for round := range 20 {
		ageing.tilt = other.tilt * float64(round%2)
		got = adjusted(t, got, ageing.measure(2000+30*round, 30, 0))
	}
	wantServed(t, got, ageing, 2*evaluate(t, first, other, 0).Value.RMSE)
	if len(got.Bytes()) > len(first.Bytes())*11/10 || got.Title().Version != "22" {
		t.Errorf("version %s has grown from %d to %d bytes", got.Title().Version, len(first.Bytes()), len(got.Bytes()))
	}
}

func refusesUnsoundSamples(t *testing.T, m *pipeline.Model) {
	repeated := other.measure(200, 20, 0)
	for i := range repeated.Rows {
		repeated.Rows[i].Name = repeated.Rows[i%5].Name
		repeated.Columns[0].Numbers[i] = repeated.Columns[0].Numbers[i%5]
	}
	mixedUp := other.measure(200, 20, 0)
	slices.Reverse(mixedUp.Columns[0].Numbers)
	unnamed := other.measure(200, 20, 0)
	unnamed.Columns[0].Name = "amuont"
	for phrase, table := range map[string]*spectrum.Table{
		"9 usable":       other.measure(200, 9, 0),
		"count once":     repeated,
		"do not follow":  mixedUp,
		"amuont":         unnamed,
		"their unit":     withAmounts(other.measure(200, 20, 0), func(_ int, amount float64) float64 { return 100 * amount }),
		"product alone,": other.measure(200, 20, 0, 3),
	} {
		_, _, err := Adjust(t.Context(), m, table, pipeline.Setup{})
		if record.CauseOf(err).Code != record.CannotAdjust || !strings.Contains(err.Error(), phrase) {
			t.Errorf("want %q, got %v", phrase, err)
		}
	}
}

func goesWithATransfer(t *testing.T, m *pipeline.Model) {
	limit := evaluate(t, m, other, 0).Value.RMSE / 3
	transferred := must(adapt(t, m, master.measure(0, 15, 0), other.measure(0, 15, 0)))(t)
	tilted := other
	tilted.tilt = 0.3
	tilted.noise = 1.1e-3 // which gives it noise of its own
	wantServed(t, adjusted(t, transferred, tilted.measure(300, 40, 0)), tilted, limit)
	first := adjusted(t, m, tilted.measure(300, 40, 0))
	wantServed(t, must(adapt(t, first, tilted.measure(0, 30, 0), other.measure(0, 30, 0)))(t), other, limit)
}

func TestALabelBesideAValueIsCarriedAlong(t *testing.T) {
	kinds := []int{0, 2, 4}
	m := trained(t, train.Options{Label: "kind", Value: "amount"}, kinds...)
	second := instrument{tilt: 0.15, noise: master.noise}
	for name, got := range map[string]*pipeline.Model{
		"adjusted":    adjusted(t, m, second.measure(200, 21, kinds...)),
		"transferred": must(adapt(t, m, master.measure(0, 21, kinds...), second.measure(0, 21, kinds...)))(t),
	} {
		label := evaluate(t, got.Outputs()[0], second, kinds...)
		value := evaluate(t, got.Outputs()[1], second, kinds...)
		if label.Classes.NamedRight < 0.7 || label.Classes.NamedWrong > 0 || value.OK < 0.9 || value.Value.Coverage < 0.88 {
			t.Errorf("%s: %+v, and ok %.2f with %+v", name, label.Classes, value.OK, value.Value)
		}
	}
}
