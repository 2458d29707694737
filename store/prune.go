package store

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	bolt "go.etcd.io/bbolt"
)

// These keep a deletion short enough not to hold up an instrument's commit, and
// from taking far more than the room that was wanted.
const (
	pruneBatch = 1024
	pruneBytes = 1 << 20
)

// errNothingToDo spares the disk an empty commit.
var errNothingToDo = errors.New("nothing to do")

// HasPrunable reports whether Prune would find a delivered result to delete.
func (s *Store) HasPrunable(heeded ...Destination) (has bool, err error) {
	err = s.view(func(tx *bolt.Tx) error {
		positions, err := s.prunable(tx, time.Time{}, heeded)
		has = len(positions) > 0
		return err
	})
	return has, err
}

// Prune deletes some of the oldest results that are delivered, or that were measured before a time that is not zero.
// It returns how many, and always leaves the latest. A result is delivered once the cursor of every heeded destination
// has passed it and none of them holds it. If none is heeded, none is delivered.
func (s *Store) Prune(expired time.Time, heeded ...Destination) (deleted int, err error) {
	err = s.update(func(tx *bolt.Tx) error {
		positions, err := s.prunable(tx, expired, heeded)
		if err != nil {
			return err
		}
		if len(positions) == 0 {
			return errNothingToDo
		}
		for _, position := range positions {
			if err := s.deleteResult(tx, position, heeded); err != nil {
				return err
			}
		}
		deleted = len(positions)
		return nil
	})
	if errors.Is(err, errNothingToDo) {
		return 0, nil
	}
	return deleted, err
}

// deleteResult leaves the held marks of other destinations to their outputs, which drop a mark that has no result.
func (s *Store) deleteResult(tx *bolt.Tx, position uint64, heeded []Destination) error {
	for _, to := range heeded {
		if err := notesBucket.in(tx).Delete(heldKey(to, position)); err != nil {
			return err
		}
	}
	if position <= s.rescued {
		return rescuedBucket.in(tx).Delete(seqKey(position))
	}
	key := seqKey(position - s.rescued)
	if err := resultsBucket.in(tx).Delete(key); err != nil {
		return err
	}
	return catalogueBucket.in(tx).Delete(key)
}

// prunable lists positions first, since deleting under a cursor skips entries.
func (s *Store) prunable(tx *bolt.Tx, expired time.Time, heeded []Destination) ([]uint64, error) {
	heeded = awaited(tx, heeded)
	passed, err := leastCursor(tx, heeded)
	if err != nil {
		return nil, err
	}
	var positions []uint64
	size := 0
	for _, name := range []bucket{rescuedBucket, resultsBucket} {
		var offset uint64
		if name == resultsBucket {
			offset = s.rescued
		}
		for key, value := range withPrefix(name.in(tx), nil) {
			if len(key) != seqBytes {
				return nil, fmt.Errorf("%w: a result's key is malformed", ErrDamaged)
			}
			position := offset + binary.BigEndian.Uint64(key)
			if position >= s.rescued+s.Last() || size >= pruneBytes || len(positions) == pruneBatch {
				return positions, nil
			}
			held := isHeld(tx, heeded, position)
			delivered := position <= passed && !held
			switch {
			case delivered || measuredBefore(key, value, expired):
				positions = append(positions, position)
				size += len(value)
			case !held:
				return positions, nil
			}
		}
	}
	return positions, nil
}

// leastCursor is zero for no destinations.
func leastCursor(tx *bolt.Tx, destinations []Destination) (uint64, error) {
	if len(destinations) == 0 {
		return 0, nil
	}
	least := uint64(math.MaxUint64)
	for _, to := range destinations {
		cursor, err := cursorIn(tx, to)
		if err != nil {
			return 0, err
		}
		least = min(least, cursor)
	}
	return least, nil
}

func isHeld(tx *bolt.Tx, destinations []Destination, position uint64) bool {
	return slices.ContainsFunc(destinations, func(to Destination) bool { return notesBucket.in(tx).Get(heldKey(to, position)) != nil })
}

func measuredBefore(key, value []byte, at time.Time) bool {
	if at.IsZero() {
		return false
	}
	entry, err := decode(key, value)
	if err != nil {
		return false
	}
	var result struct{ Time time.Time }
	return json.Unmarshal(entry.JSON, &result) == nil && result.Time.Before(at)
}
