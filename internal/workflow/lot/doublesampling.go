package lot

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"spectrad/internal/record"
)

// The model sees every kernel and may err. An analyst sees a few and is taken not to. That is double sampling: Tenenbein
// (1970), "A double sampling scheme for estimating from binomial data with misclassifications", Journal of the American
// Statistical Association 65(331). The model's word divides the lot in two strata, and each has a random sample of its own.

// The strata. Without a screen, a kernel is flagged unless it has the declared name.
const (
	flagged = iota
	accepted
	strata
)

// stratum is a part of a lot, with the count of some sort of kernel in a random sample of it.
type stratum struct {
	size, drawn float64
	// found were named as that sort. open have no name, and count as whatever is adverse.
	found, open float64
}

// stratified is a sample of both strata.
type stratified struct {
	strata [strata]stratum
	// designEffect is the lot's, for kernels that come in pockets.
	designEffect float64
	alpha        float64
}

func (s stratified) size() float64 { return s.strata[flagged].size + s.strata[accepted].size }

// bound is that of the fraction of the goods that lies in some strata and is of the sort. It is a weighted sum of counts,
// whose interval allows for chance in both the lot and the sample, and holds where few or none are found: Fay and Feuer
// (1997), "Confidence intervals for directly standardized rates", Statistics in Medicine 16(7).
func (s stratified) bound(to side, within ...int) oneSided {
	var mean, variance float64
	heaviest := s.designEffect / s.size()
	for _, in := range within {
		h := s.strata[in]
		if h.size == 0 {
			continue
		}
		if h.drawn == 0 {
			h = stratum{size: h.size, drawn: h.size, open: h.size}
		}
		count := h.found
		if to == upper {
			count += h.open
		}
		weight := h.size / s.size() / h.drawn
		// Drawing a fraction of a stratum takes that fraction of each pocket.
		inflated := weight * (1 + (s.designEffect-1)*h.drawn/h.size)
		mean += weight * count
		variance += weight * inflated * count
		heaviest = max(heaviest, inflated)
	}
	if to == lower {
		return oneSided{mean: mean, margin: mean - gammaQuantile(mean, variance, s.alpha)}
	}
	high := gammaQuantile(mean+heaviest, variance+heaviest*heaviest, 1-s.alpha)
	return oneSided{mean: mean, margin: high - mean}
}

// gammaQuantile is that of the gamma distribution which has a mean and a variance.
func gammaQuantile(mean, variance, p float64) float64 {
	if mean == 0 {
		return 0
	}
	return distuv.Gamma{Alpha: mean * mean / variance, Beta: mean / variance}.Quantile(p)
}

// fraction estimates how much of the goods is of the sort. If it is known how often the screen flags each variety of that
// sort, the flagged stratum stands for the accepted one, which then needs no review.
func (s stratified) fraction(varieties []rates) record.Estimate {
	least := s.bound(lower, flagged, accepted)
	e := record.Estimate{Value: least.mean, Low: least.mean - least.margin}
	if varieties == nil {
		most := s.bound(upper, flagged, accepted)
		e.High = most.mean + most.margin
	}
	for _, variety := range varieties {
		e.High = max(e.High, ratioBound(s.bound(upper, flagged), variety.bound(lower, s.alpha), upper))
	}
	e.High = min(max(e.High, e.Value), 1)
	return e
}

// sort is a kind of kernel that has a limit: any foreign one, or a contaminant.
type sort struct {
	// label is empty for any foreign kernel.
	label string
	limit float64
}

// sorts begins with the foreign kernels.
func (t *tally) sorts() []sort {
	sorts := []sort{{limit: 1 - t.Limit}}
	for _, c := range t.Contaminants {
		sorts = append(sorts, sort{label: c.Label, limit: c.Limit})
	}
	return sorts
}

// screenedPart returns the part whose screen's rates hold for all the lot's kernels, or nil.
func (t *tally) screenedPart() *part {
	var only *part
	for _, p := range t.Parts {
		if p.Declared == "" || p.Kernels == 0 {
			continue
		}
		if only != nil || !p.isScreened() || t.isUnlikeTrained(p) {
			return nil
		}
		only = p
	}
	return only
}

// ratesOf lists what the screen does with each trained variety of a sort. It is nil for a nil part.
func (p *part) ratesOf(of sort) (varieties []rates) {
	if p == nil {
		return nil
	}
	for class, r := range p.Screen.Rates {
		if class != p.Screen.Class && (of.label == "" || class == p.classOf(of.label)) {
			varieties = append(varieties, r)
		}
	}
	return varieties
}

func (t *tally) designEffect() float64 {
	effect := 1.0
	for _, p := range t.Parts {
		effect = max(effect, p.Other.binomialDesignEffect(), p.Screened.Flags.binomialDesignEffect())
	}
	return effect
}

