package mqtt

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/eclipse/paho.mqtt.golang/packets"
)

const (
	// holdAfter is how often in a row a broker must hang up on one result, having
	// just acknowledged a status, before that result is passed over.
	holdAfter = 4
	// respite is how long the station does without its full status, or without
	// commands, if these would otherwise end every connection before a result is out.
	respite = 10 * time.Minute
)

// refusals tells a result that the broker will not take from a link that fails.
// MQTT 3.1.1 has no way to refuse a message but to hang up.
type refusals struct {
	// careful counts the results still to be sent one at a time, so that a hang-up has one suspect.
	careful int
	suspect uint64
	strikes int

	// held are positions, in the order in which they will be tried again.
	held    []uint64
	retryAt time.Time
	pause   time.Duration
	// reason is why the latest was held.
	reason error
	// flowing is set while the broker takes the held results, which then go without a pause.
	flowing bool

	// statusStrikes counts the hang-ups on the full status since one was last acknowledged.
	statusStrikes         int
	briefUntil, deafUntil time.Time
	// These do the same for a broker that hangs up on the station's marks, or on its subscriptions to its own topics.
	markStrikes, listenStrikes     int
	unmarkedUntil, unlistenedUntil time.Time
	// And these for one that hangs up on the subscriptions to a hub's topics.
	receipts, orders hangUps
}

func (r *refusals) window() int {
	if r.careful > 0 {
		return 1
	}
	return window
}

// blame takes note of why a connection failed.
func (s *sender) blame(err error) {
	r := &s.refusals
	r.flowing = false
	// An acknowledgement may have come together with the hang-up. What was not heard back goes again, but is not to blame.
	s.takeEchoes()
	for len(s.flights) > 0 && s.flights[0].acknowledged() && !s.flights[0].awaitsEcho {
		_ = s.land()
	}
	hungUp := !errors.Is(err, errNoAnswer) && !errors.Is(err, packets.ErrPacketTooLarge)
	if hungUp && s.inquireAfterHangUp() {
		// That result is passed or held, so only what else was under way can be to blame.
		s.flights = slices.DeleteFunc(s.flights, flight.movesCursor)
	}
	for len(s.flights) > 0 && s.flights[0].acknowledged() {
		s.flights = s.flights[1:]
	}
	switch {
	case errors.Is(err, packets.ErrPacketTooLarge):
		s.log.Error("a message on one of the station's topics is far too large; it takes none for a while: remove it if it is retained")
		r.deafUntil = time.Now().Add(respite)
	case errors.Is(err, errNoAnswer) || s.outbox.Damage() != nil:
		r.strikes = 0
	case len(s.flights) > 0 && s.flights[0].status:
		// It may yet have been a result behind it, so the next status goes alone.
		r.careful = max(r.careful, len(s.flights))
		r.statusStrikes++
		if r.statusStrikes >= holdAfter {
			s.log.Error("the broker keeps refusing the status, and gets a brief one for a while: see its limit on size")
			r.briefUntil = time.Now().Add(respite)
		}
	case len(s.flights) > 0 && s.flights[0].mark:
		r.careful = max(r.careful, len(s.flights))
		r.markStrikes++
		if r.markStrikes >= holdAfter {
			s.log.Warn("the broker keeps refusing the station's marks: see its access rules", "topic", markTopic(s.options.Station))
			r.unmarkedUntil = time.Now().Add(respite)
		}
	default:
		s.blameResult(err)
	}
}

func (s *sender) blameResult(err error) {
	r := &s.refusals
	culprit := slices.IndexFunc(s.flights, func(f flight) bool { return f.movesCursor() && !f.retry })
	if culprit < 0 {
		r.strikes = 0
		return
	}
	position := s.flights[culprit].position
	alone := r.careful > 0 && culprit == 0 && s.answered
	r.careful = max(r.careful, len(s.flights))
	if !alone || position != r.suspect {
		r.suspect = position
		r.strikes = 0
	}
	if alone {
		r.strikes++
	}
	if r.strikes < holdAfter {
		return
	}
	if err := s.hold(position, fmt.Errorf("%w: %w", errHangsUp, err)); err != nil {
		// The result stays in the backlog.
		return
	}
	r.retryAt = time.Now().Add(max(r.pause, firstHold))
	s.feed.Acknowledge(position)
}
