package main

import (
	"fmt"
	"strings"
	"time"

	"spectrad/internal/record"
)

// filterFlags pick stored results, in the same way for every command that has them.
type filterFlags struct {
	Words      []string         `arg:"" optional:"" help:"Parts of a sample's name, label, declaration, consignment, lot, product or attached fields. All must be found."`
	Sample     string           `placeholder:"ID" help:"Only the sample of this whole name."`
	Instrument string           `placeholder:"NAME" help:"Only this instrument's."`
	Product    string           `placeholder:"NAME" help:"Only this product's."`
	Attached   []string         `placeholder:"NAME=VALUE" sep:"none" help:"Only those with this attached field, as in farmer=Li."`
	Status     []record.Status  `enum:"ok,ambiguous,unknown,bad_scan" placeholder:"STATUS" help:"Only these: ok, ambiguous, unknown, bad_scan."`
	Verdict    []record.Verdict `enum:"match,mismatch,undecided,pass,fail" placeholder:"VERDICT" help:"Only these: match, mismatch, undecided; pass and fail for lots and limits."`
	From       uint64           `placeholder:"SEQ" help:"The first result."`
	To         uint64           `placeholder:"SEQ" help:"The last result."`
	Since      string           `placeholder:"TIME" help:"From this time on, as in 2027-01-12 or '2027-01-12 08:15'. Local unless it has a zone."`
	Until      string           `placeholder:"TIME" help:"Before this time, or up to the end of this day."`
	Last       uint64           `placeholder:"N" help:"Only the latest N of those that are found."`
}

func (f filterFlags) filter() (record.Filter, error) {
	since, _, err := parseTime("--since", f.Since)
	if err != nil {
		return record.Filter{}, usageError{err}
	}
	until, wholeDay, err := parseTime("--until", f.Until)
	if err != nil {
		return record.Filter{}, usageError{err}
	}
	for _, field := range f.Attached {
		if strings.Index(field, "=") < 1 {
			return record.Filter{}, usageError{fmt.Errorf("--attached %q must be a name and its value, as in farmer=Li", field)}
		}
	}
	if wholeDay {
		until = until.AddDate(0, 0, 1)
	}
	return record.Filter{
		Words:      f.Words,
		Sample:     f.Sample,
		Instrument: f.Instrument,
		Product:    f.Product,
		Attached:   f.Attached,
		Statuses:   f.Status,
		Verdicts:   f.Verdict,
		From:       f.From,
		To:         f.To,
		Since:      since,
		Until:      until,
		Last:       f.Last,
	}, nil
}

func parseTime(flag, text string) (at time.Time, wholeDay bool, err error) {
	if text == "" {
		return at, false, nil
	}
	iso := strings.Replace(strings.TrimSpace(text), " ", "T", 1)
	for _, layout := range []string{time.DateOnly, "2006-01-02T15:04", "2006-01-02T15:04:05", time.RFC3339} {
		if at, err := time.ParseInLocation(layout, iso, time.Local); err == nil {
			return at, layout == time.DateOnly, nil
		}
	}
	return at, false, fmt.Errorf("%s %q is not a time: write 2027-01-12, '2027-01-12 08:15' or 2027-01-12T08:15:00Z", flag, text)
}
