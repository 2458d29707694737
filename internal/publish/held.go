package publish

import (
	"errors"
	"slices"
	"time"

	"github.com/eclipse/paho.mqtt.golang/packets"
)

const (
	// holdAfter is how often in a row a broker must hang up on one result, having
	// just acknowledged a status, before that result is passed over.
	holdAfter = 4
	// A held result is tried again after firstHold, and then ever less often.
	firstHold   = 5 * time.Second
	longestHold = time.Hour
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

	// statusStrikes counts the hang-ups on the full status since one was last acknowledged.
	statusStrikes         int
	briefUntil, deafUntil time.Time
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
	// An acknowledgement may have come together with the hang-up.
	for len(s.flights) > 0 && s.flights[0].ended() && s.flights[0].token.Error() == nil {
		_ = s.land()
	}
	switch {
	case errors.Is(err, packets.ErrPacketTooLarge):
		s.log.Error("a message on the command topic is far too large; no command is taken for a while: remove it if it is retained")
		r.deafUntil = time.Now().Add(respite)
	case errors.Is(err, errNoAnswer) || s.outbox.Damage() != nil:
		r.strikes = 0
	case len(s.flights) > 0 && s.flights[0].status:
		// It may yet have been a result behind it, so the next status goes alone.
		r.careful = max(r.careful, len(s.flights))
		if r.statusStrikes++; r.statusStrikes >= holdAfter {
			s.log.Error("the broker keeps refusing the status, and gets a brief one for a while: see its limit on size")
			r.briefUntil = time.Now().Add(respite)
		}
	default:
		s.blameResult(err)
	}
}

func (s *sender) blameResult(err error) {
	r := &s.refusals
	culprit := slices.IndexFunc(s.flights, func(f flight) bool { return f.position != 0 && !f.retry })
	if culprit < 0 {
		r.strikes = 0
		return
	}
	position, alone := s.flights[culprit].position, r.careful > 0 && culprit == 0 && s.answered
	if r.careful = max(r.careful, len(s.flights)); !alone || position != r.suspect {
		r.suspect, r.strikes = position, 0
	}
	if alone {
		r.strikes++
	}
	if r.strikes < holdAfter || s.outbox.SetHeld(position, true) != nil {
		return
	}
	s.log.Error("the broker keeps refusing a result; it is held and passed over", "position", position, "problem", err)
	if !slices.Contains(r.held, position) {
		r.held = append(r.held, position)
	}
	r.strikes, r.retryAt = 0, time.Now().Add(max(r.pause, firstHold))
	s.update(func(state *State) { state.Held = len(r.held) })
	s.advance(position, s.rewinds)
}

// retryHeld sends a held result if one is due and nothing else is under way.
func (s *sender) retryHeld() error {
	r := &s.refusals
	if len(r.held) == 0 || len(s.flights) > 0 || time.Now().Before(r.retryAt) {
		return nil
	}
	position := r.held[0]
	r.held, r.pause = append(r.held[1:], position), min(max(2*r.pause, firstHold), longestHold)
	r.retryAt = time.Now().Add(r.pause)
	entries, err := s.outbox.After(position - 1)
	switch {
	case err != nil:
		return err
	case len(entries) == 0 || entries[0].Seq != position:
		// It has outlived the user's retention.
		return s.delivered(position)
	}
	s.publish(entries[0], true)
	return nil
}

// delivered lets go of a result, if it was held.
func (s *sender) delivered(position uint64) error {
	r := &s.refusals
	r.careful, r.strikes = max(r.careful-1, 0), 0
	i := slices.Index(r.held, position)
	if i < 0 {
		return nil
	}
	if err := s.outbox.SetHeld(position, false); err != nil {
		return err
	}
	r.held, r.pause, r.retryAt = slices.Delete(r.held, i, i+1), 0, time.Time{}
	s.update(func(state *State) { state.Held = len(r.held) })
	return nil
}
