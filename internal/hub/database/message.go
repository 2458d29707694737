package database

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"spectrad/internal/api"
	"spectrad/internal/config"
	"spectrad/internal/connect/mqtt"
	"spectrad/internal/connect/receipt"
	"spectrad/internal/connect/rollout"
	"spectrad/internal/record"
)

const maxSeq = receipt.MaxSeq

// Filters are the topics whose messages Read understands.
func Filters() []string {
	filters := []string{mqtt.ResultTopic("+", "+"), mqtt.PartTopic("+", "+")}
	for _, name := range []string{mqtt.StatusTopic, mqtt.AlarmTopic, mqtt.QueryTopic, mqtt.ReportTopic} {
		filters = append(filters, mqtt.StationTopic("+", name))
	}
	return filters
}

// Message is a station's, read and ready to be archived. At most one of its parts is set, but a result may have a problem too.
type Message struct {
	mqtt.Message
	// station is the topic's.
	station string

	result *result
	part   *mqtt.Part
	status *api.Status
	alarm  *api.AlarmEvent
	query  *receipt.Query
	report *rollout.Report
	// problem says why the message is set aside.
	problem *record.Problem
}

// Read never fails: a message that is not what its topic carries will be set aside. It needs no database.
func Read(received mqtt.Message) Message {
	m := Message{Message: received}
	var kind string
	m.station, kind = mqtt.SplitTopic(m.Topic)
	switch {
	case m.Size > mqtt.MaxMessage:
		m.problem = record.Problemf(record.MessageTooLarge, "it has over %d bytes", mqtt.MaxMessage)
	case !config.IsName(m.station):
		m.problem = malformed("its topic names no station")
	case m.Size == 0 && kind == mqtt.StatusTopic:
		// Somebody has cleared a retained status.
	case !utf8.Valid(m.Payload):
		m.problem = malformed("it is not in UTF-8")
	case kind == mqtt.StatusTopic:
		m.problem = m.readStatus()
	case kind == mqtt.AlarmTopic:
		m.problem = m.readAlarm()
	case kind == mqtt.QueryTopic:
		m.problem = m.readQuery()
	case kind == mqtt.ReportTopic:
		m.problem = m.readReport()
	case strings.HasSuffix(kind, "/part"):
		m.problem = m.readPart()
	default:
		m.problem = m.readResult()
	}
	return m
}

func malformed(why string) *record.Problem {
	return record.Problemf(record.MessageMalformed, "%s", why)
}

// decodeLeniently passes over a field of an unexpected type, which another release may have written.
func decodeLeniently(text []byte, into any) error {
	err := json.Unmarshal(text, into)
	if errors.As(err, new(*json.UnmarshalTypeError)) {
		return nil
	}
	return err
}

func (m *Message) checkStation(named string) *record.Problem {
	switch named {
	case m.station:
		return nil
	case "":
		return malformed("it names no station")
	}
	return record.Problemf(record.WrongStation, "it names the station %.64q", named)
}

func (m *Message) readStatus() *record.Problem {
	status := new(api.Status)
	if err := decodeLeniently(m.Payload, status); err != nil {
		return malformed(err.Error())
	}
	if problem := m.checkStation(status.Station); problem != nil {
		return problem
	}
	isBrief := status.Store == ""
	if !isBrief && (!config.IsName(status.Store) || status.Seq > maxSeq || timestamp(status.Time) == nil) {
		return malformed("it needs a store, a seq and a time")
	}
	m.status = status
	return nil
}

func (m *Message) readAlarm() *record.Problem {
	event := new(api.AlarmEvent)
	if err := decodeLeniently(m.Payload, event); err != nil {
		return malformed(err.Error())
	}
	if problem := m.checkStation(event.Station); problem != nil {
		return problem
	}
	if !isAlarm(event.Alarm) || timestamp(event.Time) == nil || (event.State != "raised" && event.State != "cleared") {
		return malformed("it needs an alarm, a state and its times")
	}
	m.alarm = event
	return nil
}

func isAlarm(alarm api.Alarm) bool { return alarm.Name != "" && timestamp(alarm.Since) != nil }

func (m *Message) readQuery() *record.Problem {
	query := new(receipt.Query)
	if err := json.Unmarshal(m.Payload, query); err != nil {
		return malformed(err.Error())
	}
	if problem := m.checkStation(query.Station); problem != nil {
		return problem
	}
	if !config.IsName(query.ID) || len(query.Stores) == 0 || len(query.Stores) > receipt.MaxStores {
		return malformed("it needs an id, and its stores")
	}
	if slices.ContainsFunc(query.Stores, isOutOfLimits) {
		return malformed("one of its stores is out of the limits")
	}
	m.query = query
	return nil
}

func isOutOfLimits(h receipt.Holding) bool {
	if !config.IsName(h.Store) || h.Sent > maxSeq || len(h.Gone) > receipt.MaxSpans || !h.Gone.Valid() {
		return true
	}
	if h.Check == nil {
		return false
	}
	check := receipt.Spans{*h.Check}
	return !check.Valid() || check.Count() > receipt.MaxChecked || h.Check.To > h.Sent
}
