package folder

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"time"

	"spectrad/internal/panics"
)

// A file that cannot be used is tried again after the time that it has been
// unchanged over retryDivisor, which backs off exponentially up to longestRetry.
const (
	retryDivisor = 8
	longestRetry = 10 * time.Minute
)

// take returns the oldest file that is ready, or nil. A file that may yet turn
// out whole holds back the newer ones, since it may be their background.
func (w *Watcher[T]) take(ctx context.Context) (*Arrival[T], error) {
	for len(w.queue) > 0 && w.queue[0].state != pending {
		w.queue = w.queue[1:]
	}
	for _, e := range w.queue {
		if e.state == pending && time.Since(e.since) >= w.options.Timing.Settle && !time.Now().Before(e.due) {
			if arrival, err := w.try(ctx, e); arrival != nil || err != nil {
				return arrival, err
			}
		}
		if e.state == pending && !e.faulty && time.Since(e.appeared) < w.options.Timing.FaultTimeout {
			break
		}
	}
	return nil, nil
}

// load reads a file and notes its key. A fault is the file's, and an error is not.
func (w *Watcher[T]) load(ctx context.Context, e *entry) (data []byte, fault, err error) {
	if e.stamp.size > w.options.MaxSize {
		return nil, fmt.Errorf("it is larger than %d MiB", w.options.MaxSize>>20), nil
	}
	read, fault := w.disk.read(ctx, e.name, e.stamp.size)
	if fault != nil {
		if ctx.Err() != nil || errors.Is(fault, errNoAnswer) {
			return nil, nil, fmt.Errorf("reading %s: %w", e.name, fault)
		}
		return nil, fault, nil
	}
	// Over a share, a file that is still open may change while its stamp does not.
	if e.key != "" && e.key != read.key {
		e.since = time.Now()
	}
	if e.key != read.key {
		e.aliases = w.aliasKeys(e.name, read.data)
	}
	e.key = read.key
	return read.data, nil, nil
}

func (w *Watcher[T]) try(ctx context.Context, e *entry) (*Arrival[T], error) {
	data, fault, err := w.load(ctx, e)
	if err != nil {
		return nil, err
	}
	quiet := time.Since(e.since)
	if errors.Is(fault, errChanged) || errors.Is(fault, fs.ErrNotExist) || quiet < w.options.Timing.Settle {
		// The next listing will show what became of it.
		return nil, nil
	}
	arrival := &Arrival[T]{Name: e.name, Key: e.key, Modified: time.Unix(0, e.stamp.modified).UTC(), Earlier: e.earlier}
	if fault == nil {
		known, err := w.knowsScan(e)
		if err != nil {
			return nil, err
		}
		if known {
			e.state = handed
			return nil, nil
		}
		arrival.Value, fault = panics.CatchValue(func() (T, error) { return w.options.Decode(w.file(e, data, quiet)) })
		// The decoder may have read for itself, and must have seen what was hashed.
		now, err := w.disk.stamps(ctx, []string{e.name})
		if err != nil {
			return nil, err
		}
		if !now[e.name].same(e.stamp) {
			return nil, nil
		}
	}
	switch {
	case errors.Is(fault, ErrPassOver):
		if err := w.options.Ledger.Record(e.key); err != nil {
			return nil, err
		}
		e.state = handed
		return nil, nil
	case fault != nil:
		return w.report(e, arrival, fault, quiet)
	}
	e.state = handed
	w.delivered[e.key] = true
	if e.aliases != nil {
		w.aliasesOf[e.key] = e.aliases
	}
	return arrival, nil
}

func (w *Watcher[T]) file(e *entry, data []byte, quiet time.Duration) File {
	savedWith := func(name string) bool {
		other := w.entries[name]
		return other != nil && other.state != ignored && time.Duration(other.stamp.modified-e.stamp.modified).Abs() < time.Minute
	}
	return File{Name: e.name, Path: filepath.Join(w.options.Dir, e.name), Data: data, Quiet: quiet, SavedWith: savedWith}
}

// report returns a fault once the file has been unchanged for the fault timeout, and only once.
func (w *Watcher[T]) report(e *entry, arrival *Arrival[T], fault error, quiet time.Duration) (*Arrival[T], error) {
	e.faulty = !errors.Is(fault, ErrTooSoon)
	e.due = time.Now().Add(min(quiet/retryDivisor, longestRetry))
	if quiet < w.options.Timing.FaultTimeout {
		return nil, nil
	}
	arrival.Fault = fault
	arrival.Key = faultKey(e)
	e.faultKey = arrival.Key
	if known, err := w.knows(arrival.Key); known || err != nil {
		return nil, err
	}
	w.delivered[arrival.Key] = true
	return arrival, nil
}
