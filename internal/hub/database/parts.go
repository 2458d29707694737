package database

import (
	"encoding/base64"
	"encoding/json"
	"slices"
	"time"

	"spectrad/internal/config"
	"spectrad/internal/connect/mqtt"
	"spectrad/internal/record"
)

// partLife is how long the parts of a result wait for the rest. Without them the station sends all again.
const partLife = time.Hour

var partsTable = table("parts", `station store seq parts part received data`)

func (m *Message) readPart() *record.Problem {
	part := new(mqtt.Part)
	if err := json.Unmarshal(m.Payload, part); err != nil {
		return malformed(err.Error())
	}
	if problem := m.checkStation(part.Station); problem != nil {
		return problem
	}
	if !config.IsName(part.Store) || part.Seq == 0 || part.Seq > maxSeq || part.Part < 1 || part.Part > part.Parts || len(part.Data) == 0 {
		return malformed("it needs a store, a seq, a place among its parts, and data")
	}
	// Only the last part is shorter than the others.
	if part.Parts-1 > mqtt.MaxMessage/len(part.Data) {
		return record.Problemf(record.MessageTooLarge, "its parts have over %d bytes", mqtt.MaxMessage)
	}
	m.part = part
	return nil
}

// joinParts leaves the messages as they are, since they may be given again.
func (t *transaction) joinParts(messages []Message) ([]Message, error) {
	if !slices.ContainsFunc(messages, func(m Message) bool { return m.part != nil }) {
		return messages, nil
	}
	joined := slices.Clone(messages)
	for i := range joined {
		if joined[i].part == nil {
			continue
		}
		if err := t.addPart(&joined[i]); err != nil {
			return nil, err
		}
	}
	return joined, nil
}

// addPart keeps a part of a result that was too large for the broker. The last to come is replaced by the whole.
func (t *transaction) addPart(m *Message) error {
	if err := t.exec(`DELETE FROM parts WHERE received < $1`, timestamp(t.now.Add(-partLife))); err != nil {
		return err
	}
	p := m.part
	encoded := base64.StdEncoding.EncodeToString(p.Data)
	_, err := t.insert(partsTable, Row{m.station, p.Store, p.Seq, p.Parts, p.Part, timestamp(t.now), encoded})
	if err != nil {
		return err
	}
	const itsParts = ` FROM parts WHERE station = $1 AND store = $2 AND seq = $3 AND parts = $4`
	key := []any{m.station, p.Store, p.Seq, p.Parts}
	var count int
	if err := t.row(`SELECT count(*)`+itsParts, key, &count); err != nil || count < p.Parts {
		return err
	}
	var whole, data []byte
	err = t.each(`SELECT data`+itsParts+` ORDER BY part`, key, []any{&data}, func() {
		whole, _ = base64.StdEncoding.AppendDecode(whole, data) // it was encoded above
	})
	if err != nil {
		return err
	}
	*m = Read(mqtt.Message{Topic: mqtt.ResultTopic(m.station, "parts"), Payload: whole, Size: len(whole)})
	return t.exec(`DELETE`+itsParts, key...)
}
