package folder

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"spectrad/drivers/link"
)

type state int

const (
	// pending is a file that is not delivered yet, or that could not be used.
	pending state = iota
	// old was there at the first start, and its content is not in the ledger yet.
	old
	// handed is dealt with, but its stamp is not in the ledger yet.
	handed
	// done needs nothing more until it changes.
	done
	// ignored has a name that is not wanted, or is no file.
	ignored
)

// entry is a name in the folder.
type entry struct {
	name    string
	stamp   stamp
	state   state
	earlier bool
	// key is that of the content when it was last read.
	key string
	// aliases are the keys of the scan in that content.
	aliases []string
	// faultKey is that of its latest report, and unreadable is set if its content could not be had for the ledger.
	faultKey   string
	unreadable bool
	// appeared is when it became pending, and since when its stamp or content last changed.
	appeared, since time.Time
	// due is when to read it again, and faulty is set if that is because it could not be used.
	due    time.Time
	faulty bool
}

// The pause after a listing is a multiple of the time that it took. So a fifth of
// the time goes on looking for new names, and about a twentieth on changes under old ones.
const (
	pauseAfterNames = 4
	pauseAfterAll   = 20
)

// list brings the entries up to date. Unless all is set, it takes on trust
// those that are at rest, so that a new file in a large folder is found soon.
func (w *Watcher[T]) list(ctx context.Context, all bool) error {
	all = all || w.marking
	first := !w.started
	began := time.Now()
	names, stamps, err := w.look(ctx, all)
	if err != nil {
		return w.unreadable(ctx, err)
	}
	// This comes second, since listing a folder is what makes an automounter mount it.
	if err := w.checkMount(ctx); err != nil {
		return err
	}
	if err := w.start(stamps); err != nil {
		return err
	}
	if err := w.update(names, stamps); err != nil {
		return err
	}
	took := time.Since(began)
	if tap := link.TapOf(ctx); tap != nil && first {
		w.show(ctx, tap)
	}
	if all {
		w.nextListing = time.Now().Add(w.options.Timing.Poll)
		w.nextAll = time.Now().Add(pauseAfterAll * took)
	} else {
		w.nextListing = time.Now().Add(max(w.options.Timing.Poll, pauseAfterNames*took))
	}
	return nil
}

func (w *Watcher[T]) unreadable(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return err
	}
	return fmt.Errorf("the folder %s cannot be read: %w; is the share mounted, and may this user read it?", w.options.Dir, err)
}

// look returns the names that are taken on trust, and the stamps of all others.
func (w *Watcher[T]) look(ctx context.Context, all bool) (trusted []string, stamps map[string]stamp, err error) {
	names, err := w.disk.names(ctx)
	if err != nil {
		return nil, nil, err
	}
	var unsure []string
	for _, name := range names {
		if e := w.entries[name]; !all && e != nil && e.state != pending && e.state != handed {
			trusted = append(trusted, name)
		} else {
			unsure = append(unsure, name)
		}
	}
	stamps, err = w.disk.stamps(ctx, unsure)
	return trusted, stamps, err
}

func (w *Watcher[T]) update(trusted []string, stamps map[string]stamp) error {
	now := time.Now()
	present := make(map[string]*entry, len(trusted)+len(stamps))
	for _, name := range trusted {
		present[name] = w.entries[name]
	}
	// A file that was there at the Mark stays an earlier one under its next name.
	unfinished := map[uint64]bool{}
	for _, e := range w.entries {
		if e.earlier && (e.state == pending || e.state == ignored) {
			unfinished[e.stamp.inode] = true
		}
	}
	for name, s := range stamps {
		e := w.entries[name]
		if e == nil || !e.stamp.same(s) {
			next := &entry{name: name, stamp: s, appeared: now, since: now, earlier: unfinished[s.inode]}
			if e != nil && e.state == pending {
				next.appeared = e.appeared
				next.earlier = e.earlier || next.earlier
			}
			var err error
			if next.state, err = w.recall(name, s); err != nil {
				return err
			}
			e = next
		}
		present[name] = e
	}
	w.entries = present
	w.queue = w.queue[:0]
	w.unrecorded = w.unrecorded[:0]
	for _, e := range present {
		e.earlier = e.earlier || w.marking
		switch e.state {
		case pending:
			w.queue = append(w.queue, e)
		case old, handed:
			w.unrecorded = append(w.unrecorded, e)
		}
	}
	w.marking = false
	slices.SortFunc(w.queue, func(a, b *entry) int {
		return cmp.Or(cmp.Compare(a.stamp.modified, b.stamp.modified), cmp.Compare(a.name, b.name))
	})
	return nil
}
