package mqtt

import (
	"fmt"
	"time"

	paho "github.com/eclipse/paho.mqtt.golang"

	"spectrad/store"
)

const (
	// window is the most messages that await their acknowledgement.
	window = 64
	// windowBytes is the most that may be under way when another message is added.
	// More could leave the library's Publish waiting behind a slow link until it gives up.
	windowBytes = 64 << 10
)

// flight is a message that awaits its acknowledgement.
type flight struct {
	// position is zero for a message that does not move the cursor.
	position uint64
	// retry is set for a result that was held, status for the station's full status, and mark for its marks.
	retry, status, mark bool
	// part is set if the token is that of one of the result's parts.
	part  bool
	size  int
	token paho.Token
	sent  time.Time

	// entry and route are set for a result.
	entry store.Entry
	route *route
	// awaitsEcho is set until a result that should be heard back has been.
	awaitsEcho bool
	// answeredAt is when the acknowledgement of such a result was first seen.
	answeredAt time.Time
}

func (f flight) movesCursor() bool { return f.position != 0 }

func (f flight) acknowledged() bool { return f.ended() && f.token.Error() == nil && !f.part }

func (f flight) ended() bool {
	select {
	case <-f.token.Done():
		return true
	default:
		return false
	}
}

// hasRoom reports whether another message may join those under way.
func (s *sender) hasRoom(limit int) bool {
	size := 0
	for _, f := range s.flights {
		size += f.size
	}
	return len(s.flights) < limit && size < windowBytes && !s.overdue()
}

// transmit may wait some milliseconds for the broker's limit on messages.
func (s *sender) transmit(topic string, retained bool, payload []byte) paho.Token {
	time.Sleep(s.messagePace.Reserve().Delay())
	return s.client.Publish(topic, 1, retained, payload)
}

func (s *sender) launch(f flight, topic string, retained bool, payload []byte) {
	f.token = s.transmit(topic, retained, payload)
	f.size = len(payload)
	f.sent = time.Now()
	s.flights = append(s.flights, f)
}

// landArrivals takes off the oldest flights, as far as their fate is known.
func (s *sender) landArrivals() error {
	s.takeEchoes()
	for i := range s.flights {
		f := &s.flights[i]
		if !f.acknowledged() {
			break
		}
		if f.awaitsEcho && f.answeredAt.IsZero() {
			f.answeredAt = time.Now()
		}
	}
	for len(s.flights) > 0 && s.flights[0].ended() {
		oldest := s.flights[0]
		var err error
		switch {
		case !oldest.acknowledged():
			return s.client.cause(fmt.Errorf("publishing: %w", oldest.token.Error()))
		case !oldest.awaitsEcho:
			err = s.land()
		case s.unheard():
			err = s.resolveUnheard(s.takeOldest())
		default:
			return nil
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *sender) takeOldest() flight {
	oldest := s.flights[0]
	s.answered = true
	s.flights = s.flights[1:]
	if len(s.flights) > 0 {
		// On a slow link a message's timeout runs from when its turn comes.
		s.flights[0].sent = time.Now()
	}
	return oldest
}

// land takes off the oldest flight, which the broker has taken.
func (s *sender) land() error {
	landed := s.takeOldest()
	switch {
	case landed.status:
		s.refusals.statusStrikes = 0
	case landed.mark:
		s.refusals.markStrikes = 0
	case landed.movesCursor():
		landed.route.noteLanding(landed.position)
	}
	return s.pass(landed)
}

// pass moves the cursor over a result that is delivered.
func (s *sender) pass(landed flight) error {
	if !landed.movesCursor() {
		return nil
	}
	if !landed.retry {
		s.feed.Acknowledge(landed.position)
	}
	// Just after the latest result is acknowledged, a commit is least likely to be in the next one's way.
	lull := landed.position == s.outbox.End() && time.Since(s.savedAt) > saveEvery/2
	if lull || landed.position >= s.outbox.Saved().Cursor+saveAfter {
		s.saveCursor()
		s.savedAt = time.Now()
		s.saveDue.Reset(saveEvery)
	}
	return s.delivered(landed.position)
}

// overdue does not hold it against the broker if a slow disk has kept the sender from looking.
func (s *sender) overdue() bool {
	return len(s.flights) > 0 && time.Since(s.flights[0].sent) > timeoutFor(s.flights[0].size) && !s.flights[0].ended()
}
