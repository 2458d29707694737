package station

import "spectrad/store"

// ledger is an instrument's durable set of the files that are dealt with.
type ledger struct {
	store      *store.Store
	instrument string
}

func (l ledger) Seen(key string) (bool, error) { return l.store.Seen(l.instrument, key) }

func (l ledger) Record(keys ...string) error {
	_, err := l.store.Commit(store.Change{Instrument: l.instrument, Files: keys})
	return err
}
