package database

import (
	"fmt"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"spectrad/internal/config"
	"spectrad/internal/e2e/testenv/postgres"
	"spectrad/internal/record"
)

func TestWhatThePageReads(t *testing.T) {
	t.Parallel()
	server := postgres.New(t)
	for name, test := range map[string]func(*testing.T, archive){"sums": testSums, "browse": testBrowse} {
		t.Run("sqlite/"+name, func(t *testing.T) { test(t, openArchive(t, config.Hub{DataDir: config.Path(t.TempDir())})) })
		t.Run("postgres/"+name, func(t *testing.T) {
			test(t, openArchive(t, config.Hub{Database: server.Create(name, "template1")}))
		})
	}
}

func (a archive) summarise() {
	a.t.Helper()
	fleet, err := a.Fleet(a.t.Context())
	check(a.t, err)
	for left := uint64(1); left > 0; {
		left, err = a.Summarise(a.t.Context(), fleet)
		check(a.t, err)
	}
}

func (a archive) wantSum(series Series, want Sum) {
	a.t.Helper()
	day := time.Date(2027, 1, 12, 0, 0, 0, 0, time.UTC)
	got, err := a.Days(a.t.Context(), series, day, day)
	check(a.t, err)
	if diff := cmp.Diff([]Daily{{Place: Place{Station: "a", Instrument: "bench"}, Day: day, Sum: want}}, got); diff != "" {
		a.t.Errorf("%+v:\n%s", series, diff)
	}
}

func testSums(_ *testing.T, a archive) {
	wheat := func(seq int, protein float64) Message {
		return resultOf(seq, fmt.Sprintf(`"product":"wheat","status":"ok","values":{"protein":{"value":%g},"ash":{"value":1}}`, protein))
	}
	protein := Series{Measure: Value, Product: "wheat", Name: "protein"}
	a.ingest(wheat(1, 10), wheat(3, 30))
	a.summarise()
	a.wantSum(protein, Sum{Count: 1, Total: 10, Squares: 100})

	// A gap is filled, one result is repeated, and one has a number that cannot be squared.
	a.ingest(wheat(2, 20), wheat(1, 10), wheat(4, 1e300), resultOf(5, `"product":"wheat","status":"unknown"`))
	a.summarise()
	a.summarise()
	a.wantSum(protein, Sum{Count: 3, Total: 60, Squares: 1400})
	a.wantSum(Series{Measure: NotOK, Product: "wheat"}, Sum{Count: 5, Total: 1, Squares: 1})

	const status = `{"schema":1,"station":"a","online":true,"store":"S","seq":5,"time":"2027-01-12T09:00:0%dZ",
		"instruments":[{"name":"bench","control":{"latest":{"time":"2027-01-12T08:00:00Z","deviation":0.5}}}]}`
	a.ingest(message("a/status", fmt.Sprintf(status, 1)), message("a/status", fmt.Sprintf(status, 2)))
	a.wantSum(Series{Measure: ControlDeviation}, Sum{Count: 1, Total: 0.5, Squares: 0.25})

	const refusing = `{"schema":1,"station":"a","online":true,"store":"S","seq":7,"time":"2027-01-12T09:01:00Z",
		"alarms":[{"alarm":"result_held","since":"2027-01-12T09:01:00Z"}]}`
	a.ingest(wheat(7, 1), message("a/status", refusing))
	a.summarise()
	a.wantSum(protein, Sum{Count: 4, Total: 61, Squares: 1401})
}

// testBrowse has more results than a window, and hundreds at each moment.
func testBrowse(t *testing.T, a archive) {
	const count = windowResults + 1000
	var messages []Message
	for seq := 1; seq <= count; seq++ {
		messages = append(messages, resultOf(seq, fmt.Sprintf(`"sample":"s%d","status":"ok","attached":{"truck":"t%d"}`, seq%7, seq%101)))
	}
	rare := `{"station":"b","store":"S","seq":1,"time":"2020-01-01T00:00:00Z"}`
	a.ingest(append(messages, message("b/bench/result", rare))...)
	truck := record.Filter{Attached: []string{"truck=t5"}}
	for _, c := range []struct {
		filter Filter
		want   int
	}{
		{Filter{Filter: truck}, 208},
		{Filter{Filter: truck, Station: "a"}, 208},
		{Filter{Filter: record.Filter{Sample: "S5", Attached: truck.Attached}}, 30},
		{Filter{Station: "b"}, 1},
		{Filter{Filter: record.Filter{Words: []string{"nowhere"}}}, 0},
	} {
		seen := map[uint64]bool{}
		listed := 0
		for next := new(Position); next != nil; {
			page, err := a.Browse(t.Context(), c.filter, *next)
			check(t, err)
			for _, found := range page.Results {
				seen[found.Seq] = true
				listed++
			}
			next = page.Next
		}
		if listed != c.want || len(seen) != c.want {
			t.Errorf("%+v lists %d results, %d of them different, want %d", c.filter, listed, len(seen), c.want)
		}
	}
	a.summarise()
	a.wantSum(Series{Measure: NotOK}, Sum{Count: count})
}