// overGoods turns a fraction of some kernels into one of all the lot's goods, of which the rest may be anything.
func (t *tally) overGoods(e record.Estimate, kernels float64) record.Estimate {
	all := t.goods()
	return record.Estimate{
		Value: math.Round(fractionSteps*e.Value) / fractionSteps,
		Low:   roundOutward(e.Low*kernels/all, lower),
		High:  roundOutward((e.High*kernels+all-kernels)/all, upper),
	}
}

func complement(e record.Estimate) record.Estimate {
	return record.Estimate{Value: 1 - e.Value, Low: 1 - e.High, High: 1 - e.Low}
}

// applySamples sets a summary's purity and contamination from a sample for each of the sorts. aid is the screened part, or nil.
func (t *tally) applySamples(lot *record.Lot, aid *part, sampleOf func(sort) stratified) {
	lot.Contamination = slices.Clone(lot.Contamination)
	for i, of := range t.sorts() {
		s := sampleOf(of)
		e := s.fraction(aid.ratesOf(of))
		if of.label == "" {
			lot.Purity = new(t.overGoods(complement(e), s.size()))
			continue
		}
		// The model has seen far more kernels. Where it has passed a contaminant, a sample overrules it only by finding too many.
		before := &lot.Contamination[i-1]
		if before.Verdict != record.Pass || e.Value > of.limit {
			*before = contaminationOf(before.ContaminantLimit, t.overGoods(e, s.size()))
		}
	}
}

// maxDrawn is the most kernels in a review, which is the usual working sample of a test for varietal purity.
const maxDrawn = 400

// sampleSizes are those that are tried for each stratum. Fewer than 10 would leave a round nothing to find.
var sampleSizes = []int{0, 10, 20, 30, 40, 60, 80, 100, 125, 150, 175, 200, 225, 250, 275, 300, 325, 350, 375, maxDrawn}

// plan is how many kernels to draw from each stratum.
type plan struct {
	drawn [strata]int
	// decisive is set if they would give a verdict, were they as expected. width is that of the purity's interval.
	decisive bool
	width    float64
}

func (p plan) total() int { return p.drawn[flagged] + p.drawn[accepted] }

// isBetter prefers the least work that decides, and failing that the narrowest interval.
func (p plan) isBetter(other plan) bool {
	switch {
	case p.decisive != other.decisive:
		return p.decisive
	case p.decisive && p.total() != other.total():
		return p.total() < other.total()
	}
	return p.width < other.width
}

// planRound tries each allocation on the counts that it expects. It reports false if no kernel is left that would tell more.
func (t *tally) planRound(now record.Lot, next round) (best plan, found bool) {
	aid := t.aidFor(next)
	before := t.Review.drawn()
	for _, drawn := range t.Review.allocations(aid != nil) {
		if drawn == before {
			continue
		}
		outcome := record.Lot{LotTerms: t.LotTerms, Contamination: now.Contamination}
		t.applySamples(&outcome, aid, func(of sort) stratified { return t.expectedSample(now, of, drawn, next) })
		verdict, _ := judgePurity(outcome)
		tried := plan{drawn: drawn, decisive: verdict != record.Undecided, width: outcome.Purity.High - outcome.Purity.Low}
		// Each round has a smaller tail, so a few more kernels can tell less than none.
		futile := !tried.decisive && now.Review != nil && tried.width >= now.Purity.High-now.Purity.Low
		if !futile && (!found || tried.isBetter(best)) {
			best = tried
			found = true
		}
	}
	return best, found
}

// allocations lists those that keep the kernels drawn so far. With the screen's aid, no accepted kernel is added.
func (r *review) allocations(aided bool) (all [][strata]int) {
	before := r.drawn()
	for _, first := range sampleSizes {
		for _, second := range sampleSizes {
			if aided {
				second = 0
			}
			drawn := [strata]int{
				flagged:  max(min(first, r.Sizes[flagged]), before[flagged]),
				accepted: max(min(second, r.Sizes[accepted]), before[accepted]),
			}
			if drawn[flagged]+drawn[accepted] <= maxDrawn && !slices.Contains(all, drawn) {
				all = append(all, drawn)
			}
		}
	}
	return all
}

// expectedSample has the names so far. For the kernels to come, it puts the estimated fraction of a sort among the flagged
// ones, as far as those reach.
func (t *tally) expectedSample(now record.Lot, of sort, drawn [strata]int, next round) stratified {
	s := t.Review.sample(of, t.declaredLabel(), len(t.Review.Rounds))
	s.designEffect = t.designEffect()
	s.alpha = tailAfter(next.Looks)
	left := s.size() * estimateOf(now, of)
	for in := range s.strata {
		h := &s.strata[in]
		if h.size == 0 {
			continue
		}
		inStratum := min(left, h.size)
		left -= inStratum
		h.found += (float64(drawn[in]) - h.drawn) * inStratum / h.size
		h.drawn = float64(drawn[in])
	}
	return s
}

func estimateOf(lot record.Lot, of sort) float64 {
	for _, c := range lot.Contamination {
		if c.Label == of.label {
			return c.Value
		}
	}
	return 1 - lot.Purity.Value
}
