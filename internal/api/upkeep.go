package api

import (
	"context"
	"io"
	"net/http"
)

// Resend asks for every result from a seq on to be published again.
type Resend struct {
	From uint64 `json:"from"`
}

// Resend returns once the station has set its cursor back.
func (c *Client) Resend(ctx context.Context, from uint64) error {
	return c.call(ctx, http.MethodPost, "/api/resend", Resend{from}, new(struct{}))
}

// Backup streams a consistent copy of the store.
func (c *Client) Backup(ctx context.Context) (io.ReadCloser, error) {
	return c.open(ctx, http.MethodGet, "/api/backup", nil)
}
