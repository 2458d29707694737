package spectrum

import "testing"

func TestAHeadingStatesItsUnit(t *testing.T) {
	for heading, want := range map[string][2]string{
		"protein (%)": {"protein", "%"}, "protein [g/kg]": {"protein", "g/kg"}, "oil_%": {"oil", "%"}, "水分（％）": {"水分", "％"},
		"DON (ppm)": {"DON", "ppm"}, "protein (N x 5.7)": {"protein (N x 5.7)"}, "moisture (oven) [% wb]": {"moisture (oven)", "% wb"},
		"%": {"%"}, "oil_pct": {"oil", "%"}, "starch": {"starch"},
	} {
		if name, unit := SplitHeading(heading); [2]string{name, unit} != want {
			t.Errorf("%q is %q in %q", heading, name, unit)
		}
	}
	headings := []string{"oil (%)", "oil (g/kg)", "Protein (%)"}
	if FindHeading(headings, "protein") != 2 || FindHeading(headings, "oil") != -1 || FindHeading(headings, "oil (g/kg)") != 1 {
		t.Error("a name must find the one heading that it stands for")
	}
}
