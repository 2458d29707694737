package database

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"spectrad/internal/api"
	"spectrad/internal/connect/receipt"
	"spectrad/internal/record"
)

const (
	// silentAfter is three times as long as a station may go without a status.
	silentAfter = 3 * time.Minute
	// listedSpans is how many of a store's gaps of each kind are listed. The table gaps has them all.
	listedSpans = 20
	// listedAside is how many of the messages that were set aside are.
	listedAside = 5
)

// Fleet is how the archive and all its stations stand.
type Fleet struct {
	Schema   int       `json:"schema"`
	Time     time.Time `json:"time"`
	Database string    `json:"database"`
	// Hubs are those that run.
	Hubs    []Hub `json:"hubs"`
	Retired bool  `json:"retired,omitempty"`
	Tally
	// SetAside counts messages by why they were, and LatestAside lists the last few, newest first.
	SetAside    map[record.Code]uint64 `json:"set_aside"`
	LatestAside []Aside                `json:"latest_set_aside,omitempty"`
	Stations    []Station              `json:"stations"`
}

// Tally counts the results that are known to have been made.
type Tally struct {
	// Results are archived, Missing ones are waited for, and Lost ones are those that their station no longer has.
	Results uint64 `json:"results"`
	Missing uint64 `json:"missing"`
	Lost    uint64 `json:"lost"`
}

func (t *Tally) add(more Tally) {
	t.Results += more.Results
	t.Missing += more.Missing
	t.Lost += more.Lost
}

// Aside is a message that was set aside.
type Aside struct {
	Received time.Time   `json:"received"`
	Topic    string      `json:"topic"`
	Code     record.Code `json:"code"`
	Problem  string      `json:"problem"`
}

// Presence says whether a station is there.
type Presence string

// The presences.
const (
	Online Presence = "online"
	// Offline means that the station has stopped, or that the broker has lost it.
	Offline Presence = "offline"
	// Silent means that nothing has come for some minutes, and no word that it is offline either.
	Silent  Presence = "silent"
	Retired Presence = "retired"
)

// Station is how one stands, as far as the hub has heard.
type Station struct {
	Station  string    `json:"station"`
	Presence Presence  `json:"presence"`
	Heard    time.Time `json:"heard,omitzero"`
	// HasHub is set if it keeps its results until they have a receipt.
	HasHub bool `json:"has_hub"`
	Tally
	Stores []Store `json:"stores"`
	// Status is its latest full one: its alarms, and its instruments with their models, references and control samples.
	Status *api.Status `json:"status,omitempty"`
}

// Store is how far the archive has one of a station's stores.
type Store struct {
	Store string `json:"store"`
	// Latest is the greatest seq that is known to exist.
	Latest uint64 `json:"latest"`
	Tally
	// MissingSeqs and LostSeqs are the first of those.
	MissingSeqs receipt.Spans `json:"missing_seqs,omitempty"`
	LostSeqs    receipt.Spans `json:"lost_seqs,omitempty"`
}

// Fleet takes a time that depends on the stations, and hardly on the results.
func (db *DB) Fleet(ctx context.Context) (Fleet, error) {
	fleet := Fleet{Schema: record.Schema, Database: db.Name, SetAside: map[record.Code]uint64{}}
	err := db.read(ctx, func(t *transaction) (err error) {
		fleet.Time = t.now.UTC().Truncate(time.Millisecond)
		if err := t.row(`SELECT retired IS NOT NULL FROM archive`, nil, &fleet.Retired); err != nil {
			return err
		}
		fleet.Hubs, err = t.runningHubs()
		if err != nil {
			return err
		}
		if err := t.describeAside(&fleet); err != nil {
			return err
		}
		fleet.Stations, err = t.stations()
		return err
	})
	for _, station := range fleet.Stations {
		fleet.add(station.Tally)
	}
	return fleet, err
}

func (t *transaction) describeAside(fleet *Fleet) error {
	var a Aside
	var count uint64
	err := t.each(`SELECT code, messages FROM set_aside_counts`, nil, []any{&a.Code, &count}, func() { fleet.SetAside[a.Code] = count })
	if err != nil {
		return err
	}
	return t.each(`SELECT received, topic, code, problem FROM set_aside ORDER BY number DESC LIMIT $1`, []any{listedAside},
		[]any{scannedTime{&a.Received}, &a.Topic, &a.Code, &a.Problem}, func() { fleet.LatestAside = append(fleet.LatestAside, a) })
}

func (t *transaction) stations() ([]Station, error) {
	accounts, err := t.accounts("")
	if err != nil {
		return nil, err
	}
	byStation := map[string][]*account{}
	for _, a := range slices.SortedFunc(maps.Values(accounts), func(a, b *account) int { return cmp.Compare(a.store, b.store) }) {
		byStation[a.station] = append(byStation[a.station], a)
	}
	stations := []Station{}
	var row Station
	var online, retired bool
	var status []byte
	const query = `SELECT station, heard, coalesce(has_hub, false), coalesce(online, true), retired IS NOT NULL, status FROM stations`
	err = t.each(query, nil, []any{&row.Station, scannedTime{&row.Heard}, &row.HasHub, &online, &retired, &status}, func() {
		s := row
		s.Presence = presence(online, retired, t.now.Sub(s.Heard))
		s.describeStores(byStation[s.Station])
		if status != nil {
			s.Status = new(api.Status)
			_ = decodeLeniently(status, s.Status) // it was read so when it came
		}
		stations = append(stations, s)
	})
	slices.SortFunc(stations, func(a, b Station) int { return cmp.Compare(a.Station, b.Station) })
	return stations, err
}

func presence(online, retired bool, silence time.Duration) Presence {
	switch {
	case retired:
		return Retired
	case !online:
		return Offline
	case silence > silentAfter:
		return Silent
	}
	return Online
}

func (s *Station) describeStores(accounts []*account) {
	s.Stores = []Store{}
	for _, a := range accounts {
		if s.Presence == Retired {
			// Nobody waits for these any longer, but they are still taken if they come.
			a.lose(everything)
		}
		store := Store{
			Store: a.store, Latest: a.latest, Tally: Tally{Missing: a.missing.Count(), Lost: a.lost.Count()},
			MissingSeqs: a.missing[:min(len(a.missing), listedSpans)], LostSeqs: a.lost[:min(len(a.lost), listedSpans)],
		}
		store.Results = a.latest - store.Missing - store.Lost
		s.add(store.Tally)
		s.Stores = append(s.Stores, store)
	}
}
