package folder

import (
	"context"
	"strings"
	"time"
)

// The ledger remembers every file that is in the folder, and the latest of those that have left it.
const (
	// goneKeys are kept of files that have left. Each file has two.
	goneKeys = 4000
	// keysPerFile is the most that a file in the folder needs: its listing, its stamp and its content.
	keysPerFile = 3
	// forgetEvery is how often the ledger's size is looked at.
	forgetEvery = time.Minute
)

// forget keeps the ledger from growing with files that have long gone. It takes a moment at a time.
func (w *Watcher[T]) forget(ctx context.Context) error {
	if time.Now().Before(w.nextForget) {
		return nil
	}
	size, err := w.options.Ledger.Len()
	if err != nil {
		return err
	}
	usual := keysPerFile*len(w.entries) + 2*goneKeys
	for _, e := range w.entries {
		usual += len(e.aliases)
	}
	if size <= usual {
		w.nextForget = time.Now().Add(forgetEvery)
		return nil
	}
	needed, err := w.neededKeys(ctx)
	if err != nil || needed == nil {
		return err
	}
	w.nextForget = time.Now().Add(forgetEvery)
	return w.options.Ledger.Forget(func(key string) bool {
		return needed[strings.TrimPrefix(key, aside)] || strings.HasPrefix(key, mountPrefix)
	}, goneKeys)
}

// neededKeys gives the keys of all that is in the folder, without their marks.
// It returns nil while there are files whose content it has yet to read.
func (w *Watcher[T]) neededKeys(ctx context.Context) (map[string]bool, error) {
	began := time.Now()
	for _, e := range w.entries {
		if e.key != "" || e.state == ignored || e.unreadable {
			continue
		}
		if time.Since(began) > w.options.Timing.Poll/2 {
			return nil, nil
		}
		_, fault, err := w.load(ctx, e)
		if err != nil {
			return nil, err
		}
		e.unreadable = fault != nil
	}
	needed := map[string]bool{w.folderKey(): true}
	for _, e := range w.entries {
		for _, key := range []string{e.key, e.faultKey, stampKey(e.name, e.stamp), listedKey(e.name, e.stamp)} {
			needed[strings.TrimPrefix(key, aside)] = true
		}
		for _, key := range e.aliases {
			needed[key] = true
		}
	}
	return needed, nil
}
