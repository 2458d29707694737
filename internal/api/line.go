package api

import (
	"context"
	"net/http"
	"net/url"
	"strconv"

	"spectrad/internal/record"
)

// Line is how an instrument's work is going.
type Line struct {
	// Latest is the last result since the station started, without a tray's kernels.
	Latest *record.Result `json:"latest,omitempty"`
	// Picture is a PNG of that very tray, if one was asked for.
	Picture []byte `json:"picture,omitempty"`
	// AgeSeconds is how long ago it was measured.
	AgeSeconds int64 `json:"age_s"`
	// The rates are over the last minutes. Bad scans and unchanged scenes do not count.
	SamplesAMinute float64 `json:"samples_a_minute"`
	KernelsAMinute float64 `json:"kernels_a_minute"`
}

// Line asks for an instrument's latest result and its throughput.
func (c *Client) Line(ctx context.Context, instrument string, picture bool) (line Line, err error) {
	query := url.Values{"instrument": {instrument}, "picture": {strconv.FormatBool(picture)}}
	err = c.call(ctx, http.MethodGet, "/api/line?"+query.Encode(), nil, &line)
	return line, err
}

// Trends asks for an instrument's latest whites and readings of its control sample.
func (c *Client) Trends(ctx context.Context, instrument string) (trends Trends, err error) {
	err = c.call(ctx, http.MethodGet, "/api/trends?instrument="+url.QueryEscape(instrument), nil, &trends)
	return trends, err
}
