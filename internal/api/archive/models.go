package archive

import (
	"context"

	"spectrad/internal/api"
	"spectrad/internal/modelstore"
	"spectrad/store"
)

// ModelHistory lists the changes of model, oldest first.
func (a Archive) ModelHistory(ctx context.Context) ([]modelstore.Changed, error) {
	return askEither(a,
		func(client *api.Client) ([]modelstore.Changed, error) {
			return api.Routes.ModelHistory.Call(ctx, client, api.None{})
		},
		func(s *store.Store) ([]modelstore.Changed, error) { return modelstore.Store{Results: s}.History() },
	)
}
