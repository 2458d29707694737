package evidence

import (
	"fmt"
	"maps"

	"spectrad/internal/record"
	"spectrad/internal/replay"
	"spectrad/internal/workflow"
	"spectrad/internal/workflow/lot"
)

func sampleOf(replayed *replay.Replayed) *workflow.Sample {
	return &workflow.Sample{Measured: replayed.Measured, Model: replayed.Model, Answer: replayed.Result.Answer, Tray: replayed.Tray}
}

// compareLot holds the lot's summary against what its frames give. Other counts are a doubt. Another
// interval from the same counts is only a note, since a later spectrad may have a mended rule.
func (v *Verified) compareLot(recount *lot.Recount) {
	if v.Lot.Deleted > 0 {
		v.Doubts = append(v.Doubts, fmt.Sprintf("the station no longer had %d of the lot's results, as the file states", v.Lot.Deleted))
	}
	if len(v.Doubts) > 0 {
		return
	}
	stated := v.Lot.Summary
	again := recount.Summary()
	switch {
	case countsOf(again, stated.Bulk) != countsOf(stated, stated.Bulk):
		v.Doubts = append(v.Doubts,
			fmt.Sprintf("the lot's summary has %s, but its frames give %s", countsOf(stated, stated.Bulk), countsOf(again, stated.Bulk)))
	case again.Verdict != stated.Verdict || !isSame(again.Purity, stated.Purity) || !haveSameMeans(again, stated):
		v.Withdrawn = append(v.Withdrawn, fmt.Sprintf(
			"the lot: the counts are the same, but from what the file holds this spectrad says %s: %s", again.Verdict, again.Reason))
	default:
		v.Recounted = true
	}
}

func countsOf(l record.Lot, bulk bool) string {
	return fmt.Sprintf("%d %s, of which %d foreign, %d ambiguous and %d unknown",
		l.Count, record.Lot{Bulk: bulk}.Counted(), l.Foreign, l.Ambiguous, l.Unknown)
}

func haveSameMeans(a, b record.Lot) bool {
	return isSame(a.Mean, b.Mean) && maps.EqualFunc(a.Values, b.Values, func(a, b record.LotValue) bool { return isSame(a.Mean, b.Mean) })
}

func isSame(a, b *record.Estimate) bool { return a == b || (a != nil && b != nil && *a == *b) }
