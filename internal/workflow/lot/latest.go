package lot

import (
	"bytes"
	"fmt"
	"sync"

	"spectrad/internal/record"
	"spectrad/store"
)

// latestLot remembers a summary, and what it was made from. A PLC asks in every cycle.
type latestLot struct {
	mu     sync.Mutex
	source []byte
	lot    *record.Lot
}

// Latest gives the open lot, or else the one that was closed last, or nil. It does not wait for a result that is being stored.
func (b *Book) Latest() (*record.Lot, error) {
	b.latest.mu.Lock()
	defer b.latest.mu.Unlock()
	source, err := b.latestSource()
	if err != nil {
		return nil, err
	}
	if bytes.Equal(source, b.latest.source) {
		return b.latest.lot, nil
	}
	lot, err := b.Show("")
	if record.CauseOf(err).Code == record.NoSuchLot {
		lot, err = b.closedLast()
	}
	switch {
	case record.CauseOf(err).Code == record.NoSuchLot:
		b.latest.lot = nil
	case err != nil:
		return nil, err
	default:
		b.latest.lot = &lot
	}
	b.latest.source = source
	return b.latest.lot, nil
}

// latestSource changes whenever Latest would.
func (b *Book) latestSource() ([]byte, error) {
	open, err := b.store.Note(b.tallyNote())
	if err != nil {
		return nil, err
	}
	notices, err := b.store.Note(store.StaleWhites.Key(b.origin.Instrument))
	if err != nil {
		return nil, err
	}
	closed, err := b.store.Journal(b.listJournal(), 1)
	if err != nil {
		return nil, err
	}
	return fmt.Appendf(nil, "%d %s %s %s", b.missed.Load(), open, notices, closed), nil
}
