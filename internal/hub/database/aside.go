package database

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"

	"spectrad/internal/record"
)

// Of the messages that are set aside, the archive keeps the beginnings of the latest.
const (
	keptAside      = 1000
	beginningBytes = 1000
)

var setAsideTable = table("set_aside", `digest number received topic code problem bytes beginning`)

// setAside counts a message, unless it is among those kept: each hub gets it, and a retained one on every connection.
func (t *transaction) setAside(m *Message, problem *record.Problem) error {
	var number int64
	if err := t.row(`SELECT coalesce(max(number), 0) + 1 FROM set_aside`, nil, &number); err != nil {
		return err
	}
	digest := sha256.Sum256(fmt.Appendf(nil, "%q %d %s", m.Topic, m.Size, m.Payload))
	beginning := m.Payload[:min(len(m.Payload), beginningBytes)]
	added, err := t.insert(setAsideTable, Row{
		hex.EncodeToString(digest[:]), number, timestamp(t.now), short(m.Topic), string(problem.Code), short(problem.Text),
		m.Size, clean(string(beginning)),
	})
	if err != nil || added == 0 {
		return err
	}
	if err := t.exec(`DELETE FROM set_aside WHERE number <= $1`, number-keptAside); err != nil {
		return err
	}
	return t.exec(`INSERT INTO set_aside_counts (code, messages) VALUES ($1, 1)
		ON CONFLICT (code) DO UPDATE SET messages = set_aside_counts.messages + 1`, string(problem.Code))
}
