package store

import (
	"bytes"
	"encoding/binary"
	"iter"

	bolt "go.etcd.io/bbolt"
)

// Destination is a kind of broker. Each has its own cursor, so that what only
// the embedded broker has seen still goes to an outside one that is set up later.
// A broker's address plays no part: changing it strands nothing.
type Destination string

// The destinations.
const (
	Outside  Destination = "outside"
	Embedded Destination = "embedded"
)

// Cursor is the number up to which a destination has acknowledged every result.
func (s *Store) Cursor(to Destination) (uint64, error) {
	value, err := s.get(cursorsBucket, []byte(to))
	if len(value) != 8 {
		return 0, err
	}
	return binary.BigEndian.Uint64(value), nil
}

// SetCursor records a destination's cursor.
func (s *Store) SetCursor(to Destination, seq uint64) error {
	return s.db.Update(func(tx *bolt.Tx) error { return tx.Bucket(cursorsBucket).Put([]byte(to), seqKey(seq)) })
}

// Note returns what was last committed under a name, or nil.
func (s *Store) Note(name string) ([]byte, error) { return s.get(notesBucket, []byte(name)) }

func putNote(tx *bolt.Tx, name string, note []byte) error {
	if note == nil {
		return tx.Bucket(notesBucket).Delete([]byte(name))
	}
	return tx.Bucket(notesBucket).Put([]byte(name), note)
}

// Notes yields the notes whose names begin with a prefix, in the order of their
// names. It holds no transaction while it yields.
func (s *Store) Notes(prefix string) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		for next := []byte(prefix); ; next = append(next, 0) {
			var note []byte
			err := s.db.View(func(tx *bolt.Tx) error {
				key, value := tx.Bucket(notesBucket).Cursor().Seek(next)
				next, note = bytes.Clone(key), bytes.Clone(value)
				return nil
			})
			if err == nil && (next == nil || !bytes.HasPrefix(next, []byte(prefix))) {
				return
			}
			if !yield(note, err) || err != nil {
				return
			}
		}
	}
}

// Seen reports whether an instrument has committed a finished file's key.
func (s *Store) Seen(instrument, key string) (bool, error) {
	value, err := s.get(filesBucket, fileKey(instrument, key))
	return value != nil, err
}

func fileKey(instrument, key string) []byte { return []byte(instrument + "/" + key) }

func (s *Store) get(bucket, key []byte) (value []byte, err error) {
	err = s.db.View(func(tx *bolt.Tx) error {
		value = bytes.Clone(tx.Bucket(bucket).Get(key))
		return nil
	})
	return value, err
}
