package consignment

import "spectrad/internal/record"

// advise says why an answer has no verdict.
func advise(a record.Answer) Advice {
	switch {
	case a.Verdict == record.Match, a.Verdict == record.Mismatch:
		return ""
	case a.Status == record.BadScan:
		return BadScan
	case len(a.Candidates) == 0:
		return NoModel
	case len(a.Nearest) > 0:
		return NameNotKnown
	case a.Code == record.SpotsDisagree, a.Code == "" && spotsDisagreed(a):
		return SpotsDisagree
	case a.DeclaredGenus != "" && a.Status == record.OK:
		return OtherGenus
	case a.Status == record.Unknown:
		return Unfamiliar
	}
	return TooAlike
}
