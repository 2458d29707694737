package database

import (
	"context"
	"maps"
	"slices"
	"time"

	"spectrad/internal/connect/receipt"
	"spectrad/internal/record"
)

const (
	// noteEvery is how often results alone count as a sign of their station.
	noteEvery = 20 * time.Second
	// settleEvery is after how many results a store's account is saved, if no query or status has it saved sooner.
	// A reader has to count those since.
	settleEvery = 512
)

// Ingester archives one hub's messages. It is for one goroutine.
type Ingester struct {
	db *DB
	// noted has the stores whose results have counted so since notedSince. Forgetting them costs only time.
	noted      map[storeKey]bool
	notedSince time.Time
}

// Ingester returns a new one.
func (db *DB) Ingester() *Ingester { return &Ingester{db: db} }

// Ingest commits a batch of messages, whole or not at all, and then returns the receipts to publish. A batch that is
// given again changes nothing.
func (in *Ingester) Ingest(ctx context.Context, messages []Message) ([]receipt.Receipt, error) {
	if time.Since(in.notedSince) > noteEvery {
		in.noted = map[storeKey]bool{}
		in.notedSince = time.Now()
	}
	b := batch{noted: in.noted, stores: map[storeKey]bool{}, queries: map[string]*receipt.Query{}, heard: map[string]bool{}}
	err := in.db.write(ctx, func(t *transaction) error {
		b.transaction = t
		whole, err := t.joinParts(messages)
		if err != nil {
			return err
		}
		return b.add(whole)
	})
	if err != nil {
		return nil, err
	}
	maps.Copy(in.noted, b.stores)
	return b.receipts, nil
}

// batch is the work of one Ingest.
type batch struct {
	*transaction
	// stores are those with results in the batch that are not yet noted.
	noted, stores map[storeKey]bool
	// queries has each station's latest, whose answer makes those to the others needless.
	queries map[string]*receipt.Query
	// heard has the stations whose status says that they are online.
	heard    map[string]bool
	receipts []receipt.Receipt
}

func (b *batch) add(messages []Message) error {
	var results []*Message
	for i := range messages {
		if m := &messages[i]; m.result != nil && m.problem == nil {
			results = append(results, m)
		}
	}
	if err := b.addResults(results); err != nil {
		return err
	}
	if err := b.noteStores(results); err != nil {
		return err
	}
	for i := range messages {
		if err := b.addOther(&messages[i]); err != nil {
			return err
		}
	}
	return b.reply()
}

// noteStores keeps the rows of a station that publishes nothing but results near enough to the truth.
func (b *batch) noteStores(results []*Message) error {
	var stores []Row
	stations := map[string]Row{}
	unsettled := map[storeKey]bool{}
	for _, m := range results {
		key := m.result.storeKey
		if m.result.seq%settleEvery == 0 {
			unsettled[key] = true
		}
		if b.noted[key] || b.stores[key] {
			continue
		}
		b.stores[key] = true
		stores = append(stores, Row{key.station, key.store, 0})
		stations[key.station] = Row{key.station, timestamp(b.now)}
	}
	if _, err := b.insert(storesTable, stores...); err != nil {
		return err
	}
	if _, err := b.insert(signsTable, slices.Collect(maps.Values(stations))...); err != nil {
		return err
	}
	for key := range unsettled {
		if err := b.settle(key, 0); err != nil {
			return err
		}
	}
	return nil
}

// addOther takes whatever is not a well-formed result.
func (b *batch) addOther(m *Message) error {
	switch {
	case m.problem != nil && m.result != nil:
		if _, err := b.insert(misnamedTable, m.result.row); err != nil {
			return err
		}
		return b.setAside(m, m.problem)
	case m.problem != nil:
		return b.setAside(m, m.problem)
	case m.status != nil:
		b.heard[m.station] = m.status.Online
		return b.addStatus(m)
	case m.alarm != nil:
		return b.addAlarmEvent(m.alarm)
	case m.report != nil && !m.Retained:
		return b.addReport(m.report)
	case m.query != nil && !m.Retained:
		b.queries[m.station] = m.query
		// It may have been overtaken by the word that its station is offline.
		return b.hear(m.station, b.now)
	}
	return nil
}

// reply answers the queries, and invites one from each other station that is there.
func (b *batch) reply() error {
	for _, query := range b.queries {
		answer, err := b.answer(query)
		if err != nil {
			return err
		}
		b.receipts = append(b.receipts, answer)
	}
	for station, online := range b.heard {
		if !online || b.queries[station] != nil {
			continue
		}
		var released bool
		err := b.row(`SELECT (retired IS NOT NULL OR $2) AND NOT coalesce(has_hub, true) FROM stations WHERE station = $1`,
			[]any{station, b.retired}, &released)
		if err != nil {
			return err
		}
		if !released {
			b.receipts = append(b.receipts, receipt.Receipt{Schema: record.Schema, Station: station})
		}
	}
	return nil
}
