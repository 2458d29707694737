package database

import (
	"crypto/ed25519"
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"spectrad/internal/config"
	"spectrad/internal/connect/rollout"
	"spectrad/internal/e2e/testenv/postgres"
	"spectrad/internal/record"
)

func TestOrdersAndRevisionsInBothDatabases(t *testing.T) {
	t.Parallel()
	server := postgres.New(t)
	for name, test := range map[string]func(*testing.T, archive){"revisions": testRevisedLots, "queue": testQueue, "backup": testBackup} {
		t.Run("sqlite/"+name, func(t *testing.T) { test(t, openArchive(t, config.Hub{DataDir: config.Path(t.TempDir())})) })
		t.Run("postgres/"+name, func(t *testing.T) { test(t, openArchive(t, config.Hub{Database: server.Create(name, "template1")})) })
	}
}

func testRevisedLots(_ *testing.T, a archive) {
	summary := func(seq int, lot string, replaces int) Message {
		return resultOf(seq, fmt.Sprintf(`"kind":"lot","lot":%q,"replaces":%d`, lot, replaces))
	}
	a.ingest(summary(9, "L1", 5), summary(3, "L2", 0))
	a.ingest(summary(2, "L1", 0), summary(5, "L1", 2))
	a.ingest(summary(2, "L1", 0))
	a.want(`SELECT seq, lot FROM lots ORDER BY seq`, "3|L2", "9|L1")
	a.want(`SELECT count(*) FROM lot_summaries`, "4")
}

// report returns the order that it is answered with, if any.
func (a archive) report(standing rollout.Standing) (order rollout.Order) {
	a.t.Helper()
	standing.Time = time.Now()
	text, _ := json.Marshal(rollout.Report{Station: "a", Standing: &standing})
	batch := []Message{message("a/report", string(text))}
	a.ingest(batch...)
	answers, err := a.AnswerReports(a.t.Context(), batch)
	check(a.t, err)
	for _, answer := range answers {
		var dispatch rollout.Dispatch
		check(a.t, json.Unmarshal(answer.Payload, &dispatch))
		check(a.t, json.Unmarshal([]byte(dispatch.Order), &order))
	}
	return order
}

func (a archive) order(action rollout.Action, model string) Order {
	a.t.Helper()
	signer := Signer{Key: ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))}
	given, err := a.RollOut(a.t.Context(), Rollout{Action: action, Model: Model{ID: model}, To: []string{"a"}}, signer)
	check(a.t, err)
	return given[0]
}

func after(order Order) rollout.Standing {
	return rollout.Standing{Ledger: rollout.Ledger{Number: order.Number, Outcomes: []rollout.Outcome{{ID: order.signed.ID()}}}}
}

func testQueue(t *testing.T, a archive) {
	a.report(rollout.Standing{})
	a.order(rollout.Trial, "good")
	good := a.order(rollout.Use, "good")
	a.order(rollout.Use, "bad")
	back := a.order(rollout.Back, "bad")
	if got := a.report(rollout.Standing{}); got != good.Order {
		t.Errorf("a station that was away first gets %+v", got)
	}
	if got := a.report(after(good)); got != back.Order {
		t.Errorf("and then %+v", got)
	}
	a.report(after(back))
	a.want(`SELECT state FROM orders ORDER BY number`, "withdrawn", "done", "withdrawn", "done")
}

func testBackup(t *testing.T, a archive) {
	a.report(rollout.Standing{})
	old := a.order(rollout.Use, "old")
	// The station has had later orders, from a hub whose clock was far ahead.
	ahead := rollout.Standing{Ledger: rollout.Ledger{Number: 2 * old.Number}}
	if got := a.report(ahead); got.Number != 0 {
		t.Errorf("%+v is sent again", got)
	}
	a.want(`SELECT code FROM orders`, string(record.OrderOutdated))
	if fresh := a.order(rollout.Use, "new"); fresh.Number <= ahead.Number {
		t.Errorf("a new order has the number %d", fresh.Number)
	}
}
