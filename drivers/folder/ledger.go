package folder

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"time"
)

// Ledger is the durable set of keys that are dealt with. The station records
// an Arrival's key in the same transaction as its result. The watcher records
// keys of its own, so that a restart need not read the whole folder again.
type Ledger interface {
	Seen(key string) (bool, error)
	// Record adds all the keys, or none.
	Record(keys ...string) error
	Len() (int, error)
	// Forget deletes the keys that are not needed, but for the latest of them.
	Forget(needed func(key string) bool, latest int) error
}

func hash(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// aside marks a key as that of a file from before the first start. Such keys
// are kept apart so that those files can still be asked for.
const aside = "old/"

// listedKey stands for a file as it was listed at the first start. It has no
// change time, which a backup or new permissions would move.
func listedKey(name string, s stamp) string {
	return aside + "listed/" + hash(fmt.Appendln(nil, s.size, s.modified, name))[:32]
}

// stampKey stands for a file whose content is in the ledger.
func stampKey(name string, s stamp) string {
	return "stamp/" + hash(fmt.Appendln(nil, s.size, s.modified, s.changed, name))[:32]
}

// faultKey stands for the report that a file, as it is now, cannot be used.
func faultKey(e *entry) string {
	return "fault/" + hash(fmt.Appendln(nil, e.name, e.key, e.stamp.modified))
}

// folderKey stands for the watched folder having had its first start.
func (w *Watcher[T]) folderKey() string { return "folder/" + hash([]byte(w.options.Dir)) }

// start sets aside what the folder holds, if the ledger has never met it.
func (w *Watcher[T]) start(stamps map[string]stamp) error {
	if w.started {
		return nil
	}
	met, err := w.options.Ledger.Seen(w.folderKey())
	if err != nil {
		return err
	}
	if !met {
		if err := w.options.Ledger.Record(w.firstKeys(stamps)...); err != nil {
			return err
		}
	}
	w.started = true
	return nil
}

// firstKeys returns what to record at the first start.
func (w *Watcher[T]) firstKeys(stamps map[string]stamp) []string {
	keys := []string{w.folderKey()}
	if w.options.Existing {
		return keys
	}
	for name, s := range stamps {
		keys = append(keys, listedKey(name, s))
	}
	return keys
}

// recall says how far a file has been dealt with, without reading it.
func (w *Watcher[T]) recall(name string, s stamp) (state, error) {
	if !s.regular || !w.options.Wanted(name) {
		return ignored, nil
	}
	if seen, err := w.seen(stampKey(name, s)); seen || err != nil {
		return done, err
	}
	if w.options.Existing {
		return pending, nil
	}
	if seen, err := w.options.Ledger.Seen(listedKey(name, s)); seen || err != nil {
		return old, err
	}
	return pending, nil
}

// seen reports whether a key is recorded, or is set aside and not asked for.
func (w *Watcher[T]) seen(key string) (bool, error) {
	seen, err := w.options.Ledger.Seen(key)
	if seen || err != nil || w.options.Existing {
		return seen, err
	}
	return w.options.Ledger.Seen(aside + key)
}

func (w *Watcher[T]) knows(key string) (bool, error) {
	if w.delivered[key] {
		return true, nil
	}
	return w.seen(key)
}

// keepLedger records what spares a restart from reading files again, and the
// content of old files so that they stay old under new names. It takes a
// moment at a time.
func (w *Watcher[T]) keepLedger(ctx context.Context) error {
	for key := range w.delivered {
		seen, err := w.options.Ledger.Seen(key)
		if err != nil {
			return err
		}
		if !seen {
			continue
		}
		if err := w.recordAliases(key); err != nil {
			return err
		}
		delete(w.delivered, key)
	}
	var keys []string
	var finished []*entry
	began := time.Now()
	for _, e := range w.unrecorded {
		if time.Since(began) > w.options.Timing.Poll/2 {
			break
		}
		more, err := w.finalKeys(ctx, e)
		if err != nil {
			return err
		}
		if more != nil {
			keys = append(keys, more...)
			finished = append(finished, e)
		}
	}
	if keys == nil {
		return nil
	}
	if err := w.options.Ledger.Record(keys...); err != nil {
		return err
	}
	for _, e := range finished {
		e.state = done
	}
	return nil
}

// coarsestClock is above the two seconds in which FAT counts. Within it a
// file may be replaced without a change to its stamp.
const coarsestClock = 3 * time.Second

// finalKeys returns what to record of an entry, or nil if it is too soon.
func (w *Watcher[T]) finalKeys(ctx context.Context, e *entry) ([]string, error) {
	if e.state == handed && (w.delivered[e.key] || w.awaitsResult(e) || time.Since(e.since) < coarsestClock) {
		return nil, nil
	}
	before := e.key
	_, fault, err := w.load(ctx, e)
	switch {
	case err != nil:
		return nil, err
	case fault != nil:
		// Nothing can be vouched for. The next start looks again.
		e.state = done
		return nil, nil //nolint:nilerr // The fault is the file's, which is already dealt with.
	case e.state == old:
		return append(setAside(e.aliases), aside+e.key, aside+stampKey(e.name, e.stamp)), nil
	case e.key != before:
		e.state = pending
		e.appeared = time.Now()
		e.earlier = true
		return nil, nil
	}
	// A renamed old file is still only set aside.
	taken, err := w.options.Ledger.Seen(e.key)
	if err != nil {
		return nil, err
	}
	if !taken {
		return append(setAside(e.aliases), aside+stampKey(e.name, e.stamp)), nil
	}
	return append([]string{stampKey(e.name, e.stamp)}, e.aliases...), nil
}
