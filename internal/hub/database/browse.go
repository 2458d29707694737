package database

import (
	"context"
	"database/sql"
	"errors"
	"strconv"
	"strings"
	"time"

	"spectrad/internal/record"
)

const (
	// PageLength is the most results that Browse returns.
	PageLength = 50
	// windowResults is how many results one query reads through, in some tens of milliseconds.
	windowResults = 20_000
	// browseTime is after how long no further window is begun, so that an answer comes within a second.
	browseTime = 400 * time.Millisecond
)

// Position is a place in the order of Browse. Without a station it is before all results of its time.
type Position struct {
	Time    time.Time `json:"time"`
	Station string    `json:"station,omitempty"`
	Store   string    `json:"store,omitempty"`
	Seq     uint64    `json:"seq,omitempty"`
}

// Found is a result or a lot's summary, without its spots and kernels.
type Found struct {
	Station    string            `json:"station"`
	Store      string            `json:"store"`
	Seq        uint64            `json:"seq"`
	Time       time.Time         `json:"time"`
	Instrument string            `json:"instrument"`
	Kind       string            `json:"kind,omitempty"`
	Lot        string            `json:"lot,omitempty"`
	Attached   map[string]string `json:"attached,omitempty"`
	record.Filing
	record.Answer
}

// Page is a part of what a search finds, newest first.
type Page struct {
	Results []Found `json:"results"`
	// Next is how far back the search has come, unless it is complete. A page may be short, or empty, and have a next.
	Next *Position `json:"next,omitempty"`
}

// Browse searches back in time from a position, or from the newest result for a zero one. The time that it takes
// does not grow with the archive.
func (db *DB) Browse(ctx context.Context, filter Filter, from Position) (Page, error) {
	page := Page{Results: []Found{}}
	err := db.read(ctx, func(t *transaction) error {
		isNarrow, err := t.isNarrow(filter)
		if err != nil {
			return err
		}
		byStation := isNarrow && filter.Sample == ""
		for {
			var floor time.Time
			if !isNarrow {
				floor, err = t.windowFloor(filter, from)
				if err != nil {
					return err
				}
			}
			places, err := t.positions(filter.window(from, floor, byStation), byStation, PageLength-len(page.Results))
			if err != nil {
				return err
			}
			if err := t.addFound(&page, places); err != nil {
				return err
			}
			from = Position{Time: floor}
			switch {
			case len(page.Results) == PageLength:
				page.Next = &places[len(places)-1]
				return nil
			case floor.IsZero():
				return nil
			case time.Since(t.now) > browseTime:
				page.Next = &from
				return nil
			}
		}
	})
	return page, err
}

// isNarrow reports whether an index leads to no more results than a window has.
func (t *transaction) isNarrow(f Filter) (bool, error) {
	if f.Sample == "" && f.Station == "" {
		return false, nil
	}
	indexed := Filter{Filter: record.Filter{Sample: f.Sample}}
	if f.Sample == "" {
		indexed.Station = f.Station
	}
	c := indexed.conditions()
	query := "SELECT count(*) FROM (SELECT 1 FROM results WHERE " + strings.Join(c.terms, " AND ") +
		" LIMIT " + strconv.Itoa(windowResults) + ") few"
	var count int
	err := t.row(query, c.args, &count)
	return count < windowResults, err
}

// windowFloor is the time of the oldest result in the window below a position, or zero if that reaches the end.
func (t *transaction) windowFloor(f Filter, from Position) (floor time.Time, err error) {
	c := Filter{Filter: record.Filter{Sample: f.Sample, Since: f.Since, Until: f.before(from.Time)}}.conditions()
	query := c.query("time", "time DESC", 1) + " OFFSET " + strconv.Itoa(windowResults)
	err = t.row(query, c.args, scannedTime{&floor})
	if errors.Is(err, sql.ErrNoRows) {
		return time.Time{}, nil
	}
	return floor, err
}

// before is the earlier of the filter's end and another. A database bounds its walk through an index by only one.
func (f Filter) before(end time.Time) time.Time {
	if end.IsZero() || (!f.Until.IsZero() && f.Until.Before(end)) {
		return f.Until
	}
	return end
}

// window picks the results below a position, and down to a time unless that is zero.
func (f Filter) window(from Position, floor time.Time, byStation bool) *conditions {
	station := f.Station
	if !byStation {
		f.Station = ""
	}
	end := from.Time
	if from.Station != "" {
		end = end.Add(time.Millisecond)
	}
	f.Until = f.before(end)
	if !floor.IsZero() {
		f.Since = floor
	}
	c := f.conditions()
	// As an expression it keeps the database from walking through all of a station's results.
	c.addIf(station != "", "station || '' = ?", clean(station))
	if from.Station != "" {
		c.add("(time < ? OR (station, store, seq) < (?, ?, ?))",
			timestamp(from.Time), clean(from.Station), clean(from.Store), min(from.Seq, maxSeq))
	}
	return c
}

func (t *transaction) positions(c *conditions, byStation bool, limit int) (places []Position, err error) {
	const columns = "time, station, store, seq"
	const order = "time DESC, station DESC, store DESC, seq DESC"
	query := c.query(columns, order, uint64(limit))
	if byStation {
		// Otherwise the database may walk through all results by time, to spare itself the sorting.
		query = "SELECT " + columns + " FROM (" + c.query(columns, "store, seq", windowResults) + ") picked ORDER BY " + order +
			" LIMIT " + strconv.Itoa(limit)
	}
	var p Position
	err = t.each(query, c.args, []any{scannedTime{&p.Time}, &p.Station, &p.Store, &p.Seq}, func() { places = append(places, p) })
	return places, err
}

func (t *transaction) addFound(page *Page, places []Position) error {
	for _, p := range places {
		var published []byte
		err := t.row(`SELECT published FROM results WHERE station = $1 AND store = $2 AND seq = $3`, []any{p.Station, p.Store, p.Seq}, &published)
		if err != nil {
			return err
		}
		var found Found
		_ = decodeLeniently(published, &found) // what another release writes otherwise is left out
		found.Station = p.Station
		found.Store = p.Store
		found.Seq = p.Seq
		found.Time = p.Time
		found.Spots = nil
		found.Kernels = nil
		page.Results = append(page.Results, found)
	}
	return nil
}
