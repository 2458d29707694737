package store

import (
	"slices"

	bolt "go.etcd.io/bbolt"
)

// Hub is the destination whose cursor is a hub's receipt. It holds results back only while the store HasHub.
const Hub Destination = "hub"

// HasHub reports whether results wait for a hub's receipt.
func (s *Store) HasHub() (bool, error) {
	note, err := s.Note(hubNote.Key())
	return note != nil, err
}

// SetHasHub says whether they are to.
func (s *Store) SetHasHub(has bool) error {
	had, err := s.HasHub()
	if err != nil || had == has {
		return err
	}
	var note []byte
	if has {
		note = []byte{1}
	}
	return s.set(notesBucket, hubNote.Key().bytes(), note)
}

// awaited leaves the hub out of some destinations, unless the store has one.
func awaited(tx *bolt.Tx, destinations []Destination) []Destination {
	if notesBucket.in(tx).Get(hubNote.Key().bytes()) != nil {
		return destinations
	}
	return slices.DeleteFunc(slices.Clone(destinations), func(to Destination) bool { return to == Hub })
}
