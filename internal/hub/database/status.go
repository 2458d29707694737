package database

import (
	"slices"
	"time"

	"spectrad/internal/api"
)

// statusLife is how long a status keeps out one with an earlier time. Two hubs take turns, and so the older may come
// last; but a station's clock may also be set back.
const statusLife = 2 * time.Minute

var (
	instrumentsTable = table("instruments", `station instrument driver serial state model trial_model white_taken lamp noise_rise`)
	controlsTable    = table("controls", `station instrument time name deviation shift problem`)
	alarmsTable      = table("alarms", `station instrument alarm since code message`)
	signsTable       = Table{Name: "stations", Columns: []string{"station", "heard"}, onConflict: `(station) DO UPDATE
		SET heard = CASE WHEN stations.heard IS NULL OR excluded.heard > stations.heard THEN excluded.heard ELSE stations.heard END`}
)

// hear notes a sign of a station. at is zero if it has no time.
func (t *transaction) hear(station string, at time.Time) error {
	_, err := t.insert(signsTable, Row{station, timestamp(at)})
	return err
}

// setOnline does not depend on the order in which statuses come, which a broker may change by delivering one again.
// A later connection prevails, and one that has ended stays so. An older station names none, and is taken at its word.
func (t *transaction) setOnline(status *api.Status) error {
	const update = `UPDATE stations SET online = $2, connected_at = $3, online_received = $4 WHERE station = $1`
	connectedAt := timestamp(status.ConnectedAt)
	if connectedAt == nil {
		return t.exec(update, status.Station, status.Online, nil, timestamp(t.now))
	}
	const inOrder = ` AND (connected_at IS NULL OR connected_at < $3 OR (connected_at = $3 AND online)
		OR (connected_at > $3 AND online_received < $5))`
	return t.exec(update+inOrder, status.Station, status.Online, connectedAt, timestamp(t.now), timestamp(t.now.Add(-statusLife)))
}

func (t *transaction) addStatus(m *Message) error {
	status := m.status
	heard := t.now
	if m.Retained && status.Time.Before(heard) {
		heard = status.Time
	}
	if err := t.hear(m.station, heard); err != nil {
		return err
	}
	if err := t.setOnline(status); err != nil {
		return err
	}
	if status.Store == "" {
		return nil
	}
	if err := t.settle(storeKey{station: m.station, store: status.Store}, status.Seq); err != nil {
		return err
	}
	// A new store under a retired station's name is its successor's.
	replaced, err := t.change(`UPDATE stations SET version = $2, status_time = $3, status_received = $4, status = $5,
			retired = CASE WHEN store <> $6 THEN NULL ELSE retired END, store = $6
		WHERE station = $1 AND (status IS NULL OR status_time < $3 OR (status_time > $3 AND status_received < $7))`,
		m.station, text(status.Version), timestamp(status.Time), timestamp(t.now), string(m.Payload), status.Store,
		timestamp(t.now.Add(-statusLife)))
	if err != nil || replaced == 0 {
		return err
	}
	if err := t.setInstruments(status); err != nil {
		return err
	}
	return t.setAlarms(status)
}

func (t *transaction) setInstruments(status *api.Status) error {
	var instruments []Row
	for _, in := range status.Instruments {
		name := short(in.Name)
		var trial, whiteTaken any
		if in.Trial != nil {
			trial = text(in.Trial.Model)
		}
		if in.Reference != nil {
			whiteTaken = timestamp(status.Time.Add(-time.Duration(in.Reference.AgeSeconds) * time.Second))
		}
		instruments = append(instruments, Row{
			status.Station, name, text(in.Driver), text(in.Serial), text(in.State), text(in.Model), trial, whiteTaken,
			unlessZero(in.Lamp), unlessZero(in.NoiseRise),
		})
		if in.Control != nil && timestamp(in.Control.Latest.Time) != nil {
			if err := t.addControl(Place{Station: status.Station, Instrument: name}, in.Control.Latest); err != nil {
				return err
			}
		}
	}
	if err := t.exec(`DELETE FROM instruments WHERE station = $1`, status.Station); err != nil {
		return err
	}
	_, err := t.insert(instrumentsTable, instruments...)
	return err
}

func alarmRow(station string, a api.Alarm) Row {
	return Row{station, short(a.Instrument), short(a.Name), timestamp(a.Since), text(a.Code), text(a.Message)}
}

// setAlarms makes up for events that were lost, and for those that a crash leaves out: the status is the truth.
func (t *transaction) setAlarms(status *api.Status) error {
	at := timestamp(status.Time)
	if err := t.exec(`UPDATE alarms SET cleared = $2 WHERE station = $1 AND cleared IS NULL`, status.Station, at); err != nil {
		return err
	}
	for _, alarm := range status.Alarms {
		if !isAlarm(alarm) {
			continue
		}
		err := t.exec(`INSERT INTO alarms (station, instrument, alarm, since, code, message) VALUES ($1, $2, $3, $4, $5, $6)
			ON CONFLICT (station, instrument, alarm, since) DO UPDATE SET cleared = NULL, code = excluded.code, message = excluded.message
			WHERE alarms.cleared <= $7`, append(alarmRow(status.Station, alarm), at)...)
		if err != nil {
			return err
		}
	}
	return nil
}

func (t *transaction) addAlarmEvent(event *api.AlarmEvent) error {
	row := alarmRow(event.Station, event.Alarm)
	if _, err := t.insert(alarmsTable, row); err != nil {
		return err
	}
	if event.State == "raised" {
		return nil
	}
	return t.exec(`UPDATE alarms SET cleared = $5 WHERE station = $1 AND instrument = $2 AND alarm = $3 AND since = $4`,
		append(slices.Clip(row[:4]), timestamp(event.Time))...)
}
