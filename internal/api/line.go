package api

import (
	"context"
	"io"
	"net/http"
	"net/url"

	"spectrad/internal/record"
)

// Line is how an instrument's work is going.
type Line struct {
	// Latest is the last result since the station started, without a tray's kernels.
	Latest *record.Result `json:"latest,omitempty"`
	// AgeSeconds is how long ago that was.
	AgeSeconds int64 `json:"age_s"`
	// The rates are over the last minutes. Bad scans and unchanged scenes do not count.
	SamplesAMinute float64 `json:"samples_a_minute"`
	KernelsAMinute float64 `json:"kernels_a_minute"`
}

// Line asks for an instrument's latest result and its throughput.
func (c *Client) Line(ctx context.Context, instrument string) (line Line, err error) {
	err = c.call(ctx, http.MethodGet, "/api/line?instrument="+url.QueryEscape(instrument), nil, &line)
	return line, err
}

// Tray streams an imager's latest tray as a PNG.
func (c *Client) Tray(ctx context.Context, instrument string) (io.ReadCloser, error) {
	return c.open(ctx, http.MethodGet, "/api/tray?instrument="+url.QueryEscape(instrument), nil)
}

// Trends asks for an instrument's latest whites and readings of its control sample.
func (c *Client) Trends(ctx context.Context, instrument string) (trends Trends, err error) {
	err = c.call(ctx, http.MethodGet, "/api/trends?instrument="+url.QueryEscape(instrument), nil, &trends)
	return trends, err
}
