package receipt

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"spectrad/internal/api"
	"spectrad/internal/record"
	"spectrad/store"
)

func TestSpansAreASet(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		const size = 30
		var spans Spans
		var set [size + 1]bool
		draw := func() record.Span {
			return record.Span{From: rapid.Uint64Range(1, size).Draw(t, "from"), To: rapid.Uint64Range(0, size).Draw(t, "to")}
		}
		for _, add := range rapid.SliceOf(rapid.Bool()).Draw(t, "steps") {
			span := draw()
			if add {
				spans.Add(span)
			} else {
				spans.Remove(span)
			}
			for n := span.From; n <= span.To; n++ {
				set[n] = add
			}
		}
		within := draw()
		var want Spans
		for n := within.From; n <= within.To; n++ {
			switch {
			case set[n] && n > within.From && set[n-1]:
				want[len(want)-1].To = n
			case set[n]:
				want = append(want, record.Span{From: n, To: n})
			}
		}
		if got := spans.Within(within); !slices.Equal(got, want) || !spans.Valid() {
			t.Fatalf("%v within %v is %v, want %v", spans, within, got, want)
		}
	})
}

// bench is a tracker on a store whose results the broker has taken. It stands in for the broker itself.
type bench struct {
	*Tracker
	t     testing.TB
	query Query
}

func (b *bench) check(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

func (*bench) State() api.Publishing { return api.Publishing{Connected: true} }

func (b *bench) SendQuery(text []byte) {
	b.query = Query{}
	b.check(json.Unmarshal(text, &b.query))
}

func resultText(seq uint64) []byte { return fmt.Appendf(nil, `{"seq":%d}`, seq) }

func newBench(t testing.TB, results int) *bench {
	b := &bench{t: t}
	s, err := store.Open(t.TempDir())
	b.check(err)
	t.Cleanup(func() { _ = s.Close() })
	for range results {
		_, err := s.Commit(store.Change{Instrument: "bench", Result: func(seq uint64) ([]byte, error) { return resultText(seq), nil }})
		b.check(err)
	}
	sent, err := s.OpenDelivery(store.Outside)
	b.check(err)
	receipted, err := s.OpenDelivery(store.Hub)
	b.check(err)
	b.Tracker, err = NewTracker(receipted, Options{Station: "a", Required: true, Broker: b, Sent: sent}, slog.New(slog.DiscardHandler))
	b.check(err)
	b.send()
	return b
}

// send has the broker take the backlog, and returns how many results that was.
func (b *bench) send() uint64 {
	backlog := b.options.Sent.Backlog()
	b.options.Sent.Feed().Acknowledge(b.options.Sent.End())
	b.check(b.options.Sent.Save())
	return backlog
}

// honest puts a query, and returns the receipt of a hub that has the results up to a seq.
func (b *bench) honest(has uint64) Receipt {
	b.check(b.ask())
	holding := b.query.Stores[0]
	standing := Standing{Store: holding.Store, Through: has}
	standing.Missing.Add(record.Span{From: has + 1, To: holding.Sent})
	if holding.Check != nil {
		for seq := holding.Check.From; seq <= min(has, holding.Check.To); seq++ {
			standing.Checked++
			standing.Sum += Checksum(resultText(seq))
		}
	}
	return Receipt{Station: "a", ID: b.query.ID, Stores: []Standing{standing}}
}

func (b *bench) give(receipt Receipt) {
	text, _ := json.Marshal(receipt)
	b.check(b.take(text))
}

func (b *bench) wantPruned(want int) {
	b.t.Helper()
	got, err := b.receipted.Prune(time.Time{}, store.Outside, store.Hub)
	b.check(err)
	if got != want {
		b.t.Fatalf("%d results were deleted, want %d", got, want)
	}
}

func TestOnlyTheAnswerToAnOpenQueryMakesResultsDeletable(t *testing.T) {
	t.Parallel()
	b := newBench(t, 10)
	for _, spoil := range []func(*Receipt){
		func(r *Receipt) { r.ID = "" },
		func(r *Receipt) { r.ID = "another" },
		func(r *Receipt) { r.Station = "b" },
		func(r *Receipt) { r.Stores[0].Store = "another" },
		func(r *Receipt) { r.Stores[0] = Standing{Store: r.Stores[0].Store, Through: 99} },
		func(r *Receipt) { r.Stores[0].Checked = 99 },
		func(r *Receipt) { r.Stores[0].Sum++ },
	} {
		receipt := b.honest(10)
		spoil(&receipt)
		b.give(receipt)
		b.wantPruned(0)
	}
	// The hub is restored from a backup between two answers, and the first is delayed.
	stale := b.honest(10)
	b.give(b.honest(2))
	b.give(stale)
	b.wantPruned(2)
}

func TestAHubThatGoesBackGetsWhatIsHeldAndHearsWhatIsNot(t *testing.T) {
	t.Parallel()
	b := newBench(t, resendRound+10)
	b.give(b.honest(4))
	b.wantPruned(4)
	b.send()
	b.give(b.honest(resendRound + 10))
	b.give(b.honest(1))
	b.wantPruned(0)
	if again := b.send(); again != resendRound {
		t.Errorf("%d results go again", again)
	}
	b.check(b.ask())
	if gone := b.query.Stores[0].Gone; !slices.Equal(gone, Spans{{From: 2, To: 4}}) {
		t.Errorf("the station says that %v are gone", gone)
	}
}

func TestAStoreWithoutAHubIsPrunedAsBefore(t *testing.T) {
	t.Parallel()
	b := newBench(t, 3)
	b.options.Required = false
	receipt := b.honest(0)
	receipt.Retired = true
	b.give(receipt)
	b.wantPruned(2)
}

func FuzzNoMessageWithoutTheSumsMovesTheCursor(f *testing.F) {
	f.Add(uint64(3), uint64(3), uint64(7), `[{"from":1,"to":2}]`)
	b := newBench(f, 3)
	f.Fuzz(func(t *testing.T, through, checked, sum uint64, missing string) {
		b.t = t
		receipt := b.honest(0)
		if slices.Contains(b.open[len(b.open)-1].check.sums, sum) {
			return
		}
		receipt.Stores[0] = Standing{Store: receipt.Stores[0].Store, Through: through, Checked: checked, Sum: sum}
		_ = json.Unmarshal([]byte(missing), &receipt.Stores[0].Missing)
		b.give(receipt)
		if b.receipted.Progress().Cursor > 0 {
			t.Fatal("the cursor has moved")
		}
	})
}
