package api

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
)

// Found is a page of a search, newest first.
type Found struct {
	// Results are as they were stored, but without a tray's kernels.
	Results []json.RawMessage `json:"results"`
	// Before asks for the next page. It is zero if there are no more.
	Before uint64 `json:"before,omitempty"`
}

// Search takes the parameters text, instrument, status, verdict, since, until, before and limit.
func (c *Client) Search(ctx context.Context, query url.Values) (found Found, err error) {
	err = c.call(ctx, http.MethodGet, "/api/search?"+query.Encode(), nil, &found)
	return found, err
}
