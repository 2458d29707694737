package station

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/url"
	"strconv"
	"time"

	"spectrad/internal/api"
	"spectrad/internal/record"
	"spectrad/store"
)

const (
	defaultFound = 50
	maxFound     = 200
)

// countIn reads a parameter that is a whole number, or zero if it is left out.
func countIn(query url.Values, name string) (uint64, error) {
	n, err := strconv.ParseUint(cmp.Or(query.Get(name), "0"), 10, 64)
	if err != nil {
		return 0, badRequest("%s must be a whole number", name)
	}
	return n, nil
}

func timeIn(query url.Values, name string) (at time.Time, err error) {
	if text := query.Get(name); text != "" && at.UnmarshalText([]byte(text)) != nil {
		return at, badRequest("%s must be a time such as 2027-01-12T08:15:00Z", name)
	}
	return at, nil
}

func queryIn(query url.Values) (store.Query, error) {
	before, beforeErr := countIn(query, "before")
	since, sinceErr := timeIn(query, "since")
	until, untilErr := timeIn(query, "until")
	if len(query.Get("text")) > maxText {
		return store.Query{}, badRequest("the text to search for may have at most %d bytes", maxText)
	}
	return store.Query{
		Text: query.Get("text"), Instrument: query.Get("instrument"), Since: since, Until: until, Before: before,
		Status: record.Status(query.Get("status")), Verdict: record.Verdict(query.Get("verdict")),
	}, cmp.Or(beforeErr, sinceErr, untilErr)
}

func (s *Station) search(ctx context.Context, parameters url.Values) (api.Found, error) {
	query, queryErr := queryIn(parameters)
	wanted, limitErr := countIn(parameters, "limit")
	if err := cmp.Or(queryErr, limitErr); err != nil {
		return api.Found{}, err
	}
	limit := int(min(cmp.Or(wanted, defaultFound), maxFound))
	entries, err := s.store.Search(ctx, query, limit)
	found := api.Found{Results: make([]json.RawMessage, len(entries))}
	for i, entry := range entries {
		var briefErr error
		found.Results[i], briefErr = withoutKernels(entry.JSON)
		err = errors.Join(err, briefErr)
	}
	if len(entries) == limit {
		found.Before = entries[limit-1].Seq
	}
	return found, err
}

// withoutKernels keeps a page of trays small. Their counts stay.
func withoutKernels(result []byte) ([]byte, error) {
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(result, &fields); err != nil || fields["kernels"] == nil {
		return result, err
	}
	delete(fields, "kernels")
	return json.Marshal(fields)
}
