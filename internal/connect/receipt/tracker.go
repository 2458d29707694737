package receipt

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"spectrad/internal/api"
	"spectrad/internal/config"
	"spectrad/internal/record"
	"spectrad/store"
)

const (
	// New results are asked about at once, and after queryBurst queries once in queryEvery. A thousand busy stations thus
	// put 200 queries a second to their hub.
	queryEvery = 5 * time.Second
	queryBurst = 10
	// A query that gets no answer, or whose answer brings nothing, is repeated after firstPause, and then ever less
	// often. longestPause is also how often an idle station asks.
	firstPause   = time.Second
	longestPause = 30 * time.Second
	// maxOpen queries may wait for their answers, which lets a hub lag by some minutes.
	maxOpen = 12
	// overdue is how long a query may go unanswered, or results unreceipted, while the hub still counts as at work.
	overdue = 10 * time.Second
	// stuckAfter is how many answers in a row must bring nothing for that to be a problem.
	stuckAfter = 4
	// The broker's cursor gives no signal, so it is looked at once in pollEvery, and more often while results go again.
	pollEvery     = 200 * time.Millisecond
	pollResending = 10 * time.Millisecond
	// inboxSize has room for the answers of several hubs to every open query.
	inboxSize = 4 * maxOpen
)

// Destination says whether a configuration lets its station have a hub, and whether the receipts bear on deleting.
// Behind the embedded broker they do not, since nothing is deleted there.
func Destination(c *config.Config) (to store.Destination, counts bool) {
	if c.MQTT == nil || (c.MQTT.Receipts != config.ReceiptsAuto && c.MQTT.Receipts != config.ReceiptsRequired) {
		return "", false
	}
	return store.Hub, !c.MQTT.Embedded()
}

// Broker is the station's connection.
type Broker interface {
	State() api.Publishing
	// SendQuery does not wait for the network.
	SendQuery(query []byte)
}

// Options say whose receipts are tracked.
type Options struct {
	Station string
	// Required gives the station a hub before any has answered, and whatever one says.
	Required bool
	Broker   Broker
	// Sent is the broker's delivery. Results go again through it, and so at its pace.
	Sent *store.Delivery
}

// Tracker is the output whose cursor is the hub's receipt. A station has a hub from the first answer until it is retired.
type Tracker struct {
	options   Options
	receipted *store.Delivery
	log       *slog.Logger
	inbox     chan []byte

	// Only Run's goroutine changes these, so it reads them without the lock.
	mu     sync.Mutex
	hasHub bool
	// answeredAt is when the latest receipt came, and awaitedSince when the first query since then went.
	answeredAt, awaitedSince time.Time
	// settledAt is when receipts last made headway, or had none to make.
	settledAt time.Time
	// fruitless counts the answers in a row that brought nothing.
	fruitless int
	outdated  error

	// Only Run's goroutine uses these.
	holdings *holdings
	open     []openQuery
	askedAt  time.Time
	pause    time.Duration
	pace     *rate.Limiter
	// invited is set if a hub has asked for a query, and unfinished if the last receipt left something to do.
	invited, unfinished bool
	// repair is the latest. It is out once the broker's cursor reaches repairEnd.
	repair    repair
	repairEnd uint64
	// checkLimit is halved until the first result is found that the hub has otherwise.
	checkLimit int
}

// openQuery is one that awaits its receipt.
type openQuery struct {
	Query
	sent  uint64
	check check
}

// NewTracker goes on from the receipts so far.
func NewTracker(receipted *store.Delivery, options Options, log *slog.Logger) (*Tracker, error) {
	hasHub, err := receipted.HasHub()
	if err != nil {
		return nil, err
	}
	t := &Tracker{
		options: options, receipted: receipted, log: log, inbox: make(chan []byte, inboxSize), hasHub: hasHub, settledAt: time.Now(),
		pace: rate.NewLimiter(rate.Every(queryEvery), queryBurst), unfinished: hasHub, checkLimit: MaxChecked,
	}
	if err := t.setHasHub(hasHub); err != nil {
		return nil, err
	}
	return t, nil
}

// Receive takes a message from the station's receipt topic. It does not block.
func (t *Tracker) Receive(payload []byte) {
	select {
	case t.inbox <- payload:
	default:
	}
}

// Run asks for receipts and acts on them, until ctx ends or the store proves to be Outdated.
func (t *Tracker) Run(ctx context.Context) {
	for t.outdated == nil {
		if t.receipted.Backlog() == 0 {
			t.update(func() { t.settledAt = time.Now() })
		}
		if t.due() {
			t.warnOf(t.ask())
		}
		select {
		case payload := <-t.inbox:
			t.warnOf(t.take(payload))
		case <-t.poll():
		case <-ctx.Done():
			return
		}
	}
}

// warnOf is enough for a failure of the store, since the next query makes up for whatever was not done.
func (t *Tracker) warnOf(err error) {
	if err != nil {
		t.log.Warn("cannot keep track of the hub's receipts", "problem", err)
	}
}

