package pipeline

import (
	"reflect"
	"strings"
	"testing"

	"spectrad/internal/record"
)

func valueSpec(target string) Spec {
	spec := regressionSpec()
	spec.Target = target
	return spec
}

func sealAll(t *testing.T, specs ...Spec) *Model {
	t.Helper()
	sealed, err := Seal(specs...)
	if err != nil {
		t.Fatal(err)
	}
	model, err := Load(sealed.Bytes())
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func TestEachOutputHasItsOwnStatus(t *testing.T) {
	oil := valueSpec("oil [g/kg]")
	oil.Rules.Value = Range{0, 10}
	model := sealAll(t, testSpec(), valueSpec("protein (%)"), oil)
	a := model.Judge(measured(1, 0, 0, 0))
	protein := a.Values["protein (%)"]
	if protein.Status != record.OK || *protein.Value != 15 || protein.Unit != "%" {
		t.Errorf("protein is %+v", protein)
	}
	if v := a.Values[oil.Target]; v.Status != record.Unknown || v.Value != nil || v.Estimate == nil || v.Unit != "g/kg" {
		t.Errorf("oil is %+v", v)
	}
	if a.Status != record.Unknown || a.Label != "" || a.Estimate != nil || !strings.HasPrefix(a.Reason, "oil [g/kg]: ") {
		t.Errorf("the whole is %+v", a)
	}
	alone, _ := model.Outputs().Find("protein").JudgeWithTray(measured(1, 0, 0, 0))
	if alone.Model != model.ID() || *alone.Value != 15 || !reflect.DeepEqual(alone.Values, record.Values{"protein (%)": protein}) {
		t.Errorf("protein alone is %+v", alone)
	}
	if bad := model.Judge(record.Measurement{Fault: "dark"}); len(bad.Values) != 2 || bad.Values[oil.Target].Status != record.BadScan {
		t.Errorf("a bad scan is %+v", bad)
	}
}

func TestARevisedModelKeepsItsOutputsAndCountsOn(t *testing.T) {
	model := sealAll(t, valueSpec("protein (%)"), valueSpec("oil"))
	next, err := model.Revise(func(output *Model) (Spec, error) { return output.Spec, nil })
	if err != nil {
		t.Fatal(err)
	}
	if next.Title().String() != "protein+oil@2" || len(next.Outputs()) != 2 {
		t.Errorf("got %v with %v", next.Title(), next.Outputs().Targets())
	}
	for version, want := range map[string]string{"2027.09": "2027.10", "v9": "v10", "spring": "spring.1"} {
		if got := NextVersion(version); got != want {
			t.Errorf("after %s comes %s", version, got)
		}
	}
}

func TestOutputsMustGoTogether(t *testing.T) {
	for _, specs := range [][]Spec{nil, {valueSpec("oil"), valueSpec("oil")}, {valueSpec("oil"), testSpec()}} {
		if _, err := Seal(specs...); err == nil {
			t.Errorf("%d outputs that do not go together were sealed", len(specs))
		}
	}
}
