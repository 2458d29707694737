package lot

import (
	"math"
	"slices"
	"time"

	"spectrad/internal/record"
	"spectrad/internal/spectrum"
)

// growths are the sizes that are tried for an undecided lot, as multiples of its present one. A lot
// that needs more than the last would have to stay as it is for longer than its kernels so far can promise.
var growths = []int{2, 3, 5, 10, 20, 50, 100, 1000}

// report is the summary with all that only a reader needs.
func (t *tally) report(origin record.Origin, now time.Time) record.Lot {
	lot := t.summary(origin, now)
	if lot.Verdict != record.Undecided {
		return lot
	}
	lot.Outlook = t.outlook(lot)
	judge(&lot)
	return lot
}

func (t *tally) outlook(lot record.Lot) *record.Outlook {
	switch {
	case lot.Code == record.GoodsUnmeasured:
		return &record.Outlook{Why: record.GoodsUnmeasured}
	case lot.Code == record.TooFewKernels:
		return &record.Outlook{Why: record.TooFewKernels, MoreKernels: t.Needs}
	case slices.ContainsFunc(t.Parts, t.isUnlikeTrained):
		return &record.Outlook{Why: record.UnlikeTrained}
	}
	first, _ := slices.BinarySearchFunc(growths, record.Undecided, func(growth int, undecided record.Verdict) int {
		if t.grown(growth).summary(record.Origin{}, time.Time{}).Verdict == undecided {
			return -1
		}
		return 1
	})
	switch {
	case first < len(growths):
		more := spectrum.RoundHalfAway(float64((growths[first]-1)*lot.Count), 2)
		return &record.Outlook{Why: record.TooFewKernels, MoreKernels: int(math.Round(more))}
	case t.Warning != "":
		return &record.Outlook{Why: record.LimitUnresolvable}
	}
	return &record.Outlook{Why: record.NearLimit}
}

// grown is the tally as it would be with so many times its kernels, were the further ones like those so far.
func (t *tally) grown(times int) *tally {
	grown := *t
	grown.Review = review{}
	if !t.running {
		grown.Looks++
	}
	grown.mergeValues(t.values, times-1)
	grown.Parts = nil
	for _, p := range t.Parts {
		larger := *p
		larger.answers = p.clone()
		larger.merge(p.answers, times-1)
		// The chance in the kernels' mean would not grow with them.
		larger.Screened.Sum = nil
		grown.Parts = append(grown.Parts, &larger)
	}
	return &grown
}
