package pipeline

import (
	"math"
	"reflect"
	"testing"

	"spectrad/internal/record"
)

func TestAValueOnABasisIsNoBetterThanItsMoisture(t *testing.T) {
	terms := ProductTerms{Name: "wheat", Moisture: "moisture", Values: []ValueTerms{
		{Name: "protein", Basis: new(0.0), Limits: record.Limits{Min: new(10.0)}},
	}}
	sample := measured(1, 0, 0, 0)
	moisture := valueSpec("moisture")
	a, _ := Product{ProductTerms: terms, Models: PanelOf(sealAll(t, valueSpec("protein"), moisture))}.Judge(sample)
	protein := a.Values["protein"]
	wettest := protein.Basis.AsMeasured.High / (1 - a.Values["moisture"].Estimate.High/100)
	if math.Abs(*protein.Value-15/0.85) > 1e-9 || math.Abs(protein.Estimate.High-wettest) > 1e-9 || a.Conformity != record.Pass {
		t.Errorf("on dry matter it is %+v, %s", protein.Estimate, a.Conformity)
	}

	moisture.Rules.Value = Range{0, 10}
	product := Product{ProductTerms: terms, Models: PanelOf(sealAll(t, valueSpec("protein"), moisture))}
	a, _ = product.Judge(sample)
	if v := a.Values["protein"]; v.Code != record.NoMoisture || v.Value != nil || a.Conformity != record.Undecided {
		t.Errorf("without its moisture it is %+v, %s", v, a.Conformity)
	}
	recorded, err := LoadProduct(product.Bytes())
	if err != nil {
		t.Fatal(err)
	}
	if again, _ := recorded.Judge(sample); !reflect.DeepEqual(again, a) {
		t.Errorf("the recorded product gives %+v", again)
	}
}

func TestASampleThatOnlyAnotherProductFindsTypicalIsRefused(t *testing.T) {
	withHeldOut := func(novelty float64) Spec {
		spec := valueSpec("protein")
		spec.Validation.HeldOut = []HeldOut{{Novelty: novelty}}
		return spec
	}
	adjusted := withHeldOut(-1)
	adjusted.Adjusted = new(Adjusted)
	for _, c := range []struct {
		own, rival Spec
		want       record.Code
	}{
		{withHeldOut(-1), withHeldOut(1e9), record.WrongProduct},
		{withHeldOut(-1), withHeldOut(-1), ""},
		{withHeldOut(1e9), withHeldOut(1e9), ""},
		{adjusted, withHeldOut(1e9), ""},
	} {
		terms := ProductTerms{Name: "wheat", RivalName: "rye"}
		product := Product{ProductTerms: terms, Models: PanelOf(sealAll(t, c.own)), Rival: sealAll(t, c.rival)}
		if a, _ := product.Judge(measured(1, 0, 0, 0)); a.Code != c.want || (a.Value == nil) != (c.want != "") {
			t.Errorf("got %+v, want the code %q", a, c.want)
		}
	}
}

func FuzzLoadProduct(f *testing.F) {
	f.Add(joinParts("", []byte(`{"name":"a","values":[{"name":"b","basis":100,"min":1}],"moved":["b"]}`), nil, nil, nil))
	f.Fuzz(func(_ *testing.T, data []byte) {
		if product, err := LoadProduct(append([]byte(productMagic), data...)); err == nil {
			product.Judge(measured(1, 0, 0, 0))
		}
	})
}
