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
	"log/slog"
	"math/rand/v2"
	"net/url"
	"sync"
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
}

// State is how publishing stands.
type State struct {
	Broker    string
	Connected bool
	// Acknowledged is the seq up to which the broker has every result.
	Acknowledged uint64
	// Problem says why there is no connection.
	Problem string
}

// Publisher sends a store's results in order, each at least once.
type Publisher struct {
	options Options
	store   *store.Store
	log     *slog.Logger

	mu     sync.Mutex
	state  State
	status []byte
	// statusChanged holds at most one token, as only the latest status matters.
	statusChanged chan struct{}
	// saved is the cursor as the store has it. Only Run's goroutine uses it.
	saved uint64
}

// New prepares a publisher that will go on from the store's cursor.
func New(results *store.Store, options Options, log *slog.Logger) (*Publisher, error) {
	cursor, err := results.Cursor(options.Destination)
	if err != nil {
		return nil, err
	}
	return &Publisher{
		options: options, store: results, log: log, saved: cursor, statusChanged: make(chan struct{}, 1),
		state: State{Broker: options.Brokers[0].String(), Acknowledged: cursor},
	}, nil
}

// ResultTopic is where an instrument's results go.
func ResultTopic(station, instrument string) string {
	return "spectrad/" + station + "/" + instrument + "/result"
}

// StatusTopic is where a station's retained status goes.
func StatusTopic(station string) string { return "spectrad/" + station + "/status" }

// State never waits for the network.
func (p *Publisher) State() State {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.state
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
	p.statusIsDue()
}

func (p *Publisher) statusIsDue() {
	select {
	case p.statusChanged <- struct{}{}:
	default:
	}
}

// Run publishes until ctx ends. It then gives a connected broker a moment to
// take what is left, and signs off.
func (p *Publisher) Run(ctx context.Context) {
	delay := firstRetry
	for attempt := 0; ; attempt++ {
		broker := p.options.Brokers[attempt%len(p.options.Brokers)]
		began, before := time.Now(), p.State()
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
		if p.State().Acknowledged > before.Acknowledged || time.Since(began) > time.Minute {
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
	cursor := p.State().Acknowledged
	if cursor == p.saved {
		return
	}
	if err := p.store.SetCursor(p.options.Destination, cursor); err != nil {
		p.log.Warn("cannot record what the broker has acknowledged", "problem", err)
		return
	}
	p.saved = cursor
}
