// Package archive reads a data folder whether its station is running or not:
// through the control API if it is, since the store admits one process, and
// from the store itself if it is not.
package archive

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"

	"spectrad/internal/api"
	"spectrad/internal/labels"
	"spectrad/internal/record"
	"spectrad/internal/replay"
	"spectrad/store"
)

// Archive is a data folder.
type Archive struct{ Dir string }

// Results yields, in order, the JSON of the stored results that a filter picks.
func (a Archive) Results(ctx context.Context, filter record.Filter) iter.Seq2[[]byte, error] {
	stored := func(s *store.Store) iter.Seq2[[]byte, error] { return s.Search(ctx, filter) }
	return either(ctx, a.Dir, api.NewClient(a.Dir).Results(ctx, filter), stored)
}

// Recording is the folder's session files.
func (a Archive) Recording(ctx context.Context) (replay.Recording, error) {
	return replay.Folder(a.Dir, func(after uint64) iter.Seq2[[]byte, error] { return a.Results(ctx, record.Filter{From: after + 1}) })
}

// Labelled yields the samples that have laboratory values.
func (a Archive) Labelled(ctx context.Context) iter.Seq2[api.Labelled, error] {
	return either(ctx, a.Dir, api.NewClient(a.Dir).Labelled(ctx), labels.All)
}

// Label attaches all the values of a request, or none.
func (a Archive) Label(ctx context.Context, request []api.Labelling) error {
	return a.change(api.NewClient(a.Dir).Label(ctx, request), func(s *store.Store) error { return labels.Attach(ctx, s, a.Dir, request) })
}

// Resend has a destination get every result from a seq on again.
func (a Archive) Resend(ctx context.Context, to store.Destination, from uint64) error {
	return a.change(api.NewClient(a.Dir).Resend(ctx, from), func(s *store.Store) error {
		outbox := s.Outbox(to)
		cursor, err := outbox.Cursor()
		if err == nil {
			cursor, err = outbox.Rewound(cursor, from)
		}
		if err != nil {
			return err
		}
		return outbox.SetCursor(cursor)
	})
}

// change makes a change in the store itself, if asking the station found none running.
func (a Archive) change(asked error, change func(*store.Store) error) error {
	if !errors.Is(asked, api.ErrNotRunning) {
		return asked
	}
	if _, err := os.Stat(filepath.Join(a.Dir, store.FileName)); err != nil {
		return fmt.Errorf("the station has no store yet: %w", err)
	}
	if store.Unclean(a.Dir) {
		return errors.New("the station is starting, or did not stop cleanly: do this once it runs")
	}
	results, err := store.Open(a.Dir)
	if errors.Is(err, store.ErrBackup) {
		return fmt.Errorf("%w, and cannot be changed until a station has run on it", err)
	}
	if err != nil {
		return err
	}
	return errors.Join(change(results), results.Close())
}

// either yields what the station serves or, if none runs, what the store holds.
// A folder without a store holds nothing.
func either[T any](ctx context.Context, dir string, served iter.Seq2[T, error],
	stored func(*store.Store) iter.Seq2[T, error],
) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		running := true
		for value, err := range served {
			if running = !errors.Is(err, api.ErrNotRunning); !running || !yield(value, err) {
				break
			}
		}
		if running {
			return
		}
		results, err := store.OpenReadOnly(dir)
		switch {
		case errors.Is(err, store.ErrBusy):
			// The station was just starting.
			served(yield)
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			yield(*new(T), err)
		default:
			defer results.Close()
			for value, err := range stored(results) {
				if !yield(value, errors.Join(err, ctx.Err())) {
					return
				}
			}
		}
	}
}
