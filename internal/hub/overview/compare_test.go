package overview

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"spectrad/internal/hub/database"
)

// compareFleet gives each instrument so many readings a day.
func compareFleet(measure database.Measure, instruments, readings int, read func(instrument, day int) float64) Comparison {
	first := firstDay(time.Now())
	var days []database.Daily
	for n := range instruments {
		for day := range shownDays {
			d := database.Daily{Place: database.Place{Station: fmt.Sprint(n)}, Day: first.Add(time.Duration(day) * database.Day)}
			for range readings {
				x := read(n, day)
				d.Sum = database.Sum{Count: d.Count + 1, Total: d.Total + x, Squares: d.Squares + x*x}
			}
			days = append(days, d)
		}
	}
	return compare(days, first, measure)
}

func TestWhichInstrumentStandsOut(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	only := func(n int, x float64) float64 {
		if n == 3 {
			return x
		}
		return 0
	}
	for name, c := range map[string]struct {
		measure     database.Measure
		instruments int
		read        func(n, day int) float64
		outliers    int
	}{
		"a drift":             {database.Value, 8, func(n, day int) float64 { return 12 + random.NormFloat64() - only(n, float64(day)/20) }, 1},
		"a change of harvest": {database.Value, 8, func(_, day int) float64 { return float64(day) + random.NormFloat64() }, 0},
		"all alike":           {database.Value, 8, func(int, int) float64 { return 0.1 }, 0},
		"all zero":            {database.NotOK, 8, func(int, int) float64 { return 0 }, 0},
		"one never answers":   {database.NotOK, 5, func(n, _ int) float64 { return only(n, 1) }, 1},
		"one always answers":  {database.NotOK, 5, func(n, _ int) float64 { return 1 - only(n, 1) }, 0},
		"too few to tell":     {database.Value, 4, func(n, _ int) float64 { return only(n, 1) }, 0},
	} {
		got := compareFleet(c.measure, c.instruments, 10, c.read)
		if got.Outliers != c.outliers || (c.outliers > 0 && got.Instruments[0].Station != "3") {
			t.Errorf("%s: %d stand out, and the first is %+v", name, got.Outliers, got.Instruments[0])
		}
	}
}

func TestInstrumentsThatAreAlikeSeldomStandOut(t *testing.T) {
	const fleets = 1000
	const instruments = 5
	random := rand.New(rand.NewPCG(1, 1))
	outliers := 0
	for range fleets {
		outliers += compareFleet(database.Value, instruments, 1, func(int, int) float64 { return random.NormFloat64() }).Outliers
	}
	t.Logf("%d of %d stand out", outliers, fleets*instruments)
	if outliers > fleets*instruments/100 {
		t.Error("that is more than 1%")
	}
}
