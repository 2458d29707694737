package database

import (
	"context"
	"encoding/json"

	"spectrad/internal/connect/mqtt"
	"spectrad/internal/connect/rollout"
	"spectrad/internal/record"
)

func (m *Message) readReport() *record.Problem {
	report := new(rollout.Report)
	if err := json.Unmarshal(m.Payload, report); err != nil {
		return malformed(err.Error())
	}
	if problem := m.checkStation(report.Station); problem != nil {
		return problem
	}
	s := report.Standing
	if s != nil && (timestamp(s.Time) == nil || s.Number > rollout.MaxNumber || len(s.Outcomes) > rollout.MaxOutcomes) {
		return malformed("its standing needs a time, and a number and outcomes within the limits")
	}
	if report.Transfer != nil && !isWithinLimits(report.Transfer) {
		return malformed("its transfer is out of the limits")
	}
	m.report = report
	return nil
}

func isWithinLimits(t *rollout.Transfer) bool {
	if t.Offset < 0 || t.Offset > rollout.MaxModel || t.Want < 0 {
		return false
	}
	if t.Data == nil {
		return true
	}
	end := t.Offset + len(t.Data)
	isPiece := len(t.Data) <= rollout.MaxPiece && (len(t.Data) >= rollout.MinPiece || end == t.Size)
	return isPiece && rollout.IsDigest(t.Digest) && t.Size <= rollout.MaxRecording && end <= t.Size
}

func (t *transaction) addReport(report *rollout.Report) error {
	if report.Transfer != nil && len(report.Transfer.Data) > 0 {
		return t.addRecorded(report.Station, report.Transfer)
	}
	standing := report.Standing
	if standing == nil {
		return nil
	}
	if err := t.hear(report.Station, t.now); err != nil {
		return err
	}
	slots, _ := json.Marshal(standing.Slots) // plain values always encode
	// As with a status, the older of two may come last.
	err := t.exec(`INSERT INTO reports (station, time, received, number, slots) VALUES ($1, $2, $3, $4, $5)
		ON CONFLICT (station) DO UPDATE SET time = excluded.time, received = excluded.received, number = excluded.number, slots = excluded.slots
		WHERE reports.number < excluded.number OR reports.time < excluded.time OR reports.received < $6`,
		report.Station, timestamp(standing.Time), timestamp(t.now), standing.Number, string(slots), timestamp(t.now.Add(-statusLife)))
	if err != nil {
		return err
	}
	return t.closeOrders(report.Station, standing)
}

// closeOrders never numbers an order anew that the station has passed: a hub from a backup would revive what was undone.
func (t *transaction) closeOrders(station string, standing *rollout.Standing) error {
	outcomes := map[string]*record.Problem{}
	if standing.Rejected != nil && standing.Rejected.Problem != nil {
		outcomes[standing.Rejected.ID] = standing.Rejected.Problem
	}
	for _, outcome := range standing.Outcomes {
		outcomes[outcome.ID] = outcome.Problem
	}
	open, err := t.orders(`WHERE station = $1 AND state IN ('waiting', 'withdrawn')`, station)
	if err != nil {
		return err
	}
	for _, order := range open {
		problem, isKnown := outcomes[order.signed.ID()]
		if !isKnown && (order.State == Withdrawn || order.Number > standing.Number) {
			continue
		}
		if !isKnown {
			problem = rollout.Outdated()
		}
		state := Done
		if problem != nil {
			state = Refused
		}
		why, cause := problem.Parts()
		err := t.exec(`UPDATE orders SET state = $3, code = $4, problem = $5 WHERE station = $1 AND number = $2`,
			station, order.Number, string(state), text(short(string(cause.Code))), text(why[:min(len(why), maxReason)]))
		if err != nil {
			return err
		}
	}
	return nil
}

// oldestWaiting picks each station's. Only that one is sent, since a station refuses an order after a later one.
const oldestWaiting = `state = 'waiting' AND number =
	(SELECT min(number) FROM orders w WHERE w.station = o.station AND w.state = 'waiting')`

// AnswerReports gives what to publish for the reports in a batch that has been ingested.
func (db *DB) AnswerReports(ctx context.Context, batch []Message) (answers []mqtt.Message, err error) {
	transfers := map[string]*rollout.Transfer{}
	for i := range batch {
		if m := &batch[i]; m.report != nil && !m.Retained && (m.report.Transfer != nil || transfers[m.station] == nil) {
			transfers[m.station] = m.report.Transfer
		}
	}
	if len(transfers) == 0 {
		return nil, nil
	}
	err = db.read(ctx, func(t *transaction) error {
		for station, transfer := range transfers {
			waiting, err := t.orders(`WHERE station = $1 AND `+oldestWaiting, station)
			if err != nil {
				return err
			}
			if len(waiting) == 0 {
				continue
			}
			answer, err := t.dispatch(waiting[0], transfer)
			if err != nil {
				return err
			}
			answers = append(answers, answer)
		}
		return nil
	})
	return answers, err
}

// dispatch adds to an order the piece that a transfer asks for. The transfer may be nil.
func (t *transaction) dispatch(order Order, transfer *rollout.Transfer) (_ mqtt.Message, err error) {
	dispatch := rollout.Dispatch{Schema: record.Schema, Signed: order.signed}
	err = t.row(`SELECT count(*) > 0 FROM orders WHERE station = $1 AND state = 'waiting' AND (instrument <> $2 OR action = 'recording')`,
		[]any{order.Station, order.Instrument}, &dispatch.Blocking)
	if err != nil {
		return mqtt.Message{}, err
	}
	switch {
	case order.Action == rollout.Recording:
		dispatch.Offset, err = t.fileSize(order.file)
	case transfer != nil && transfer.ID == order.signed.ID():
		dispatch.Offset = transfer.Offset
		dispatch.Data, err = t.piece(order.Model, transfer.Offset, transfer.Want)
	}
	payload, _ := json.Marshal(dispatch) // plain values always encode
	return mqtt.Message{Topic: mqtt.StationTopic(order.Station, mqtt.OrderTopic), Payload: payload}, err
}

// AnnounceOrders gives what to publish for the orders that no hub has yet, or for all that wait. A station that misses
// it gets its order when it next reports.
func (db *DB) AnnounceOrders(ctx context.Context, all bool) (announcements []mqtt.Message, err error) {
	var due []Order
	err = db.read(ctx, func(t *transaction) error {
		due, err = t.orders(`WHERE ($1 OR NOT announced) AND `+oldestWaiting, all)
		return err
	})
	if err != nil || len(due) == 0 {
		return nil, err
	}
	err = db.write(ctx, func(t *transaction) error {
		for _, order := range due {
			if err := t.exec(`UPDATE orders SET announced = true WHERE station = $1 AND number = $2`, order.Station, order.Number); err != nil {
				return err
			}
			announcement, err := t.dispatch(order, nil)
			if err != nil {
				return err
			}
			announcements = append(announcements, announcement)
		}
		return nil
	})
	return announcements, err
}
