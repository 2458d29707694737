package mqtt

// A station leaves marks of its store at the broker, and reads them on each connection before
// it publishes anything. A mark that the store cannot match was left by another file with the
// same id, so this one is an out-of-date copy. Only results that are on the disk are marked,
// so a crash, a power cut or a move of the folder never causes that.

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"spectrad/internal/record"
)

const (
	// A bench's every result is marked, and a line's once a second.
	markRate  = 1
	markBurst = 10
	// digestBytes of a SHA-256 tell two results apart.
	digestBytes = 8
)

// Mark names a result, with a digest of its JSON.
type Mark struct {
	record.Identity
	Digest string `json:"digest"`
}

// BriefStatus is the least that a status says. It is also the will.
type BriefStatus struct {
	Schema  int    `json:"schema"`
	Station string `json:"station"`
	Marks   []Mark `json:"marks,omitempty"`
	// ConnectedAt is as in the full status.
	ConnectedAt time.Time `json:"connected_at,omitzero"`
	Online      bool      `json:"online"`
}

// markOf returns the mark of one of the store's results, if it can be read.
func (p *Publisher) markOf(seq uint64) (Mark, bool) {
	if seq == 0 {
		return Mark{}, false
	}
	entry, found, _ := p.outbox.At(p.outbox.Position(seq))
	sum := sha256.Sum256(entry.JSON)
	return Mark{Identity: record.Identity{Store: p.outbox.ID(), Seq: seq}, Digest: hex.EncodeToString(sum[:digestBytes])}, found
}

// marksUpTo marks a result, and the last one before this start, which shows a copy made then how much it shares.
func (p *Publisher) marksUpTo(last uint64) []Mark {
	var marks []Mark
	for _, seq := range slices.Compact([]uint64{last, p.history.opened}) {
		if mark, found := p.markOf(seq); found {
			marks = append(marks, mark)
		}
	}
	return marks
}

func (p *Publisher) briefStatus(online bool) []byte {
	status := BriefStatus{
		Schema: record.Schema, Station: p.options.Station, Marks: p.marksUpTo(p.outbox.Last()), ConnectedAt: p.connectedAt, Online: online,
	}
	text, _ := json.Marshal(status) // plain values always encode
	return text
}

// sendMarks marks the latest result, if that is due. It goes before the results that it covers.
func (s *sender) sendMarks() {
	last := s.outbox.Last()
	if s.markPace == nil || last == s.marked || !s.hasRoom(window) || !s.markPace.Allow() {
		return
	}
	s.marked = last
	marks := append(s.marksUpTo(last), s.history.earlier...)
	text, _ := json.Marshal(map[string][]Mark{"marks": marks}) // plain values always encode
	topic := markTopic(s.options.Station)
	if !s.markable {
		// Access rules may not know the topic, and a refusal must not cost the station's own connection.
		err := s.inquirer.publish(topic, true, text)
		if errors.As(err, new(refusedError)) {
			s.log.Info("the broker takes no marks, so an out-of-date copy of the store may go unnoticed", "topic", topic)
			s.markPace = nil
			s.refusals.unmarkedUntil = time.Now().Add(respite)
			return
		}
		s.markable = true
		if err == nil {
			return
		}
	}
	s.launch(flight{mark: true}, topic, true, text)
}
