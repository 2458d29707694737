// Package export writes stored results and their spectra as tables.
package export

import (
	"encoding/json"
	"iter"
	"slices"
	"strings"
	"time"

	"spectrad/internal/record"
	"spectrad/internal/replay"
	"spectrad/internal/spectrum"
)

// Filter picks results. A zero field picks all.
type Filter struct {
	// From and To are seqs, both included.
	From, To uint64
	// Since is included, and Until is not.
	Since, Until       time.Time
	Instrument, Sample string
	Statuses           []record.Status
}

// Picks reports whether a result passes. A sample's name is compared without regard to case or spacing.
func (f Filter) Picks(r record.Result) bool {
	return r.Seq >= f.From && (f.To == 0 || r.Seq <= f.To) &&
		!r.Time.Before(f.Since) && (f.Until.IsZero() || r.Time.Before(f.Until)) &&
		(f.Instrument == "" || strings.EqualFold(f.Instrument, r.Instrument)) &&
		(f.Sample == "" || spectrum.Fold(f.Sample) == spectrum.Fold(r.Sample)) &&
		(len(f.Statuses) == 0 || slices.Contains(f.Statuses, r.Status))
}

// Results yields the stored measurements that pass. It ends at an error.
func (f Filter) Results(stored replay.Stored) iter.Seq2[record.Result, error] {
	return func(yield func(record.Result, error) bool) {
		for text, err := range stored(max(f.From, 1) - 1) {
			var result record.Result
			if err == nil {
				err = json.Unmarshal(text, &result)
			}
			if err != nil {
				yield(result, err)
				return
			}
			if (f.To > 0 && result.Seq > f.To) || (result.Kind == "" && f.Picks(result) && !yield(result, nil)) {
				return
			}
		}
	}
}

// Select lists the stored measurements that pass.
func (f Filter) Select(stored replay.Stored) (selection replay.Selection, err error) {
	for result, err := range f.Results(stored) {
		if err != nil {
			return selection, err
		}
		selection.Store, selection.Seqs = result.Store, append(selection.Seqs, result.Seq)
	}
	if len(selection.Seqs) == 0 {
		return selection, ErrNothing
	}
	return selection, nil
}
