package train

import (
	"math"
	"slices"
	"testing"

	"spectrad/internal/record"
	"spectrad/internal/spectrum"
	"spectrad/simulators/timber"
)

// The synthetic timber's own water varies, in bands of another shape than those added here.
func TestDampIsToldFromDryWhereTheLibrarysWaterVaries(t *testing.T) {
	model := trained(t, timber.Training(), Options{Label: "species", Recipe: recipeOf(t, "", "snv", "pca, components = 10", "lda")})
	for _, depth := range []float64{0.3, -0.3} {
		table, _ := timber.Arrivals()
		addWater(table, depth)
		var right, wrong int
		for _, a := range answersOf(t, model, table) {
			i := slices.IndexFunc(a.Conditions, func(c record.Condition) bool { return c.Code == record.SampleDamp })
			switch {
			case i < 0:
			case a.Conditions[i].Size*depth > 0:
				right++
			default:
				wrong++
			}
		}
		if wrong > 0 || right < len(table.Rows)/2 {
			t.Errorf("at a depth of %g, %d have its sign and %d the other", depth, right, wrong)
		}
	}
}

func addWater(table *spectrum.Table, depth float64) {
	for j, nm := range table.Axis.X {
		band := func(centre, width float64) float64 {
			return math.Exp(-(nm - centre) * (nm - centre) / (2 * width * width))
		}
		for _, row := range table.Rows {
			row.Y[j] *= math.Exp(-depth * (0.4*band(1445, 45) + 0.15*band(1500, 60) + 0.75*band(1925, 45) + 0.25*band(1985, 65)))
		}
	}
}
