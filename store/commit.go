package store

import (
	"bytes"
	"errors"
	"fmt"

	bolt "go.etcd.io/bbolt"
)

// ErrRejected means that a change is at fault and not the disk, so that trying it again is of no use.
var ErrRejected = errors.New("the change cannot be stored")

// Change is what one instrument commits at once: all of it, or none.
type Change struct {
	Instrument string
	// Result, if set, gives the JSON of a new result that will have this number.
	Result func(seq uint64) ([]byte, error)
	// Files are the keys of finished files that are hereby dealt with.
	Files []string
	Notes Notes
	// Lines are for a change without a result. A result has Stages.
	Lines []Line
	// Stages give what is written beside the new result, once that has its number.
	Stages []Stage
}

// Commit returns once the change is on the disk, with its result if it has one.
// After an error other than ErrRejected or ErrDamaged it may be called again with the same change.
func (s *Store) Commit(change Change) (Entry, error) {
	var entry Entry
	// rejected stays set if apply fails or panics.
	var rejected bool
	err := s.update(func(tx *bolt.Tx) (err error) {
		rejected = true
		entry, err = s.apply(tx, change)
		rejected = err != nil
		return err
	})
	if rejected && !errors.Is(err, ErrDamaged) {
		return Entry{}, fmt.Errorf("%w: %w", ErrRejected, err)
	}
	if err != nil {
		if entry.Seq != 0 {
			s.doubtful.Store(change.Instrument, entry.Seq)
		}
		return Entry{}, fmt.Errorf("writing to the store %s: %w", s.db.Path(), err)
	}
	if entry.Seq != 0 {
		s.doubtful.Delete(change.Instrument)
		s.announce(entry.Seq)
	}
	return entry, nil
}

func (s *Store) apply(tx *bolt.Tx, change Change) (Entry, error) {
	if err := putFiles(tx, change.Instrument, change.Files); err != nil {
		return Entry{}, err
	}
	if err := putNotes(tx, change.Notes); err != nil {
		return Entry{}, err
	}
	if change.Result == nil {
		return Entry{}, appendLines(tx, change.Lines)
	}
	if entry := s.alreadyIn(tx, change); entry.Seq != 0 {
		return entry, nil
	}
	results := resultsBucket.in(tx)
	results.FillPercent = 1 // keys only ever grow
	seq, err := results.NextSequence()
	if err != nil {
		return Entry{}, err
	}
	text, err := change.Result(seq)
	if err != nil {
		return Entry{}, err
	}
	entry := Entry{Seq: seq, Instrument: change.Instrument, JSON: text}
	if err := results.Put(seqKey(seq), entry.encode()); err != nil {
		return Entry{}, err
	}
	if err := catalogue(tx, entry); err != nil {
		return Entry{}, err
	}
	for _, stage := range change.Stages {
		if err := stage.write(tx, entry); err != nil {
			return Entry{}, err
		}
	}
	return entry, nil
}

// alreadyIn returns a change's result if an earlier try stored it. bbolt keeps a
// commit of which only the last sync failed, so each try would add a copy.
func (s *Store) alreadyIn(tx *bolt.Tx, change Change) Entry {
	doubt, _ := s.doubtful.Load(change.Instrument)
	seq, ok := doubt.(uint64)
	if !ok {
		return Entry{}
	}
	text, err := change.Result(seq)
	if err != nil {
		return Entry{}
	}
	entry := Entry{Seq: seq, Instrument: change.Instrument, JSON: text}
	if !bytes.Equal(resultsBucket.in(tx).Get(seqKey(seq)), entry.encode()) {
		return Entry{}
	}
	return entry
}

// announce may be reached out of order by two instruments' commits.
func (s *Store) announce(seq uint64) {
	for {
		last := s.last.Load()
		if last >= seq || s.last.CompareAndSwap(last, seq) {
			break
		}
	}
	next := make(chan struct{})
	previous := s.grown.Swap(&next)
	close(*previous)
}
