package pipeline

import (
	"slices"

	"spectrad/internal/record"
	"spectrad/internal/spectrum"
)

// settle gives the verdict on a claim, from the answer and from the rules' verdict on the claim's classes.
func (m *Model) settle(claim Claim, a record.Answer, whole judgement) record.Verdict {
	switch {
	case claim.Classes == nil || whole.verdict == "":
		return a.Verdict
	case claim.Genus != "" && m.bearsOutGenus(claim, a, whole):
		return record.Match
	case whole.verdict == record.Mismatch && a.Status != record.OK && claim.open:
		return record.Undecided
	}
	return whole.verdict
}

// bearsOutGenus is true of a sample that is named as a species of the genus, or that is ambiguous only between such species.
func (m *Model) bearsOutGenus(claim Claim, a record.Answer, whole judgement) bool {
	if a.Status == record.OK {
		return slices.Contains(claim.Classes, whole.plausible[0])
	}
	return spectrum.SameName(a.Genus, claim.Genus) && a.Code != record.SpotsDisagree && !m.Rules.Unskilled
}

// protectedLike lists the protected classes that a sample, or any of its spots, looks like.
func (m *Model) protectedLike(whole judgement, spots []judgement) (like []record.Protected) {
	add := func(j judgement) {
		for _, class := range j.looksLike() {
			protected := record.Protected{Label: m.Classes[class].Label, Listing: m.Classes[class].Protected}
			if protected.Listing != "" && !slices.Contains(like, protected) {
				like = append(like, protected)
			}
		}
	}
	add(whole)
	for _, spot := range spots {
		add(spot)
	}
	return like
}

// looksLike are the classes that a spectrum could be taken for. That includes the first candidate of one that is refused
// a name, unless it is unlike the whole library: to miss a protected piece costs more than a second look at another.
func (j judgement) looksLike() []int {
	switch {
	case j.crossed.Screens():
		return nil
	case j.Status == record.Ambiguous:
		return j.plausible
	}
	return j.plausible[:min(len(j.plausible), 1)]
}
