package alarm

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"spectrad/internal/api"
	"spectrad/internal/config"
	"spectrad/internal/datadir"
	"spectrad/internal/e2e/testenv"
	"spectrad/internal/record"
)

func TestAnAlarmIsRaisedOnceItsConditionHasLasted(t *testing.T) {
	var board Board
	down := []Condition{{Name: "down", Instrument: "a", After: 10}}
	for _, step := range []struct {
		at                      time.Duration
		conditions              []Condition
		raised, cleared, active int
	}{{0, down, 0, 0, 0}, {9, nil, 0, 0, 0}, {12, down, 0, 0, 0}, {22, down, 1, 0, 1}, {40, down, 0, 0, 1}, {41, nil, 0, 1, 0}} {
		raised, cleared := board.Update(step.conditions, step.at, time.Time{})
		if len(raised) != step.raised || len(cleared) != step.cleared || len(board.Active()) != step.active {
			t.Errorf("at %d: raised %v, cleared %v, active %v", step.at, raised, cleared, board.Active())
		}
	}
}

func TestTheFractionOfUnknownIsOverTheLatestGoodScans(t *testing.T) {
	var tally Tally
	for n := range 3 * window {
		tally.Add(record.Answer{Status: map[bool]record.Status{true: record.Unknown, false: record.OK}[n < window || n%5 == 0]})
		tally.Add(record.Answer{Status: record.BadScan})
	}
	if got := tally.Unknown(); got < 0.199 || got > 0.201 || tally.Totals()[record.BadScan] != 3*window {
		t.Errorf("the fraction is %g, of %v", got, tally.Totals())
	}
}

func TestEveryAlarmIsInTheManual(t *testing.T) {
	page, err := os.ReadFile(filepath.Join(testenv.Root(t), "docs", "alarms.md"))
	if err != nil {
		t.Fatal(err)
	}
	control := &api.Control{Due: true, Latest: record.ControlReading{Problem: "x"}}
	status := api.Status{
		MQTT: &api.Publishing{Backlog: 1, Held: 1}, Outputs: map[string]api.Publishing{api.HubOutput: {}},
		Instruments: []api.Instrument{
			{
				State: api.NeedsReference, Cause: record.Cause{Code: record.WhiteNeeded},
				Lamp: 0.1, NoiseRise: 9, Control: control, PLC: &api.PLC{Problem: "x", Missing: "x"},
			},
		},
	}
	x := record.Problemf(record.InternalError, "x")
	facts := Station{Usage: datadir.Usage{Low: "x"}, Replaced: x, Reload: x, Slow: 1, Instruments: []Instrument{{
		Down: x, RefusedReference: x, Store: x, Recording: x, InternalError: x, Faulty: x, Drift: x, ModelFile: x,
		Unknown: 1, Stale: new(record.StaleWhite),
	}}}
	names := map[string]bool{}
	for _, facts.Usage.Full = range []string{"", "x"} {
		for _, condition := range Conditions(status, facts, config.Alarms{Lamp: 0.5}) {
			names[condition.Name] = true
			if !strings.Contains(string(page), "| `"+condition.Name+"` |") {
				t.Errorf("the manual lacks %s", condition.Name)
			}
			if condition.Problem.Code == "" {
				t.Errorf("%s has no code", condition.Name)
			}
		}
	}
	table, _, _ := strings.Cut(string(page), "\n## ")
	if documented := strings.Count(table, "\n| `"); documented != len(names) {
		t.Errorf("%d alarms can be raised, and %d are documented", len(names), documented)
	}
}
