package main

import (
	"context"
	"fmt"
	"net/url"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"spectrad/internal/api"
)

type searchCommand struct {
	Words       []string `arg:"" optional:"" help:"Parts of a sample's name, label, declaration, consignment or lot. All must be found."`
	configFlag  `embed:""`
	Instrument  string `placeholder:"NAME" help:"Only this instrument's."`
	Status      string `enum:",ok,ambiguous,unknown,bad_scan" default:"" help:"ok, ambiguous, unknown or bad_scan."`
	Verdict     string `enum:",match,mismatch,undecided" default:"" help:"match, mismatch or undecided."`
	periodFlags `embed:""`
	Output      string `placeholder:"FILE" help:"Write all that is found to a .csv or .xlsx file instead."`
	Limit       int    `placeholder:"N" default:"50" help:"The most results to print (${default})."`
	jsonFlag    `embed:""`
}

func (c *searchCommand) Run(ctx context.Context, std streams) error {
	since, until, err := c.period()
	if err != nil {
		return usageError{err}
	}
	client, err := c.client()
	if err != nil {
		return err
	}
	query := url.Values{
		"text": {strings.Join(c.Words, " ")}, "instrument": {c.Instrument}, "status": {c.Status}, "verdict": {c.Verdict},
		"since": {since.Format(time.RFC3339)}, "until": {until.Format(time.RFC3339)},
	}
	if c.Output == "" {
		return c.print(ctx, client, query, std)
	}
	query.Set("what", "results")
	query.Set("format", strings.ToLower(strings.TrimPrefix(filepath.Ext(c.Output), ".")))
	table, err := client.Export(ctx, query)
	if err != nil {
		return fromStation(err)
	}
	return saveStream(c.Output, table)
}

func (c *searchCommand) print(ctx context.Context, client *api.Client, query url.Values, std streams) error {
	left := c.Limit
	for left > 0 && query.Get("before") != "0" {
		query.Set("limit", strconv.Itoa(left))
		found, err := client.Search(ctx, query)
		for i := 0; i < len(found.Results) && err == nil; i++ {
			if c.JSON {
				err = printJSON(std.out, found.Results[i])
			} else {
				err = printResult(std.out, found.Results[i])
			}
		}
		if err != nil {
			return fromStation(err)
		}
		left -= len(found.Results)
		query.Set("before", strconv.FormatUint(found.Before, 10))
	}
	if left == c.Limit && !c.JSON {
		fmt.Fprintln(std.log, "Nothing was found.")
	}
	return nil
}
