package publish

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"sync"
	"time"

	mqtt "github.com/eclipse/paho.mqtt.golang"

	"spectrad/store"
)

const (
	// window is the most messages that await their acknowledgement.
	window = 64
	// windowBytes is the most that may be under way when another message is added.
	// More could leave the library's Publish waiting behind a slow link until it gives up.
	windowBytes = 64 << 10
	// The cursor is saved once in saveEvery, or sooner after saveAfter results.
	// They bound what a crash makes the station send again.
	saveEvery = time.Second
	saveAfter = 4096
	// farewell is how long a stopping station goes on sending.
	farewell = 3 * time.Second

	// statusFormat is the least that a status says.
	statusFormat = `{"schema":1,"station":%q,"online":%t}`
)

// flight is a message that awaits its acknowledgement.
type flight struct {
	// position is zero for a message that does not move the cursor.
	position uint64
	// retry is set for a result that was held, and status for the station's full status.
	retry, status bool
	size          int
	token         mqtt.Token
	sent          time.Time
}

// sender publishes over one connection.
type sender struct {
	*Publisher
	client *client
	// read is the position of the last result taken from the store, since so many rewinds.
	read    uint64
	rewinds int
	// answered is set once the broker has acknowledged something.
	answered        bool
	statusDue, deaf bool
	queue           []store.Entry
	flights         []flight
	// saveDue ticks if saveEvery passes without a better moment, and savedAt is the last such moment.
	saveDue *time.Ticker
	savedAt time.Time
}

// serve connects, and publishes until the connection fails or ctx ends.
func (p *Publisher) serve(ctx context.Context, broker *url.URL) error {
	topic, offline := statusTopic(p.options.Station), fmt.Sprintf(statusFormat, p.options.Station, false)
	// With the store's id in it, two stations that were given one name do not evict each other.
	id := "spectrad-" + p.options.Station + "-" + p.outbox.ID()[len(p.outbox.ID())-6:]
	c, err := connect(ctx, broker, id, p.options, func(o *mqtt.ClientOptions) { o.SetWill(topic, offline, 1, true) })
	if err != nil {
		return err
	}
	defer c.drop()

	lingering, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(farewell, cancel) })()
	// Closing the socket frees a Publish that is stuck writing.
	defer context.AfterFunc(lingering, c.drop)()

	s := &sender{Publisher: p, client: c, statusDue: true, deaf: time.Now().Before(p.refusals.deafUntil)}
	if !s.deaf {
		p.takeCommands(ctx, c)
	}
	// Only now will a command arrive.
	p.update(func(s *State) { s.Broker, s.Connected, s.Problem = broker.String(), true, "" })
	p.log.Info("connected to the broker", "broker", broker)
	s.read, s.rewinds = p.position()
	if err := s.send(ctx); err != nil {
		if ctx.Err() == nil {
			s.blame(err)
		}
		return err
	}
	if err := await(lingering, c.Publish(topic, 1, true, offline)); err != nil {
		return err
	}
	c.leave()
	return nil
}

// send returns nil once ctx has ended and the broker has everything.
func (s *sender) send(ctx context.Context) error {
	ticker := time.NewTicker(saveEvery)
	defer ticker.Stop()
	s.saveDue = time.NewTicker(saveEvery)
	defer s.saveDue.Stop()
	stopping := ctx.Done()
	var caughtUp sync.Once
	for {
		grown := s.outbox.Grown()
		// These go first, or a backlog would keep them waiting.
		if s.statusDue && s.hasRoom(window) {
			s.sendStatus()
		}
		s.sendNotices()
		if err := s.fill(); err != nil {
			return err
		}
		var oldest <-chan struct{}
		switch {
		case len(s.flights) > 0:
			oldest = s.flights[0].token.Done()
		case stopping == nil:
			return nil
		default:
			// A station that keeps crashing within a second would otherwise send ever more again.
			caughtUp.Do(s.saveCursor)
		}
		select {
		case <-oldest:
			if err := s.flights[0].token.Error(); err != nil {
				return s.client.cause(fmt.Errorf("publishing: %w", err))
			}
			if err := s.land(); err != nil {
				return err
			}
		case <-grown:
		case <-s.noticed:
		case <-s.statusChanged:
			s.statusDue = true
		case <-s.rewound:
			// What is under way keeps its place in the window, but no longer moves the cursor.
			for i := range s.flights {
				s.flights[i].position = 0
			}
			s.queue = nil
			s.read, s.rewinds = s.position()
		case <-ticker.C:
			if err := s.spent(); err != nil {
				return err
			}
		case <-s.saveDue.C:
			s.saveCursor()
		case <-s.client.lost:
			return s.client.why
		case <-stopping:
			stopping = nil
		}
	}
}

