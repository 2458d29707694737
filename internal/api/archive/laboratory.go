package archive

import (
	"context"
	"errors"
	"io/fs"
	"time"

	"spectrad/internal/api"
	"spectrad/internal/workflow/laboratory"
	"spectrad/store"
)

// Charts returns the control charts of the station's values against the laboratory's.
func (a Archive) Charts(ctx context.Context) ([]laboratory.Chart, error) {
	return askEither(a,
		func(client *api.Client) ([]laboratory.Chart, error) {
			return api.Routes.Charts.Call(ctx, client, api.None{})
		},
		laboratory.Charts,
	)
}

// Proposals lists the recent samples that are worth sending to the laboratory.
func (a Archive) Proposals(ctx context.Context, query laboratory.Query) ([]laboratory.Proposal, error) {
	return askEither(a,
		func(client *api.Client) ([]laboratory.Proposal, error) {
			return api.Routes.Proposals.Call(ctx, client, query)
		},
		func(s *store.Store) ([]laboratory.Proposal, error) {
			return laboratory.Propose(ctx, s, query, time.Now())
		},
	)
}

// askEither gets a list from the station or from its store. It is empty if there is no store yet.
func askEither[T any](a Archive, served func(*api.Client) ([]T, error), direct func(*store.Store) ([]T, error)) ([]T, error) {
	var list []T
	read := func(s *store.Store) (err error) {
		list, err = direct(s)
		return err
	}
	ask := func(client *api.Client) (err error) {
		list, err = served(client)
		return err
	}
	err := a.either(ask, func() error { return a.read(read) })
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return list, err
}
