package main

import (
	"context"
	"fmt"
	"net/url"
	"strconv"
	"strings"
)

type searchCommand struct {
	Words      []string `arg:"" optional:"" help:"Parts of a sample's name, label, declaration, consignment or lot. All must be found."`
	configFlag `embed:""`
	Instrument string `placeholder:"NAME" help:"Only this instrument's."`
	Status     string `enum:",ok,ambiguous,unknown,bad_scan" default:"" help:"ok, ambiguous, unknown or bad_scan."`
	Verdict    string `enum:",match,mismatch,undecided" default:"" help:"match, mismatch or undecided."`
	Since      string `placeholder:"TIME" help:"From this time on."`
	Until      string `placeholder:"TIME" help:"Before this time."`
	Limit      int    `placeholder:"N" default:"50" help:"The most results to print (${default})."`
	jsonFlag   `embed:""`
}

func (c *searchCommand) Run(ctx context.Context, std streams) error {
	client, err := c.client()
	if err != nil {
		return err
	}
	query := url.Values{
		"text": {strings.Join(c.Words, " ")}, "instrument": {c.Instrument}, "status": {c.Status}, "verdict": {c.Verdict},
		"since": {c.Since}, "until": {c.Until},
	}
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
