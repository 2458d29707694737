package mqtt

import (
	"context"
	"errors"
	"slices"
	"time"

	"spectrad/internal/api"
)

const (
	// A held result is tried again after firstHold, and then ever less often.
	firstHold   = 5 * time.Second
	longestHold = time.Hour
	// A discarded result costs no connection, so it is tried again within discardHold, and
	// a second more for each retryBandwidth of its bytes, which spares a metered link.
	discardHold    = 15 * time.Second
	retryBandwidth = 100
)

// Why results are held, beside a refusedError.
var (
	errHangsUp     = errors.New("it hangs up on them")
	errNotPassedOn = errors.New("it acknowledges them, but does not pass them on: see its access rules and its limit on a message's size")
)

// hold keeps a result from being forgotten or deleted when the cursor passes it.
func (s *sender) hold(position uint64, why error) error {
	r := &s.refusals
	r.strikes = 0
	isNews := len(r.held) == 0 || !errors.Is(why, r.reason)
	if !slices.Contains(r.held, position) {
		if err := s.outbox.SetHeld(position, true); err != nil {
			return err
		}
		r.held = append(r.held, position)
	}
	r.reason = why
	if errors.Is(why, errHangsUp) {
		// How the connection ended makes no other reason.
		r.reason = errHangsUp
	}
	if isNews {
		s.log.Error("the broker does not take a result; it is held and passed over", "position", position, "problem", why)
	}
	s.update(func(state *api.Publishing) {
		state.Held = len(r.held)
		state.Refusal = why.Error()
	})
	return nil
}

// discarded holds a result that the broker answered without passing it on.
func (s *sender) discarded(f flight, why error) error {
	if !f.movesCursor() {
		return nil // it is being sent again anyway
	}
	r := &s.refusals
	first := len(r.held) == 0
	if err := s.hold(f.position, why); err != nil {
		return err
	}
	if f.retry || first {
		r.flowing = false
		r.pause = min(r.pause, discardHold+time.Duration(f.size/retryBandwidth)*time.Second)
		r.retryAt = time.Now().Add(max(r.pause, firstHold))
	}
	if !f.retry {
		s.feed.Acknowledge(f.position)
	}
	return nil
}

// retryHeld sends a held result if one is due, and reports whether it did. Until
// the broker takes one, each goes alone and after a pause.
func (s *sender) retryHeld(ctx context.Context) (bool, error) {
	r := &s.refusals
	if len(r.held) == 0 {
		return false, nil
	}
	position := r.held[0]
	underWay := slices.ContainsFunc(s.flights, func(f flight) bool { return f.position == position })
	due := r.flowing || (len(s.flights) == 0 && !time.Now().Before(r.retryAt))
	if underWay || !due {
		return false, nil
	}
	entry, found, err := s.outbox.At(position)
	if err != nil {
		return false, err
	}
	if !found {
		// It was deleted: for its age, or while this output was not configured.
		return true, s.delivered(position)
	}
	if !s.mayPublish(entry) {
		return false, nil
	}
	r.held = append(r.held[1:], position)
	if !r.flowing {
		r.pause = min(max(2*r.pause, firstHold), longestHold)
		r.retryAt = time.Now().Add(r.pause)
	}
	return true, s.publish(ctx, entry, true)
}

// delivered lets go of a result, if it was held.
func (s *sender) delivered(position uint64) error {
	r := &s.refusals
	r.careful = max(r.careful-1, 0)
	r.strikes = 0
	i := slices.Index(r.held, position)
	if i < 0 {
		return nil
	}
	if err := s.outbox.SetHeld(position, false); err != nil {
		return err
	}
	r.held = slices.Delete(r.held, i, i+1)
	r.pause = 0
	r.retryAt = time.Time{}
	r.flowing = len(r.held) > 0
	s.update(func(state *api.Publishing) { state.Held = len(r.held) })
	return nil
}
