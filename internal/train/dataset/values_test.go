package dataset

import (
	"math"
	"testing"
)

func TestValuesAreReadAsLaboratoriesTypeThem(t *testing.T) {
	for text, want := range map[string]float64{
		"11,09 %": 11.09, "11.09%": 11.09, "11,09\u00a0%": 11.09, "１１．０９％": 11.09, "−0,5": -0.5, "0,125": 0.125, "1e-3": 0.001, " 12 ": 12,
	} {
		if got, ok := ParseValue(text, ""); !ok || got != want {
			t.Errorf("%q gives %g, %t", text, got, ok)
		}
	}
	for _, text := range []string{"", "1,234", "11,O9", "<0.5", "11-12", "1.234,5", "11 g/kg", "NaN", "1e999", "11 09"} {
		if got, ok := ParseValue(text, "%"); ok {
			t.Errorf("%q gives %g", text, got)
		}
	}
	if _, ok := ParseValue("11 %", "g/kg"); ok {
		t.Error("percent was taken for g/kg")
	}
}

func FuzzParseValue(f *testing.F) {
	f.Add("11,09 %", "%")
	f.Fuzz(func(t *testing.T, text, unit string) {
		if number, ok := ParseValue(text, unit); ok && (math.IsNaN(number) || math.IsInf(number, 0)) {
			t.Errorf("%q gives %g", text, number)
		}
	})
}
