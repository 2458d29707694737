package lot

import (
	"fmt"
	"math"
	"strings"

	"spectrad/internal/record"
)

// A lot passes only if its whole interval is within the limits, and fails only if all of that is outside. That is
// guarded acceptance and guarded rejection, in the words of JCGM 106:2012 on uncertainty in conformity assessment.

// maxUnmeasured is the fraction of unmeasured goods beyond which a mean gets no
// verdict, since that would rest mainly on where they are assumed to lie.
const maxUnmeasured = 0.5

// judge gives a summary its verdict and the reason.
func judge(lot *record.Lot) {
	var reason *record.Problem
	lot.Verdict = ""
	switch {
	case lot.Declared != "":
		lot.Verdict, reason = judgePurity(*lot)
	case lot.Value == "" && (lot.AtLeast != nil || lot.AtMost != nil):
		lot.Verdict, reason = judgeMean(*lot)
	}
	lot.Reason, lot.Cause = reason.Parts()
	judgeValues(lot)
}

// purityAdvice says what would decide a lot.
func purityAdvice(lot record.Lot) string {
	switch {
	case lot.Outlook == nil || lot.Outlook.MoreKernels == 0:
		return "review some of its kernels, or have a sample examined"
	case lot.Open:
		return fmt.Sprintf("measure about %d more kernels", lot.Outlook.MoreKernels)
	}
	return fmt.Sprintf("reopen it and measure about %d more kernels, or review some", lot.Outlook.MoreKernels)
}

func judgePurity(lot record.Lot) (record.Verdict, *record.Problem) {
	if lot.Purity == nil && lot.LeftOut.StaleWhite > 0 {
		return record.Undecided, unknownFor("purity", lot.Unmeasured)
	}
	if lot.Purity == nil {
		return record.Undecided, record.Problemf(record.TooFewKernels, "no kernel has been added")
	}
	low := percent(lot.Purity.Low)
	high := percent(lot.Purity.High)
	limit := percent(lot.Limit)
	figures := record.Figures{"declared": lot.Declared, "low": lot.Purity.Low, "high": lot.Purity.High, "limit": lot.Limit}
	if lot.Purity.High < lot.Limit {
		return record.Fail, record.Problemf(record.PurityTooLow, "at most %s is %s, and the limit is %s", high, lot.Declared, limit).With(figures)
	}
	if c := contaminantWith(lot, record.Fail); c != nil {
		return record.Fail, record.Problemf(record.ContaminantTooHigh, "at least %s is %s, and its limit is %s",
			percent(c.Low), c.Label, percent(c.Limit)).With(contaminantFigures(c))
	}
	advice := purityAdvice(lot)
	if c := contaminantWith(lot, record.Undecided); c != nil && lot.Purity.Low >= lot.Limit {
		return record.Undecided, record.Problemf(record.ContaminantUncertain, "from %s to %s is %s, and its limit is %s: %s",
			percent(c.Low), percent(c.High), c.Label, percent(c.Limit), advice).With(contaminantFigures(c))
	}
	if lot.Purity.Low >= lot.Limit {
		return record.Pass, record.Problemf(record.PurityMet, "at least %s is %s, and the limit is %s", low, lot.Declared, limit).With(figures)
	}
	code := record.PurityUncertain
	// The unmeasured fraction is part of the interval's width. Where it is the greater part, more kernels help little.
	if u := lot.Unmeasured; u != nil && 2*u.Fraction > lot.Purity.High-lot.Purity.Low {
		advice = measureAgain(u)
		code = record.GoodsUnmeasured
		figures["unmeasured"] = u.Fraction
	}
	return record.Undecided, record.Problemf(code, "from %s to %s is %s, and the limit is %s: %s",
		low, high, lot.Declared, limit, advice).With(figures)
}

func judgeMean(lot record.Lot) (record.Verdict, *record.Problem) {
	mean := lot.Mean
	if mean == nil && lot.LeftOut.StaleWhite > 0 {
		return record.Undecided, unknownFor("mean", lot.Unmeasured)
	}
	if mean == nil {
		return record.Undecided, record.Problemf(record.TooFewKernels, "fewer than two %s have a value", lot.Counted())
	}
	least := math.Inf(-1)
	if lot.AtLeast != nil {
		least = *lot.AtLeast
	}
	most := math.Inf(1)
	if lot.AtMost != nil {
		most = *lot.AtMost
	}
	said := fmt.Sprintf("the mean is from %g to %g", mean.Low, mean.High)
	figures := record.Figures{"low": mean.Low, "high": mean.High}
	advice := "have a sample analysed"
	switch {
	case lot.Unmeasured != nil && lot.Unmeasured.Fraction > maxUnmeasured:
		return record.Undecided, record.Problemf(record.GoodsUnmeasured,
			"the mean is not known: %s, or %s", measureAgain(lot.Unmeasured), advice).
			With(record.Figures{"unmeasured": lot.Unmeasured.Fraction})
	case mean.High < least:
		figures["limit"] = least
		return record.Fail, record.Problemf(record.MeanTooLow, "%s, and must be at least %g", said, least).With(figures)
	case mean.Low > most:
		figures["limit"] = most
		return record.Fail, record.Problemf(record.MeanTooHigh, "%s, and must be at most %g", said, most).With(figures)
	case mean.Low >= least && mean.High <= most:
		return record.Pass, record.Problemf(record.MeanWithinLimits, "%s, which is within the limits", said).With(figures)
	case lot.Unmeasured != nil:
		advice = measureAgain(lot.Unmeasured) + ", or " + advice
	}
	return record.Undecided, record.Problemf(record.MeanUncertain,
		"%s, which may be on either side of a limit: %s", said, advice).With(figures)
}

// unknownFor is the reason for a lot whose unmeasured goods leave no estimate of a property.
func unknownFor(property string, unmeasured *record.Unmeasured) *record.Problem {
	return record.Problemf(record.GoodsUnmeasured, "the %s is not known: %s", property, measureAgain(unmeasured)).
		With(record.Figures{"unmeasured": unmeasured.Fraction})
}

func list(names []string) string { return strings.Join(names, ", ") }

func percent(fraction float64) string { return fmt.Sprintf("%.6g%%", 100*fraction) }
