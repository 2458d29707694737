package spectrum

import (
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestQuantityConversions(t *testing.T) {
	nan := math.NaN()
	for _, c := range []struct {
		from, to Quantity
		in, want float64
	}{
		{Transmittance, Absorbance, 0.1, 1},
		{TransmittancePercent, Absorbance, 10, 1},
		{Absorbance, Absorbance, 1, 1},
		{Absorbance, ReflectancePercent, 2, 1},
		{Reflectance, KubelkaMunk, 0.5, 0.25},
		{KubelkaMunk, Reflectance, 0.25, 0.5},
		{Transmittance, Absorbance, 0, nan},
		{Transmittance, Absorbance, -0.01, nan},
	} {
		got, err := Spectrum{Quantity: c.from, Y: []float64{c.in}}.As(c.to)
		if err != nil {
			t.Fatal(err)
		}
		if y := got.Y[0]; math.IsNaN(y) != math.IsNaN(c.want) || math.Abs(y-c.want) > 1e-12 || got.Quantity != c.to {
			t.Errorf("%v %s = %v %s, want %v %s", c.in, c.from, y, got.Quantity, c.want, c.to)
		}
	}
}

func TestUndefinedConversionsAreRefused(t *testing.T) {
	for _, pair := range [][2]Quantity{
		{Reflectance, Transmittance}, {Counts, Reflectance}, {"", Absorbance}, {TransmittancePercent, KubelkaMunk}, {Absorbance, Other},
	} {
		if _, err := pair[0].Converter(pair[1]); err == nil {
			t.Errorf("%q converts to %q", pair[0], pair[1])
		}
	}
}

func TestResamplerNeverExtrapolates(t *testing.T) {
	model := Even(Wavenumber, 1000, 1, 4001)
	for name, sample := range map[string]Axis{
		"shorter and falling":   Even(Wavenumber, 4000.5, -2, 1901),
		"same length, shifted":  Even(Wavenumber, 1000.5, 1, 4001),
		"elsewhere, other unit": Even(Nanometre, 350, 1, 2151),
	} {
		if _, err := NewResampler(sample, model); err == nil || !strings.Contains(err.Error(), "1000–5000 cm-1") {
			t.Errorf("%s: got %v, want a refusal that names the range", name, err)
		}
	}
}

func TestResamplerKeepsAStraightLine(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		from := Even(Nanometre, 400, rapid.Float64Range(0.5, 9).Draw(t, "step"), rapid.IntRange(2, 60).Draw(t, "n"))
		low, high := from.Range()
		if rapid.Bool().Draw(t, "falling") {
			slices.Reverse(from.X)
		}
		n := rapid.IntRange(2, 90).Draw(t, "target")
		to := Even(Nanometre, low, (high-low)/float64(n-1), n)
		r, err := NewResampler(from, to)
		if err != nil {
			t.Fatal(err)
		}
		got := make([]float64, n)
		r.Apply(got, from.X)
		for i, x := range to.X {
			if math.Abs(got[i]-x) > snap*math.Abs(from.X[1]-from.X[0])+1e-9 {
				t.Fatalf("at %v got %v", x, got[i])
			}
		}
	})
}

func TestResamplerConvertsTheUnit(t *testing.T) {
	r, err := NewResampler(Axis{Nanometre, []float64{1000, 2000, 2500}}, Axis{Wavenumber, []float64{4000, 7500}})
	if err != nil {
		t.Fatal(err)
	}
	got := make([]float64, 2)
	r.Apply(got, []float64{1, 3, 8})
	if want := []float64{8, 2}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAxisValidate(t *testing.T) {
	for _, x := range [][]float64{nil, {1, 1}, {1, 3, 2, 4}, {1, math.NaN()}} {
		if (Axis{X: x}).Validate() == nil {
			t.Errorf("%v passes", x)
		}
	}
	if err := Even(Wavenumber, 4000, -2, 9).Validate(); err != nil {
		t.Error(err)
	}
}

func TestFold(t *testing.T) {
	if a, b := Fold(" Dalbergia\u00a0 RETUSA"), Fold("dalbergia retusa"); a != b {
		t.Errorf("%q and %q differ", a, b)
	}
	if Fold("紫檀") == Fold("黄檀") {
		t.Error("different names fold to one")
	}
}
