package pipeline

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"spectrad/internal/record"
)

// An answer that just misses a name asks for a further spot, and is then given again on all the spots: multiple sampling,
// as in acceptance inspection (Dodge and Romig 1941). Each look is one more chance of a wrong name, so later ones are stricter.
const (
	// MostSpots is how many spots the limits and a model's figures allow for.
	MostSpots = 3
	// askWithin is how many of Rules.SpotScatter a nonconformity may lie beyond its limit. Further out, the mean seldom gets back in.
	askWithin = 1
	// guardBand is how many standard errors the spots' mean must lie within the limit (guarded acceptance, JCGM 106:2012).
	// Pocock's (1977) boundary for three looks at 5% moves each by 0.33. Here the first stays, so the other two share its part.
	guardBand = 0.5
)

// poolEvidence gives the mean of the spots' scores, and the geometric mean of their distances. The mean spectrum would not do:
// it is smoother than any that set the limits, and so nearer to a class, whether it is of that class or not.
func poolEvidence(spots []Evidence) Evidence {
	classes := len(spots[0].Scores)
	pooled := Evidence{Scores: make([]float64, classes), Distances: make([]float64, classes), distanceWeight: spots[0].distanceWeight}
	weight := 1 / float64(len(spots))
	for _, e := range spots {
		floats.AddScaled(pooled.Scores, weight, e.Scores)
		for class, distance := range e.Distances {
			pooled.Distances[class] += weight * math.Log(max(distance, leastDivisor))
		}
		pooled.Level += weight * e.Level
		pooled.Novelty += weight * e.Novelty
		pooled.Conditions = joinConditions(pooled.Conditions, e.Conditions)
	}
	for class, logarithm := range pooled.Distances {
		pooled.Distances[class] = math.Exp(logarithm)
	}
	return pooled
}

// forSpots gives the rules for the pooled evidence of so many spots.
// The doubt that a name may leave is divided among the looks (Bonferroni).
func (r *Rules) forSpots(spots int) *Rules {
	if spots == 1 {
		return r
	}
	stricter := *r
	stricter.Nonconformity *= math.Exp(-guardBand * r.SpotScatter / math.Sqrt(float64(spots)))
	stricter.Confidence = 1 - (1-r.Confidence)/float64(spots)
	return &stricter
}

// nearlyNamed reports whether a decision is one that another spot may well turn into a name.
func (r *Rules) nearlyNamed(e Evidence, d Decision) bool {
	if r.SpotScatter == 0 || e.Distances == nil || r.Unskilled || d.Status == record.OK || d.Crossed.Screens() {
		return false
	}
	neverNamed := slices.ContainsFunc(r.Alike, func(a Alike) bool { return a.InverseTemperature == 0 && slices.Contains(a.Classes, d.First) })
	if neverNamed || e.Distances[d.First] > r.RejectDistance {
		return false
	}
	return e.Nonconformity(d.First) <= r.Nonconformity*math.Exp(askWithin*r.SpotScatter)
}

// SpotsOutcome is how a sample ends that gets each spot which is asked for.
type SpotsOutcome struct {
	Spots int
	// Named is set if it ends as ok, with the class First.
	Named   bool
	First   int
	Verdict record.Verdict
}

// FollowSpots takes a sample's spots in turn for as long as a station would ask for them.
func (r *Rules) FollowSpots(spots []Evidence, declared ...int) (outcome SpotsOutcome) {
	var sureOf []int
	for i, spot := range spots {
		alone := r.Classify(spot)
		if alone.Crossed.Screens() {
			return SpotsOutcome{Spots: i + 1, Verdict: record.Undecided}
		}
		if alone.Status == record.OK || alone.Crossed == NonconformityLimit {
			sureOf = append(sureOf, alone.First)
		}
		e := poolEvidence(spots[:i+1])
		d := r.forSpots(i + 1).Classify(e)
		disagree := slices.ContainsFunc(sureOf, func(class int) bool { return class != d.First })
		if d.Status == record.OK && disagree {
			return SpotsOutcome{Spots: i + 1, Verdict: record.Undecided}
		}
		outcome = SpotsOutcome{Spots: i + 1, Named: d.Status == record.OK, First: d.First, Verdict: r.Verdict(e, d, declared...)}
		if outcome.Verdict != record.Undecided || !r.nearlyNamed(e, d) {
			break
		}
	}
	return outcome
}

// orPooled gives the evidence and the rules that a sample is judged by. They are those of
// its mean spectrum, unless its last spot was asked for and this is a model that asks.
func (m *Model) orPooled(ofMean Evidence, sample record.Measurement) (Evidence, *Rules) {
	if !sample.Pooled || m.Rules.SpotScatter == 0 || len(m.Classes) < 2 {
		return ofMean, &m.Rules
	}
	var spots []Evidence
	for _, spot := range sample.Spots {
		alone := sample
		alone.Y = spot.Y
		row, err := m.Row(alone)
		if err != nil {
			continue
		}
		e, failed := m.engine.Weigh(row, make([]float64, m.engine.Work()))
		if failed == "" {
			spots = append(spots, e)
		}
	}
	if spots == nil {
		return ofMean, &m.Rules
	}
	return poolEvidence(spots), m.Rules.forSpots(len(spots))
}

// asksForSpot reports whether an answer is still open, and a further spot may settle it.
func asksForSpot(a record.Answer, whole judgement, spots []judgement) bool {
	isSettled := a.Verdict == record.Match || a.Verdict == record.Mismatch || a.Code == record.SpotsDisagree
	if isSettled || slices.ContainsFunc(a.Conditions, isUncorrected) {
		return false
	}
	return whole.nearlyNamed && !slices.ContainsFunc(spots, func(j judgement) bool { return j.crossed.Screens() })
}

// askForSpot puts the request into the reason, unless a value would keep the answer from being ok all the same.
func askForSpot(answer *record.Answer) {
	for _, v := range answer.Values {
		if v.Status != record.OK {
			answer.Next = ""
		}
	}
	if answer.Next == record.AnotherSpot {
		answer.Reason += "; a further spot of this sample may well settle it (`spectrad scan --further`)"
	}
}

// SpotFigures are those of the whole procedure, in which a station asks for further spots.
type SpotFigures struct {
	// Specimens counts the held-out ones that had Most rows or more. Each of their rows is the first spot in turn.
	Specimens int `json:"specimens"`
	Most      int `json:"most"`
	// Single is how the same specimens fare on their first spot alone.
	Single SpotRates `json:"single"`
	Pooled SpotRates `json:"pooled"`
}

// SpotRates are fractions from 0 to 1, and mean numbers of spots.
type SpotRates struct {
	NamedRight    float64 `json:"named_right"`
	NamedWrong    float64 `json:"named_wrong"`
	FalseMismatch float64 `json:"false_mismatch"`
	Spots         float64 `json:"spots"`
	// These are of classes that were left out of training, if any could be.
	OutOfClassNamed *float64 `json:"strangers_named,omitempty"`
	OutOfClassSpots float64  `json:"strangers_spots,omitempty"`
}
