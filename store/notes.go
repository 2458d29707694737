package store

import (
	"bytes"
	"iter"

	bolt "go.etcd.io/bbolt"
)

// Note returns what was last committed under a name, or nil.
func (s *Store) Note(name string) ([]byte, error) { return s.get(notesBucket, []byte(name)) }

// Notes yields the notes whose names begin with a prefix, in the order of their
// names. It holds no transaction while it yields.
func (s *Store) Notes(prefix string) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		for next := []byte(prefix); ; next = append(next, 0) {
			var note []byte
			err := s.view(func(tx *bolt.Tx) error {
				key, value := tx.Bucket(notesBucket).Cursor().Seek(next)
				if next = bytes.Clone(key); key == nil {
					return nil
				}
				var err error
				note, err = unseal(key, value)
				return err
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
	err = s.view(func(tx *bolt.Tx) error {
		value, err = lookUp(tx, bucket, key)
		return err
	})
	return value, err
}

// lookUp returns a copy of a sealed value, or nil if there is none.
func lookUp(tx *bolt.Tx, bucket, key []byte) ([]byte, error) {
	if value := tx.Bucket(bucket).Get(key); value != nil {
		return unseal(key, value)
	}
	return nil, nil
}

// put seals a value, or deletes the key if the value is nil.
func put(tx *bolt.Tx, bucket, key, value []byte) error {
	if value == nil {
		return tx.Bucket(bucket).Delete(key)
	}
	return tx.Bucket(bucket).Put(key, seal(key, value))
}
