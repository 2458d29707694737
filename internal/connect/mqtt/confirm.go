package mqtt

// A broker may acknowledge a result and discard it, for its access rules or its limit on
// size. So the station subscribes to its own results, and counts one as delivered when it
// hears it back. Silence alone proves nothing, since many brokers let a station write but
// not read. An inquiry tells the two apart.

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"time"

	paho "github.com/eclipse/paho.mqtt.golang"

	"spectrad/internal/api"
	"spectrad/store"
)

const (
	// echoTimeout is how long after its acknowledgement a small result may take to come back. Too short a one costs only a repeat.
	echoTimeout = 2 * time.Second
	// inquireEvery is how long a broker's word that it takes a topic's results is relied on.
	inquireEvery = time.Minute
)

// passage is what is known of the way of one topic's results through the broker.
type passage int

const (
	untried passage = iota
	// audible results are heard back.
	audible
	// writeOnly results are not, but nothing says that they are discarded.
	writeOnly
	// refused results are not heard back, and the broker said that it discarded the last.
	refused
	// local results go to the embedded broker, whose acknowledgement is all there is to know.
	local
)

// route is one instrument's result topic.
type route struct {
	topic   string
	passage passage
	// For a writeOnly route: the largest result that the broker has said it takes, when it
	// last said so, and the results that have been passed since on an acknowledgement alone.
	vouchedSize int
	vouchedAt   time.Time
	unvouched   []uint64
}

func (p *Publisher) routeOf(entry store.Entry) *route {
	topic := ResultTopic(p.options.Station, entry.Instrument)
	if p.routes[topic] == nil {
		p.routes[topic] = &route{topic: topic}
		if p.toEmbedded() {
			p.routes[topic].passage = local
		}
	}
	return p.routes[topic]
}

func (r *route) expectsEcho() bool { return r.passage != writeOnly && r.passage != local }

// needsInquiry reports whether a result is to go by inquiry, in place of the station's own connection.
func (r *route) needsInquiry(size int) bool {
	return r.passage == refused || (r.passage == writeOnly && (size > r.vouchedSize || time.Since(r.vouchedAt) > inquireEvery))
}

// goesAlone reports whether a result must wait for those under way: to keep their order, or to spare repeats.
func (r *route) goesAlone(size int) bool { return r.passage == untried || r.needsInquiry(size) }

func (r *route) noteLanding(position uint64) {
	if r.passage == writeOnly {
		r.unvouched = append(r.unvouched, position)
	}
}

// setPassage also keeps the status true.
func (p *Publisher) setPassage(r *route, is passage) {
	if r.passage == is {
		return
	}
	r.passage = is
	r.unvouched = nil
	unconfirmed := false
	for _, other := range p.routes {
		unconfirmed = unconfirmed || other.passage == writeOnly
	}
	p.update(func(state *api.Publishing) { state.Unconfirmed = unconfirmed })
}

// vouch relies on a route for results up to a size.
func (p *Publisher) vouch(r *route, size int) {
	p.setPassage(r, writeOnly)
	r.vouchedSize = max(r.vouchedSize, size)
	r.vouchedAt = time.Now()
	r.unvouched = nil
}

// reviewRoutes allows for a new connection, which may be to a broker with other rules.
func (s *sender) reviewRoutes() {
	for _, r := range s.routes {
		r.vouchedSize = 0
		if r.passage == audible && s.echoes == nil {
			s.setPassage(r, untried)
		}
	}
}

// echo is a result that the broker passed back.
type echo struct {
	topic   string
	payload []byte
}

// hearResults subscribes at QoS 0, which costs no acknowledgements. A broker may refuse.
func (s *sender) hearResults(ctx context.Context) error {
	// There is room for a whole window, and as many from inquiries.
	echoes := make(chan echo, 2*window)
	err := s.client.subscribe(ctx, ResultTopic(s.options.Station, "+"), 0, func(m paho.Message) {
		select {
		case echoes <- echo{topic: m.Topic(), payload: m.Payload()}:
		default:
		}
	})
	if errors.Is(err, errSubscriptionRefused) {
		return nil
	}
	if err != nil {
		return err
	}
	s.echoes = echoes
	return nil
}

