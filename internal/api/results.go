package api

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"spectrad/internal/record"
)

// maxWords is the most bytes in a filter's words.
const maxWords = 256

// Results yields, in order, the JSON of the stored results that a filter picks.
func (c *Client) Results(ctx context.Context, f record.Filter) iter.Seq2[[]byte, error] {
	query := url.Values{
		"words": f.Words, "instrument": {f.Instrument}, "sample": {f.Sample},
		"from": {fmt.Sprint(f.From)}, "to": {fmt.Sprint(f.To)}, "last": {fmt.Sprint(f.Last)},
		"since": {f.Since.UTC().Format(time.RFC3339Nano)}, "until": {f.Until.UTC().Format(time.RFC3339Nano)},
	}
	for _, status := range f.Statuses {
		query.Add("status", string(status))
	}
	for _, verdict := range f.Verdicts {
		query.Add("verdict", string(verdict))
	}
	return c.lines(ctx, "/api/results?"+query.Encode())
}

// FilterIn reads a filter from a request's parameters, which are named as the command line's flags are.
func FilterIn(query url.Values) (f record.Filter, err error) {
	f = record.Filter{Words: query["words"], Instrument: query.Get("instrument"), Sample: query.Get("sample")}
	if len(strings.Join(f.Words, "")) > maxWords {
		return f, BadRequest("the words to search for may have at most %d bytes", maxWords)
	}
	for name, count := range map[string]*uint64{"from": &f.From, "to": &f.To, "last": &f.Last} {
		if *count, err = CountIn(query, name); err != nil {
			return f, err
		}
	}
	for name, at := range map[string]*time.Time{"since": &f.Since, "until": &f.Until} {
		if text := query.Get(name); text != "" && at.UnmarshalText([]byte(text)) != nil {
			return f, BadRequest("%s must be a time such as 2027-01-12T08:15:00Z", name)
		}
	}
	if f.Statuses, err = choicesIn(query, "status", record.OK, record.Ambiguous, record.Unknown, record.BadScan); err == nil {
		f.Verdicts, err = choicesIn(query, "verdict", record.Match, record.Mismatch, record.Undecided, record.Pass, record.Fail)
	}
	return f, err
}

// CountIn reads a parameter that is a whole number, or zero if it is left out.
func CountIn(query url.Values, name string) (uint64, error) {
	n, err := strconv.ParseUint(cmp.Or(query.Get(name), "0"), 10, 64)
	if err != nil {
		return 0, BadRequest("%s must be a whole number", name)
	}
	return n, nil
}

func choicesIn[Choice ~string](query url.Values, name string, known ...Choice) (chosen []Choice, err error) {
	for _, text := range query[name] {
		if !slices.Contains(known, Choice(text)) {
			return nil, BadRequest("%s must be one of %v", name, known)
		}
		chosen = append(chosen, Choice(text))
	}
	return chosen, nil
}
