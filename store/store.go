// Package store keeps a station's results in bbolt, together with how far they
// have been published and what each instrument must remember across a restart.
package store

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/oklog/ulid/v2"
	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"
)

// Version is the format of the stores that this build writes, and the newest that it opens.
const Version = 1

// FileName is the store's name within a data folder.
const FileName = "results.db"

// lockPatience covers a command that is reading the store as the station starts.
const lockPatience = 2 * time.Second

// ErrBusy means that another process has the store open.
var ErrBusy = errors.New("another spectrad has it open")

var (
	metaBucket    = []byte("meta")    // version, id
	resultsBucket = []byte("results") // seq → entry
	cursorsBucket = []byte("cursors") // destination → the last seq that it acknowledged
	notesBucket   = []byte("notes")   // name → whatever its owner must remember
	filesBucket   = []byte("files")   // instrument/key → nothing

	versionKey = []byte("version")
	idKey      = []byte("id")
)

// Store is an open store. It is safe for concurrent use.
type Store struct {
	db   *bolt.DB
	id   string
	last atomic.Uint64
	// grown is closed and replaced whenever a result is added.
	grown atomic.Pointer[chan struct{}]
}

// Open opens the store in a data folder for a station, and makes both if need be.
func Open(dir string) (*Store, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("making the data folder: %w", err)
	}
	path := filepath.Join(dir, FileName)
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		if err := create(path); err != nil {
			return nil, fmt.Errorf("making the store %s: %w", path, err)
		}
	}
	return open(path, false)
}

// OpenReadOnly opens the store of a station that is not running.
func OpenReadOnly(dir string) (*Store, error) { return open(filepath.Join(dir, FileName), true) }

// create lets the store appear under its name only once it is whole and on the disk.
func create(path string) error {
	id := ulid.Make().String()
	draft := path + "." + id
	defer os.Remove(draft)
	db, err := bolt.Open(draft, 0o600, nil)
	if err != nil {
		return err
	}
	err = db.Update(func(tx *bolt.Tx) error {
		for _, name := range [][]byte{metaBucket, resultsBucket, cursorsBucket, notesBucket, filesBucket} {
			if _, err := tx.CreateBucket(name); err != nil {
				return err
			}
		}
		meta := tx.Bucket(metaBucket)
		return errors.Join(meta.Put(versionKey, []byte(strconv.Itoa(Version))), meta.Put(idKey, []byte(id)))
	})
	if err := errors.Join(err, db.Close()); err != nil {
		return err
	}
	// Two stations that start at once must not replace each other's store.
	if _, err := os.Stat(path); err == nil {
		return nil
	}
	if err := os.Rename(draft, path); err != nil {
		return err
	}
	return SyncDir(filepath.Dir(path))
}

// SyncDir puts a folder's list of files on the disk, so that a new name survives a power cut.
func SyncDir(dir string) error {
	folder, err := os.Open(dir)
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}

func open(path string, readOnly bool) (*Store, error) {
	db, err := bolt.Open(path, 0o600, &bolt.Options{Timeout: lockPatience, ReadOnly: readOnly, FreelistType: bolt.FreelistMapType})
	if errors.Is(err, bolterrors.ErrTimeout) {
		err = ErrBusy
	}
	if err != nil {
		return nil, fmt.Errorf("opening the store %s: %w", path, err)
	}
	s := &Store{db: db}
	s.grown.Store(new(make(chan struct{})))
	if err := db.View(s.readMeta); err != nil {
		return nil, errors.Join(fmt.Errorf("opening the store %s: %w", path, err), db.Close())
	}
	return s, nil
}

func (s *Store) readMeta(tx *bolt.Tx) error {
	meta := tx.Bucket(metaBucket)
	if meta == nil {
		return errors.New("it is not a spectrad store")
	}
	if version := string(meta.Get(versionKey)); version != strconv.Itoa(Version) {
		return fmt.Errorf("it has format version %q, and this spectrad reads version %d: upgrade spectrad", version, Version)
	}
	s.id = string(meta.Get(idKey))
	s.last.Store(tx.Bucket(resultsBucket).Sequence())
	return nil
}

// ID tells this store from any other that the station has had.
func (s *Store) ID() string { return s.id }

// Close releases the file.
func (s *Store) Close() error { return s.db.Close() }

// seqKey is big-endian, so that keys sort as their numbers do.
func seqKey(seq uint64) []byte { return binary.BigEndian.AppendUint64(nil, seq) }
