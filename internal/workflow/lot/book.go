package lot

import (
	"context"
	"encoding/json"
	"sync"
	"sync/atomic"
	"time"

	"spectrad/internal/record"
	"spectrad/internal/spectrum"
	"spectrad/pipeline"
	"spectrad/store"
)

// Book keeps one instrument's lots. Its only state is in the store, so that a
// tally can never be ahead of the results or behind them.
type Book struct {
	// Room is how many bytes the lots' trays and tallies may take. It is set before the book is used.
	Room int64

	store  *store.Store
	origin record.Origin
	imager bool
	// locked is a mutex that a caller can give up waiting for. It is held from reading the tally until its successor is committed.
	locked chan struct{}
	// amending is held, and taken before locked, while a closed lot is changed. The instrument does not wait for it.
	amending sync.Mutex
	latest   latestLot
	// missed is what Miss has counted and the tally does not hold yet.
	missed atomic.Int64
	saving sync.WaitGroup
}

// NewBook goes on with whatever lot the store has open.
func NewBook(s *store.Store, origin record.Origin, imager bool) *Book {
	return &Book{Room: maxRoom, store: s, origin: origin, imager: imager, locked: make(chan struct{}, 1)}
}

func (b *Book) tallyNote() store.NoteKey { return store.OpenLots.Key(b.origin.Instrument) }

func (b *Book) listJournal() store.JournalKey { return store.ClosedLots.Key(b.origin.Instrument) }

func (b *Book) journalOf(name string) store.JournalKey {
	return store.ClosedLots.Key(b.origin.Instrument, spectrum.Fold(name))
}

func (b *Book) closedTallyNote(name string) store.NoteKey {
	return store.ClosedTallies.Key(b.origin.Instrument, spectrum.Fold(name))
}

func (b *Book) traysJournal(name string) store.JournalKey {
	return store.LotTrays.Key(b.origin.Instrument, spectrum.Fold(name))
}

func stillOpen(name string) error {
	return record.Problemf(record.LotStillOpen, "the lot %q is still open: close it first", name).With(record.Figures{"lot": name})
}

func now() time.Time { return time.Now().UTC().Truncate(time.Millisecond) }

func (b *Book) lock()   { b.locked <- struct{}{} }
func (b *Book) unlock() { <-b.locked }

func (b *Book) lockContext(ctx context.Context) error {
	select {
	case b.locked <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// readOpen decodes the open lot's tally, or some of its fields, and reports whether there is one.
func (b *Book) readOpen(into any) (isOpen bool, err error) {
	note, err := b.store.Note(b.tallyNote())
	if err != nil || note == nil {
		return false, err
	}
	return true, json.Unmarshal(note, into)
}

func (b *Book) writeOpen(t *tally) error {
	note, err := json.Marshal(t)
	if err != nil {
		return err
	}
	_, err = b.store.Commit(store.Change{Notes: store.Notes{b.tallyNote(): note}})
	return err
}

// terms are those of the open lot, or empty.
func (b *Book) terms() record.LotTerms {
	var terms record.LotTerms
	_, _ = b.readOpen(&terms) // a store that cannot be read stops the station
	return terms
}

// Name is that of the open lot, or empty.
func (b *Book) Name() string { return b.terms().Lot }

// Declared is a model's label for the open lot's variety, or empty.
func (b *Book) Declared(model *pipeline.Model) string {
	declared := b.terms().Declared
	if model == nil || declared == "" {
		return ""
	}
	labels := standsFor(model, declared)
	if len(labels) != 1 {
		return ""
	}
	return labels[0]
}

// Open begins a lot. One without a name is called after the instrument and the time.
// It takes over the product's limits and bases.
func (b *Book) Open(ctx context.Context, terms record.LotTerms, product pipeline.Product) (record.Lot, error) {
	if terms.Lot == "" {
		terms.Lot = b.origin.Instrument + now().Format("-20060102-150405.000")
	}
	t, err := newProductTally(terms, product, b.imager, now())
	if err != nil {
		return record.Lot{}, err
	}
	if err := b.lockContext(ctx); err != nil {
		return record.Lot{}, err
	}
	defer b.unlock()
	if name := b.Name(); name != "" {
		return record.Lot{}, stillOpen(name)
	}
	earlier, err := b.closedLot(terms.Lot)
	if err != nil {
		return record.Lot{}, err
	}
	if earlier != nil {
		day := earlier.Time.Format(time.DateOnly)
		return record.Lot{}, record.Problemf(record.LotNameTaken,
			"a lot %q was closed on %s: reopen it, or give this one another name", earlier.Lot, day).
			With(record.Figures{"lot": earlier.Lot, "date": day})
	}
	b.missed.Store(0)
	if err := b.writeOpen(t); err != nil {
		return record.Lot{}, err
	}
	return b.summarySoFar(t), nil
}

// Close ends the open lot, and stores its summary as a result. If a name is
// given it must be that lot's, so that a command that comes late closes no other.
func (b *Book) Close(ctx context.Context, name string) (record.Lot, error) {
	if err := b.lockContext(ctx); err != nil {
		return record.Lot{}, err
	}
	defer b.unlock()
	t, err := b.openTally()
	if err != nil {
		return record.Lot{}, err
	}
	if name != "" && !spectrum.SameName(name, t.Lot) {
		return record.Lot{}, record.Problemf(record.OtherLotOpen, "the open lot is %q, not %q", t.Lot, name).
			With(record.Figures{"lot": t.Lot, "wanted": name})
	}
	missed := b.missed.Swap(0)
	t.LeftOut.Failed += int(missed)
	closed, err := b.publish(t, time.Time{}, store.Notes{b.tallyNote(): nil})
	if err != nil {
		b.missed.Add(missed)
		return record.Lot{}, err
	}
	return closed, nil
}

// openTally fails if no lot is open.
func (b *Book) openTally() (*tally, error) {
	t := new(tally)
	isOpen, err := b.readOpen(t)
	if err != nil {
		return nil, err
	}
	if !isOpen {
		return nil, record.Problemf(record.NoOpenLot, "no lot is open on %s", b.origin.Instrument).
			With(record.Figures{"instrument": b.origin.Instrument})
	}
	return t, b.discardIfStale(t)
}

func (b *Book) summarySoFar(t *tally) record.Lot {
	t.running = true
	return t.report(b.origin, now())
}

// Show gives the summary of a lot, open or closed. No name means the open one.
func (b *Book) Show(name string) (record.Lot, error) {
	var t tally
	isOpen, err := b.readOpen(&t)
	if err != nil {
		return record.Lot{}, err
	}
	if isOpen && (name == "" || spectrum.SameName(name, t.Lot)) {
		if err := b.discardIfStale(&t); err != nil {
			return record.Lot{}, err
		}
		t.LeftOut.Failed += int(b.missed.Load())
		return b.summarySoFar(&t), nil
	}
	if name == "" {
		return record.Lot{}, record.Problemf(record.NoSuchLot, "no lot is open on %s", b.origin.Instrument).
			With(record.Figures{"instrument": b.origin.Instrument})
	}
	return b.showClosed(name)
}