func (s *sender) takeEchoes() {
	for range len(s.echoes) {
		s.takeEcho(<-s.echoes)
	}
}

func (s *sender) takeEcho(heard echo) {
	if r := s.routes[heard.topic]; r != nil {
		s.setPassage(r, audible)
	}
	i := slices.IndexFunc(s.flights, func(f flight) bool { return f.awaitsEcho && bytes.Equal(f.entry.JSON, heard.payload) })
	if i >= 0 {
		s.flights[i].awaitsEcho = false
	}
}

// echoDeadline counts from a flight's acknowledgement. It allows for a slow link only where an echo is likely.
func (f flight) echoDeadline() time.Time {
	if f.route.passage != audible {
		return f.answeredAt.Add(echoTimeout)
	}
	return f.answeredAt.Add(echoTimeout + time.Duration(f.size)*time.Second/slowestLink)
}

// unheard reports whether the oldest flight's echo is not to be waited for any longer. A broker keeps one topic's messages in order.
func (s *sender) unheard() bool {
	oldest := s.flights[0]
	overtaken := oldest.route.passage == audible &&
		slices.ContainsFunc(s.flights[1:], func(f flight) bool { return f.route == oldest.route && !f.awaitsEcho })
	overdue := !oldest.answeredAt.IsZero() && time.Now().After(oldest.echoDeadline())
	return s.echoes == nil || s.closing || overtaken || overdue
}

// resolveUnheard decides what became of a result that was acknowledged, but not heard back.
func (s *sender) resolveUnheard(f flight) error {
	answered, err := s.inquire(f)
	switch {
	case answered || err != nil:
		return err
	case s.closing:
		return errors.New("the station is stopping")
	case f.route.passage == audible || f.route.passage == refused:
		return s.discarded(f, errNotPassedOn)
	}
	s.vouch(f.route, maxIncoming)
	return s.pass(f)
}

// inquireAfterHangUp asks about the oldest result that was under way. Mosquitto without a limit
// on its queues hangs up on a message that it discards, just after it has acknowledged it.
func (s *sender) inquireAfterHangUp() (answered bool) {
	i := slices.IndexFunc(s.flights, flight.movesCursor)
	if i < 0 || !s.answered || s.flights[i].route.passage == local || s.flights[i].part {
		return false
	}
	f := s.flights[i]
	answered, _ = s.inquire(f) // if the store fails, the result stays in the backlog
	return answered
}

// sendByInquiry reports whether the broker answered, so that the result is passed or held.
func (s *sender) sendByInquiry(f flight) (bool, error) {
	answered, err := s.inquire(f)
	if !answered && f.route.passage == writeOnly {
		// This broker has no more to say than its acknowledgements.
		s.vouch(f.route, maxIncoming)
	}
	return answered, err
}

// inquire publishes a result in MQTT 5, and passes or holds it if the broker answers.
func (s *sender) inquire(f flight) (answered bool, err error) {
	r := f.route
	outcome := s.inquirer.publish(r.topic, false, f.entry.JSON)
	if outcome == nil {
		if r.passage == audible {
			// The rules may have changed, or an echo have been lost. The next result will tell.
			s.setPassage(r, untried)
		} else {
			// If it comes back after all, that makes the route audible.
			s.vouch(r, f.size)
		}
		return true, s.pass(f)
	}
	refusal, ok := errors.AsType[refusedError](outcome)
	if !ok {
		return false, nil
	}
	if r.passage == writeOnly && f.size > r.vouchedSize && r.vouchedSize > 0 && refusal != notAuthorized {
		// The broker still takes the smaller ones.
		return true, s.discarded(f, refusal)
	}
	// The rules may have changed at any time since the broker last vouched.
	for _, position := range r.unvouched {
		if err := s.hold(position, refusal); err != nil {
			return true, err
		}
	}
	r.vouchedSize = 0
	if r.passage != audible || refusal != tooLarge {
		s.setPassage(r, refused)
	}
	return true, s.discarded(f, refusal)
}
