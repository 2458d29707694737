// Package archive reads a data folder whether its station is running or not:
// through the control API if it is, since the store admits one process, and
// from the store itself if it is not.
package archive

import (
	"context"
	"errors"
	"io/fs"
	"iter"

	"spectrad/internal/api"
	"spectrad/internal/labels"
	"spectrad/internal/replay"
	"spectrad/store"
)

// Archive is a data folder.
type Archive struct{ Dir string }

// Results returns the means to go through the stored results.
func (a Archive) Results(ctx context.Context) replay.Stored {
	return func(after uint64) iter.Seq2[[]byte, error] {
		return either(ctx, a.Dir, api.NewClient(a.Dir).Results(ctx, after), func(s *store.Store) iter.Seq2[[]byte, error] { return s.JSON(after) })
	}
}

// Recording is the folder's session files.
func (a Archive) Recording(ctx context.Context) (replay.Recording, error) {
	return replay.Folder(a.Dir, a.Results(ctx))
}

// Labelled yields the samples that have laboratory values.
func (a Archive) Labelled(ctx context.Context) iter.Seq2[api.Labelled, error] {
	return either(ctx, a.Dir, api.NewClient(a.Dir).Labelled(ctx), labels.All)
}

// Label attaches all the values of a request, or none.
func (a Archive) Label(ctx context.Context, request []api.Labelling) error {
	err := api.NewClient(a.Dir).Label(ctx, request)
	if !errors.Is(err, api.ErrNotRunning) {
		return err
	}
	results, err := store.Open(a.Dir)
	if err != nil {
		return err
	}
	return errors.Join(labels.Attach(ctx, results, a.Dir, request), results.Close())
}

// either yields what the station serves or, if none runs, what the store holds.
// A folder without a store holds nothing.
func either[T any](ctx context.Context, dir string, served iter.Seq2[T, error], stored func(*store.Store) iter.Seq2[T, error]) iter.Seq2[T, error] {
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
