package publish

import (
	"context"
	"fmt"
	"net/url"
	"time"

	mqtt "github.com/eclipse/paho.mqtt.golang"

	"spectrad/store"
)

const (
	// window is the most messages that await their acknowledgement.
	window = 64
	// The cursor is saved once in saveEvery, or sooner after saveAfter results.
	// They bound what a crash makes the station send again.
	saveEvery = time.Second
	saveAfter = 4096
	// farewell is how long a stopping station goes on sending.
	farewell = 3 * time.Second
)

// flight is a message that awaits its acknowledgement.
type flight struct {
	// seq is zero for a status.
	seq   uint64
	token mqtt.Token
	sent  time.Time
}

// sender publishes over one connection.
type sender struct {
	*Publisher
	client *client
	// read is the seq of the last result taken from the store.
	read    uint64
	queue   []store.Entry
	flights []flight
}

// serve connects, and publishes until the connection fails or ctx ends.
func (p *Publisher) serve(ctx context.Context, broker *url.URL) error {
	topic, offline := StatusTopic(p.options.Station), fmt.Sprintf(`{"schema":1,"station":%q,"online":false}`, p.options.Station)
	// With the store's id in it, two stations that were given one name do not evict each other.
	id := "spectrad-" + p.options.Station + "-" + p.store.ID()[len(p.store.ID())-6:]
	c, err := connect(ctx, broker, id, p.options, func(o *mqtt.ClientOptions) { o.SetWill(topic, offline, 1, true) })
	if err != nil {
		return err
	}
	defer c.drop()
	p.update(func(s *State) { s.Broker, s.Connected, s.Problem = broker.String(), true, "" })
	p.log.Info("connected to the broker", "broker", broker)
	p.statusIsDue()

	lingering, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(farewell, cancel) })()
	// Closing the socket frees a Publish that is stuck writing.
	defer context.AfterFunc(lingering, c.drop)()

	s := &sender{Publisher: p, client: c, read: p.State().Acknowledged}
	if err := s.send(ctx); err != nil {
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
	stopping := ctx.Done()
	for {
		grown := s.store.Grown()
		if err := s.fill(); err != nil {
			return err
		}
		var oldest <-chan struct{}
		if len(s.flights) > 0 {
			oldest = s.flights[0].token.Done()
		} else if stopping == nil {
			return nil
		}
		select {
		case <-oldest:
			if err := s.land(); err != nil {
				return err
			}
		case <-grown:
		case <-s.statusChanged:
			s.sendStatus()
		case <-ticker.C:
			if s.overdue() {
				return errNoAnswer
			}
			s.saveCursor()
		case err := <-s.client.lost:
			return err
		case <-stopping:
			stopping = nil
		}
	}
}

// fill publishes results until the window is full or none is left.
func (s *sender) fill() error {
	for len(s.flights) < window {
		if len(s.queue) == 0 {
			if s.read >= s.store.Last() {
				return nil
			}
			var err error
			if s.queue, err = s.store.Page(s.read); len(s.queue) == 0 {
				return err
			}
			s.read = s.queue[len(s.queue)-1].Seq
		}
		entry := s.queue[0]
		s.queue = s.queue[1:]
		token := s.client.Publish(ResultTopic(s.options.Station, entry.Instrument), 1, false, entry.JSON)
		s.flights = append(s.flights, flight{entry.Seq, token, time.Now()})
	}
	return nil
}

func (s *sender) sendStatus() {
	s.mu.Lock()
	status := s.status
	s.mu.Unlock()
	if status != nil {
		s.flights = append(s.flights, flight{0, s.client.Publish(StatusTopic(s.options.Station), 1, true, status), time.Now()})
	}
}

// land moves the cursor over the oldest flight, whose token is complete.
func (s *sender) land() error {
	landed := s.flights[0]
	if err := landed.token.Error(); err != nil {
		return fmt.Errorf("publishing: %w", err)
	}
	if s.flights = s.flights[1:]; len(s.flights) > 0 {
		// On a slow link a message's patience runs from when its turn comes.
		s.flights[0].sent = time.Now()
	}
	if landed.seq == 0 {
		return nil
	}
	s.update(func(state *State) { state.Acknowledged = landed.seq })
	if landed.seq >= s.saved+saveAfter {
		s.saveCursor()
	}
	return nil
}

func (s *sender) overdue() bool {
	return len(s.flights) > 0 && time.Since(s.flights[0].sent) > patience
}