func (t *Tracker) update(change func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	change()
}

func (t *Tracker) resending() bool { return t.options.Sent.Progress().Cursor < t.repairEnd }

// poll is nil for a station that has nothing to do with a hub.
func (t *Tracker) poll() <-chan time.Time {
	switch {
	case !t.hasHub && !t.invited && len(t.open) == 0:
		return nil
	case t.resending() && time.Since(t.askedAt) < overdue:
		return time.After(pollResending)
	}
	return time.After(pollEvery)
}

func (t *Tracker) due() bool {
	waited := time.Since(t.askedAt)
	switch {
	case !t.options.Broker.State().Connected:
		return false
	case t.hasHub && waited >= longestPause:
		return true
	case t.resending():
		return false
	case t.invited && waited >= firstPause:
		return true
	case waited < t.pause:
		return false
	case t.unfinished:
		return true
	case len(t.open) > 0:
		// A station without a hub gives up on one that invited it and fell silent.
		return t.hasHub || len(t.open) < maxOpen
	}
	return t.hasHub && t.receipted.Progress().Cursor < t.options.Sent.Progress().Furthest() && t.pace.Allow()
}

func (t *Tracker) ask() error {
	t.askedAt = time.Now()
	t.pause = min(max(2*t.pause, firstPause), longestPause)
	t.invited = false
	t.unfinished = false
	query, err := t.newQuery()
	if err != nil {
		return err
	}
	if len(t.open) == 0 {
		t.update(func() { t.awaitedSince = t.askedAt })
	}
	t.open = append(t.open[max(len(t.open)+1-maxOpen, 0):], query)
	text, _ := json.Marshal(query.Query) // plain values always encode
	t.options.Broker.SendQuery(text)
	return nil
}

func (t *Tracker) newQuery() (q openQuery, err error) {
	if t.holdings == nil {
		t.holdings, err = readHoldings(t.receipted.Outbox)
		if err != nil {
			return q, err
		}
	}
	q.sent = t.options.Sent.Progress().Furthest()
	q.check, err = t.holdings.nextCheck(t.receipted.Progress().Cursor, q.sent, t.checkLimit)
	if err != nil {
		return q, err
	}
	q.Query = Query{Schema: record.Schema, Station: t.options.Station, ID: rand.Text(), HasHub: t.hasHub, Stores: t.holdings.stores(q.sent)}
	room := MaxSpans
	for i := range q.Stores {
		holding := &q.Stores[i]
		gone := t.repair.gone[holding.Store]
		holding.Gone = gone[:min(len(gone), room)]
		room -= len(holding.Gone)
		if holding.Store == q.check.store && len(q.check.sums) > 0 {
			holding.Check = &record.Span{From: q.check.seqs.From, To: q.check.seqs.From + uint64(len(q.check.sums)) - 1}
		}
	}
	return q, nil
}

// HasHub reports whether results wait for receipts.
func (t *Tracker) HasHub() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.hasHub
}

// State counts the results without a receipt as its backlog.
func (t *Tracker) State() api.Publishing {
	broker := t.options.Broker.State()
	t.mu.Lock()
	defer t.mu.Unlock()
	state := api.Publishing{Broker: broker.Broker, Backlog: t.receipted.Backlog()}
	switch {
	case !broker.Connected:
		state.Problem = "the broker is out of reach"
	case t.answeredAt.IsZero():
		state.Problem = "no receipt has come since the station started"
	case !t.awaitedSince.IsZero() && time.Since(t.awaitedSince) > overdue:
		state.Problem = "no receipt has come since " + t.answeredAt.UTC().Format(time.RFC3339)
	case t.fruitless >= stuckAfter:
		state.Problem = "the hub answers, but a result does not reach its archive: see `spectrad hub status`"
	default:
		state.Connected = true
	}
	return state
}

// Settled reports whether there is no point in waiting for receipts: none is owed, or the hub has stopped giving them.
func (t *Tracker) Settled() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return !t.hasHub || t.receipted.Backlog() == 0 || time.Since(t.settledAt) > overdue
}

// Outdated returns a store.OutdatedError once the hub has shown that the store is an out-of-date copy.
func (t *Tracker) Outdated() error {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.outdated
}

func (t *Tracker) condemn(seq uint64) {
	evidence := fmt.Sprintf("the hub has another result %d", seq)
	t.update(func() {
		t.outdated = &store.OutdatedError{Store: t.receipted.ID(), Evidence: evidence, Shared: seq - 1}
	})
}

// SetStatus does nothing: the hub reads the status that the broker gets.
func (*Tracker) SetStatus([]byte) {}

// SendAlarm does nothing, as SetStatus.
func (*Tracker) SendAlarm([]byte) {}

// Close has nothing to release.
func (*Tracker) Close() error { return nil }
