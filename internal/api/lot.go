package api

import (
	"context"
	"net/http"
	"net/url"

	"spectrad/internal/record"
)

// The actions of a LotOrder.
const (
	OpenLot  = "open"
	CloseLot = "close"
)

// LotOrder opens a lot or closes it. Of the terms, closing takes only the name, which may be left out.
type LotOrder struct {
	Instrument string `json:"instrument,omitempty"`
	Action     string `json:"action"`
	record.LotTerms
}

// OrderLot returns the lot's summary.
func (c *Client) OrderLot(ctx context.Context, order LotOrder) (lot record.Lot, err error) {
	err = c.call(ctx, http.MethodPost, "/api/lot", order, &lot)
	return lot, err
}

// Lot returns the summary of a lot, or without a name that of the open one.
func (c *Client) Lot(ctx context.Context, instrument, name string) (lot record.Lot, err error) {
	err = c.call(ctx, http.MethodGet, "/api/lot?"+url.Values{"instrument": {instrument}, "lot": {name}}.Encode(), nil, &lot)
	return lot, err
}

// Lots returns an instrument's latest closed lots, newest first.
func (c *Client) Lots(ctx context.Context, instrument string) (lots []record.Lot, err error) {
	err = c.call(ctx, http.MethodGet, "/api/lots?"+url.Values{"instrument": {instrument}}.Encode(), nil, &lots)
	return lots, err
}
