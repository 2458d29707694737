package store

import (
	"context"
	"encoding/binary"
	"fmt"
	"iter"
	"slices"

	bolt "go.etcd.io/bbolt"

	"spectrad/internal/record"
)

// searchStretch is how many lines are read in one transaction.
const searchStretch = 1 << 16

// Search yields, in order, the JSON of the results that a filter picks among those that exist
// when it begins. Rescued ones come first. It holds no transaction while it yields.
func (s *Store) Search(ctx context.Context, filter record.Filter) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		own, count := s.searchOwn(ctx, filter)
		// A seq means one of the present store.
		bySeq := filter.From != 0 || filter.To != 0
		if !bySeq && (filter.Last == 0 || count < filter.Last) {
			rest := filter
			rest.Last -= min(count, rest.Last)
			for text, err := range s.searchRescued(ctx, rest) {
				if !yield(text, err) || err != nil {
					return
				}
			}
		}
		own(yield)
	}
}

// searchOwn searches the present store. It counts what it finds only if the filter narrows.
func (s *Store) searchOwn(ctx context.Context, filter record.Filter) (results iter.Seq2[[]byte, error], count uint64) {
	if !filter.Narrows() {
		return s.JSON(max(filter.From, 1) - 1), 0
	}
	seqs, findErr := s.find(ctx, filter)
	results = func(yield func([]byte, error) bool) {
		fail := func(err error) { yield(nil, fmt.Errorf("searching the store %s: %w", s.db.Path(), err)) }
		if findErr != nil {
			fail(findErr)
			return
		}
		for _, seq := range slices.Backward(seqs) {
			entry, err := s.result(seq)
			if err != nil {
				fail(err)
				return
			}
			// A result may have been pruned meanwhile.
			if entry.JSON != nil && !yield(entry.JSON, nil) {
				return
			}
			if err := ctx.Err(); err != nil {
				fail(err)
				return
			}
		}
	}
	return results, uint64(len(seqs))
}

// searchRescued reads every rescued result, since the catalogue has no lines for them.
func (s *Store) searchRescued(ctx context.Context, filter record.Filter) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		var latest [][]byte
		matches := matcher(filter)
		for entry, err := range s.entries(rescuedBucket, 0, s.rescued) {
			if err == nil {
				err = ctx.Err()
			}
			if err != nil {
				yield(nil, err)
				return
			}
			if filter.Narrows() && (!matches(lineOf(entry)) || !hasMakers(filter, entry.JSON)) {
				continue
			}
			if filter.Last > 0 {
				latest = appendBounded(latest, entry.JSON, filter.Last)
				continue
			}
			if !yield(entry.JSON, nil) {
				return
			}
		}
		for _, text := range latest {
			if !yield(text, nil) {
				return
			}
		}
	}
}

// appendBounded drops the oldest text, if there would be more than limit.
func appendBounded(texts [][]byte, text []byte, limit uint64) [][]byte {
	if uint64(len(texts)) == limit {
		texts = texts[1:]
	}
	return append(texts, text)
}

func (s *Store) result(seq uint64) (entry Entry, err error) {
	err = s.view(func(tx *bolt.Tx) error {
		value := resultsBucket.in(tx).Get(seqKey(seq))
		if value == nil {
			return nil
		}
		entry, err = decode(seqKey(seq), value)
		return err
	})
	return entry, err
}

// finder goes through the catalogue, from the newest line to the oldest.
type finder struct {
	filter  record.Filter
	matches func(line []byte) bool
	// before is the seq of the last line that was read.
	before uint64
	done   bool
	seqs   []uint64
}

// find gives the seqs that a filter picks, newest first.
func (s *Store) find(ctx context.Context, filter record.Filter) ([]uint64, error) {
	newest := s.Last()
	if filter.To != 0 {
		newest = min(newest, filter.To)
	}
	f := &finder{filter: filter, matches: matcher(filter), before: newest + 1}
	for !f.done {
		if err := s.view(f.readStretch); err != nil {
			return nil, err
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	return f.seqs, nil
}

func (f *finder) readStretch(tx *bolt.Tx) error {
	cursor := catalogueBucket.in(tx).Cursor()
	key, line := seekBefore(cursor, seqKey(f.before))
	for range searchStretch {
		hasEnough := f.filter.Last > 0 && uint64(len(f.seqs)) == f.filter.Last
		if len(key) != seqBytes || hasEnough {
			f.done = true
			return nil
		}
		f.before = binary.BigEndian.Uint64(key)
		if f.before < f.filter.From {
			f.done = true
			return nil
		}
		picked, err := f.picks(tx, key, line)
		if err != nil {
			return err
		}
		if picked {
			f.seqs = append(f.seqs, f.before)
		}
		key, line = cursor.Prev()
	}
	return nil
}

func (f *finder) picks(tx *bolt.Tx, key, line []byte) (bool, error) {
	if !f.matches(line) {
		return false, nil
	}
	if !asksForMakers(f.filter) {
		return true, nil
	}
	value := resultsBucket.in(tx).Get(key)
	if value == nil {
		return false, nil
	}
	entry, err := decode(key, value)
	if err != nil {
		return false, err
	}
	return hasMakers(f.filter, entry.JSON), nil
}
