// Package publish delivers stored results over MQTT, and runs the embedded broker.
//
// The store is the only queue. The MQTT library carries bytes for the life of
// one connection and no longer: its own reconnection reports messages as
// delivered that were not, so each attempt gets a new client, and sending
// starts again from the last unbroken run of acknowledgements.
package publish

import (
	"context"
	"crypto/tls"
	"errors"
	"log/slog"
	"math/rand/v2"
	"net/url"
	"sync"
	"sync/atomic"
	"time"

	"spectrad/store"
)

const (
	firstRetry   = 100 * time.Millisecond
	longestRetry = 10 * time.Second
)

// Options say where and as whom to publish.
type Options struct {
	Station string
	// Brokers are tried in turn.
	Brokers            []*url.URL
	Destination        store.Destination
	Username, Password string
	// TLS serves the brokers whose scheme asks for it. Nil means the system's authorities.
	TLS *tls.Config
	// Commands, if set, gets each message on the station's command topic. It must not block.
	Commands func(payload []byte, retained bool)
}

// State is how publishing stands.
type State struct {
	Broker    string
	Connected bool
	// Backlog counts the results that are yet to be acknowledged, and Held those
	// that the broker keeps refusing, which are passed over and tried again later.
	Backlog uint64
	Held    int
	// Problem says why there is no connection.
	Problem string
}

// Publisher sends a store's results in order, each at least once.
type Publisher struct {
	options Options
	outbox  store.Outbox
	log     *slog.Logger

	mu    sync.Mutex
	state State
	// cursor is the position up to which every result is acknowledged or held.
	cursor uint64
	// rewinds counts the times that the cursor was set back.
	rewinds int
	status  []byte
	notices []notice
	// Each of these holds at most one token.
	statusChanged, rewound, noticed chan struct{}

	saving sync.Mutex
	// saved is the cursor as the store has it.
	saved atomic.Uint64

	// Only Run's goroutine uses this.
	refusals refusals
}

// New prepares a publisher that will go on from the store's cursor.
func New(results *store.Store, options Options, log *slog.Logger) (*Publisher, error) {
	p := &Publisher{
		options: options, outbox: results.Outbox(options.Destination), log: log,
		statusChanged: make(chan struct{}, 1), rewound: make(chan struct{}, 1), noticed: make(chan struct{}, 1),
	}
	var cursorErr, heldErr error
	p.cursor, cursorErr = p.outbox.Cursor()
	p.refusals.held, heldErr = p.outbox.Held()
	p.saved.Store(p.cursor)
	p.state = State{Broker: options.Brokers[0].String(), Held: len(p.refusals.held)}
	return p, errors.Join(cursorErr, heldErr)
}

// ResultTopic is where an instrument's results go.
func ResultTopic(station, instrument string) string {
	return "spectrad/" + station + "/" + instrument + "/result"
}

// statusTopic is where a station's retained status goes.
func statusTopic(station string) string { return "spectrad/" + station + "/status" }

// State never waits for the network.
func (p *Publisher) State() State {
	p.mu.Lock()
	defer p.mu.Unlock()
	state := p.state
	state.Backlog = max(p.outbox.End(), p.cursor) - p.cursor
	return state
}

// position returns the cursor, and how often it has been set back.
func (p *Publisher) position() (cursor uint64, rewinds int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.cursor, p.rewinds
}

// advance moves the cursor, unless it was set back since the result was read.
func (p *Publisher) advance(to uint64, rewinds int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if rewinds == p.rewinds {
		p.cursor = to
	}
}

// Resend has every result from a seq on sent again, also across a restart.
func (p *Publisher) Resend(from uint64) error {
	position, err := p.outbox.Rewound(p.outbox.End(), from)
	if err != nil {
		return err
	}
	p.mu.Lock()
	p.cursor, p.rewinds = min(p.cursor, position), p.rewinds+1
	p.mu.Unlock()
	signal(p.rewound)
	return p.save()
}

func (p *Publisher) update(change func(*State)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	change(&p.state)
}

// SetStatus replaces the retained status. It never waits for the network.
func (p *Publisher) SetStatus(status []byte) {
	p.mu.Lock()
	p.status = status
	p.mu.Unlock()
	signal(p.statusChanged)
}

func signal(token chan struct{}) {
	select {
	case token <- struct{}{}:
	default:
	}
}

// Run publishes until ctx ends. It then gives a connected broker a moment to
// take what is left, and signs off.
func (p *Publisher) Run(ctx context.Context) {
	delay := firstRetry
	for attempt := 0; ; attempt++ {
		broker := p.options.Brokers[attempt%len(p.options.Brokers)]
		began := time.Now()
		before, _ := p.position()
		err := p.serve(ctx, broker)
		p.saveCursor()
		p.update(func(s *State) { s.Connected = false })
		if ctx.Err() != nil {
			return
		}
		if problem := broker.Host + ": " + err.Error(); problem != p.State().Problem {
			p.update(func(s *State) { s.Problem = problem })
			p.log.Warn("the broker is out of reach; results wait in the store", "problem", problem)
		}
		if cursor, _ := p.position(); cursor > before || p.refusals.strikes > 0 || time.Since(began) > time.Minute {
			delay = firstRetry
		}
		// The jitter keeps a fleet from returning to its broker all at once.
		select {
		case <-time.After(delay/2 + rand.N(delay/2)):
		case <-ctx.Done():
			return
		}
		if (attempt+1)%len(p.options.Brokers) == 0 {
			delay = min(2*delay, longestRetry)
		}
	}
}

// saveCursor may fail without harm: the results are then sent again after a restart.
func (p *Publisher) saveCursor() {
	if err := p.save(); err != nil {
		p.log.Warn("cannot record what the broker has acknowledged", "problem", err)
	}
}

func (p *Publisher) save() error {
	p.saving.Lock()
	defer p.saving.Unlock()
	cursor, _ := p.position()
	if cursor == p.saved.Load() {
		return nil
	}
	err := p.outbox.SetCursor(cursor)
	if err == nil {
		p.saved.Store(cursor)
	}
	return err
}
