package database

import (
	"context"
	"database/sql"
	"errors"
	"slices"

	"spectrad/internal/api"
	"spectrad/internal/record"
)

// summedAtOnce bounds the results of one Summarise, and so its memory and how long it has a writer's turn.
const summedAtOnce = 20_000

// heldAlarm is raised while the broker refuses a result, which may be for ever.
const heldAlarm = "result_held"

var (
	cursorsTable = table("daily_cursors", `station store seq`)
	errOvertaken = errors.New("another hub has summed these results")
)

// stretch is the results of a store after one seq, and up to another.
type stretch struct {
	storeKey
	after, through uint64
}

// Summarise adds some of a fleet's results to the table daily, each once, and returns how many are still to do.
// It runs apart from ingesting, which it would slow, and goes through each store in order.
func (db *DB) Summarise(ctx context.Context, fleet Fleet) (left uint64, err error) {
	var done []stretch
	s := newSums()
	err = db.read(ctx, func(t *transaction) error {
		due, err := t.unsummed(fleet)
		if err != nil {
			return err
		}
		room := summedAtOnce
		for _, whole := range due {
			part, count, err := t.sum(whole, room, s)
			if err != nil {
				return err
			}
			room -= count
			left += whole.through - part.through
			if part.through > part.after {
				done = append(done, part)
			}
		}
		return nil
	})
	if err != nil || len(done) == 0 {
		return left, err
	}
	err = db.write(ctx, func(t *transaction) error {
		if err := t.moveCursors(done); err != nil {
			return err
		}
		return t.addSums(s)
	})
	if errors.Is(err, errOvertaken) {
		return left, nil
	}
	return left, err
}

func (t *transaction) unsummed(fleet Fleet) (due []stretch, err error) {
	cursors := map[storeKey]uint64{}
	var key storeKey
	var seq uint64
	err = t.each(`SELECT station, store, seq FROM daily_cursors`, nil, []any{&key.station, &key.store, &seq}, func() { cursors[key] = seq })
	for _, station := range fleet.Stations {
		for _, store := range station.Stores {
			s := stretch{storeKey: storeKey{station: station.Station, store: store.Store}, through: station.settled(store)}
			s.after = cursors[s.storeKey]
			if s.through > s.after {
				due = append(due, s)
			}
		}
	}
	return due, err
}

// settled is the seq up to which no result is on its way. While the broker refuses one, none is waited for.
func (s Station) settled(store Store) uint64 {
	isRefused := s.Status != nil && slices.ContainsFunc(s.Status.Alarms, func(a api.Alarm) bool { return a.Name == heldAlarm })
	if store.Missing == 0 || isRefused {
		return store.Latest
	}
	return store.MissingSeqs[0].From - 1
}

// sum takes the first results of a stretch, up to a limit, and returns the part that it has covered.
// A piece counts by its first result, as in a lot, so that instruments do not differ by how often further spots are taken.
func (t *transaction) sum(whole stretch, limit int, into sums) (part stretch, count int, err error) {
	part = whole
	part.through = whole.after
	if limit == 0 {
		return part, 0, nil
	}
	const query = `SELECT r.seq, r.time, coalesce(r.instrument, ''), coalesce(r.product, ''), coalesce(r.model, ''), coalesce(r.status, ''),
			coalesce(v.name, ''), coalesce(v.unit, ''), v.value
		FROM (SELECT station, store, seq, time, instrument, product, model, status FROM results
			WHERE station = $1 AND store = $2 AND seq > $3 AND seq <= $4 AND kind IS NULL AND replaces IS NULL ORDER BY seq LIMIT $5) r
		LEFT JOIN result_values v ON v.station = r.station AND v.store = r.store AND v.seq = r.seq
		ORDER BY r.seq`
	var row struct {
		resultKey
		instrument, product, model, name, unit string
		status                                 record.Status
		value                                  sql.NullFloat64
	}
	columns := []any{
		&row.seq, scannedTime{&row.time}, &row.instrument, &row.product, &row.model, &row.status, &row.name, &row.unit, &row.value,
	}
	err = t.each(query, []any{whole.station, whole.store, whole.after, whole.through, limit}, columns, func() {
		place := Place{Station: whole.station, Instrument: row.instrument}
		series := Series{Measure: NotOK, Product: row.product}
		if row.product == "" {
			series.Model = row.model
		}
		if uint64(row.seq) > part.through {
			part.through = uint64(row.seq)
			count++
			into.add(series, "", place, row.time, indicator(row.status != record.OK))
		}
		if row.value.Valid {
			series.Measure = Value
			series.Name = row.name
			into.add(series, row.unit, place, row.time, row.value.Float64)
		}
	})
	if count < limit {
		part.through = whole.through
	}
	return part, count, err
}

func indicator(so bool) float64 {
	if so {
		return 1
	}
	return 0
}

func (t *transaction) moveCursors(done []stretch) error {
	for _, s := range done {
		if _, err := t.insert(cursorsTable, Row{s.station, s.store, 0}); err != nil {
			return err
		}
		moved, err := t.change(`UPDATE daily_cursors SET seq = $4 WHERE station = $1 AND store = $2 AND seq = $3`,
			s.station, s.store, s.after, s.through)
		if err != nil {
			return err
		}
		if moved == 0 {
			return errOvertaken
		}
	}
	return nil
}