// spent says why it is time for a new connection, if it is.
func (s *sender) spent() error {
	switch {
	case s.overdue():
		return errNoAnswer
	case s.deaf && time.Now().After(s.refusals.deafUntil):
		return errors.New("connecting anew, to take commands again")
	}
	return nil
}

// fill publishes results until the window is full or none is left.
func (s *sender) fill() error {
	for s.hasRoom(s.refusals.window()) {
		if len(s.queue) == 0 && s.read < s.outbox.End() {
			var err error
			if s.queue, err = s.outbox.After(s.read); len(s.queue) == 0 {
				return err
			}
			s.read = s.queue[len(s.queue)-1].Seq
		}
		if len(s.queue) == 0 {
			return s.retryHeld()
		}
		s.publish(s.queue[0], false)
		s.queue = s.queue[1:]
	}
	return nil
}

// hasRoom reports whether another message may join those under way.
func (s *sender) hasRoom(limit int) bool {
	size := 0
	for _, f := range s.flights {
		size += f.size
	}
	return len(s.flights) < limit && size < windowBytes && !s.overdue()
}

func (s *sender) launch(f flight, topic string, retained bool, payload []byte) {
	f.token = s.client.Publish(topic, 1, retained, payload)
	f.size, f.sent = len(payload), time.Now()
	s.flights = append(s.flights, f)
}

func (s *sender) publish(entry store.Entry, retry bool) {
	s.launch(flight{position: entry.Seq, retry: retry}, ResultTopic(s.options.Station, entry.Instrument), false, entry.JSON)
}

func (s *sender) sendStatus() {
	select {
	case <-s.statusChanged:
	default:
	}
	s.mu.Lock()
	status := s.status
	s.mu.Unlock()
	full := status != nil && time.Now().After(s.refusals.briefUntil)
	if !full {
		status = fmt.Appendf(nil, statusFormat, s.options.Station, true)
	}
	s.statusDue = false
	s.launch(flight{status: full}, statusTopic(s.options.Station), true, status)
}

// land moves the cursor over the oldest flight, which has been acknowledged.
func (s *sender) land() error {
	landed := s.flights[0]
	if landed.status {
		s.refusals.statusStrikes = 0
	}
	if s.answered, s.flights = true, s.flights[1:]; len(s.flights) > 0 {
		// On a slow link a message's patience runs from when its turn comes.
		s.flights[0].sent = time.Now()
	}
	if landed.position == 0 {
		return nil
	}
	if !landed.retry {
		s.advance(landed.position, s.rewinds)
	}
	// Just after the latest result is acknowledged, a commit is least likely to be in the next one's way.
	lull := landed.position == s.outbox.End() && time.Since(s.savedAt) > saveEvery/2
	if lull || landed.position >= s.saved.Load()+saveAfter {
		s.saveCursor()
		s.savedAt = time.Now()
		s.saveDue.Reset(saveEvery)
	}
	return s.delivered(landed.position)
}

// overdue does not hold it against the broker if a slow disk has kept the sender from looking.
func (s *sender) overdue() bool {
	return len(s.flights) > 0 && time.Since(s.flights[0].sent) > patienceFor(s.flights[0].size) && !s.flights[0].ended()
}

func (f flight) ended() bool {
	select {
	case <-f.token.Done():
		return true
	default:
		return false
	}
}
