package folder

import (
	"slices"

	"spectrad/internal/panics"
)

// maxAliases bounds the keys that a file adds to the ledger.
const maxAliases = 2

// aliasKeys gives the keys of the scan in a file.
func (w *Watcher[T]) aliasKeys(name string, data []byte) (keys []string) {
	if w.options.Aliases == nil {
		return nil
	}
	// Decoding meets the same panic, and reports it.
	aliases, _ := panics.CatchValue(func() ([]string, error) { return w.options.Aliases(name, data), nil })
	for _, alias := range aliases[:min(len(aliases), maxAliases)] {
		keys = append(keys, "scan/"+hash([]byte(alias))[:32])
	}
	return keys
}

// awaitsResult reports whether a file of the entry's scan was handed over, and is not yet in the ledger.
func (w *Watcher[T]) awaitsResult(e *entry) bool {
	for _, aliases := range w.aliasesOf {
		if slices.ContainsFunc(aliases, func(alias string) bool { return slices.Contains(e.aliases, alias) }) {
			return true
		}
	}
	return false
}

// knowsScan reports whether an entry's content, or another file of the same scan, is dealt with.
func (w *Watcher[T]) knowsScan(e *entry) (bool, error) {
	if w.awaitsResult(e) {
		return true, nil
	}
	for _, alias := range e.aliases {
		if seen, err := w.seen(alias); seen || err != nil {
			return seen, err
		}
	}
	return w.knows(e.key)
}

// recordAliases follows a delivered key into the ledger. Any sooner, a crash would lose the file's result.
func (w *Watcher[T]) recordAliases(key string) error {
	if aliases := w.aliasesOf[key]; aliases != nil {
		if err := w.options.Ledger.Record(aliases...); err != nil {
			return err
		}
	}
	delete(w.aliasesOf, key)
	return nil
}

func setAside(keys []string) (marked []string) {
	for _, key := range keys {
		marked = append(marked, aside+key)
	}
	return marked
}
