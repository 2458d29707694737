package lot

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"spectrad/internal/record"
	"spectrad/pipeline"
)

// Many true kernels get no name, so names can never show a lot to be very pure. A screen scores every kernel instead,
// and flags those below a threshold that training fixed. With q the lot's flagged fraction, the foreign fraction is
// (q − fpr) / (tpr − fpr): the adjusted count of Forman (2005), "Counting positives accurately despite inaccurate
// classification", European Conference on Machine Learning.

// screen is what the declared variety's screen did with held-out kernels.
type screen struct {
	// Class is the declared variety's place in Rates.
	Class int     `json:"class"`
	Rates []rates `json:"rates"`
	// Mistaken has as flagged those of the variety's own kernels that were taken for a trained rival's.
	Mistaken rates `json:"mistaken"`
	// Reference is how many independent kernels gave the mean and the covariance of the variety's accepted ones.
	Reference float64 `json:"reference"`
}

// rates counts one variety's held-out kernels, in independent ones.
type rates struct {
	Flagged  float64   `json:"flagged"`
	Accepted float64   `json:"accepted"`
	Centre   []float64 `json:"centre,omitempty"`
}

func (r rates) flagged() float64 { return r.Flagged / (r.Flagged + r.Accepted) }

// bound is that of the flagged fraction.
func (r rates) bound(to side, alpha float64) oneSided {
	return meanScore([]float64{r.Flagged, r.Accepted}, []float64{1, 0}, to, alpha)
}

// screened is what a screen did with a lot's kernels.
type screened struct {
	Flags clusterSums `json:"flags"`
	// Rivals follows the kernels that were taken for a trained rival's.
	Rivals clusterSums `json:"rivals"`
	// Sum adds up the accepted kernels' whitened coordinates.
	Sum []float64 `json:"sum,omitempty"`
}

// screenOf returns nil if the class has no screen, or if names can show a pure lot to be purer. That is settled before any kernel is seen.
func screenOf(model *pipeline.Model, names *confusionMatrix, class int, imager bool) *screen {
	fitted := model.ScreenOf(class)
	if fitted == nil {
		return nil
	}
	s := &screen{Class: class}
	for i, outcome := range fitted.Outcomes {
		weight := min(1/outcome.DesignEffect, rowWeight(model.Classes[i], imager))
		r := rates{Flagged: weight * outcome.Flagged, Accepted: weight * outcome.Accepted}
		for _, v := range outcome.Centre {
			r.Centre = append(r.Centre, rounded(v))
		}
		s.Rates = append(s.Rates, r)
	}
	own := fitted.Outcomes[class]
	weight := min(1/fitted.MistakenDesignEffect, rowWeight(model.Classes[class], imager))
	s.Mistaken = rates{Flagged: weight * fitted.Mistaken, Accepted: weight * (own.Flagged + own.Accepted - fitted.Mistaken)}
	s.Reference = own.Accepted / fitted.MeanDesignEffect
	testable := s.Reference > float64(2*len(fitted.Whitening.Offset))
	if !testable || s.provablePurity(maxKernels) <= names.provablePurity(class, maxKernels) {
		return nil
	}
	return s
}

// apply screens the kernels of one frame, and says of each whether it was flagged.
func (s *screen) apply(model *pipeline.Model, kernels []record.Measurement) (counted screened, flags []bool) {
	var flagCount, rivals float64
	for _, kernel := range kernels {
		whitened, rival := model.ScreenKernel(s.Class, kernel)
		flags = append(flags, whitened == nil)
		if rival {
			rivals++
		}
		switch {
		case whitened == nil:
			flagCount++
		case counted.Sum == nil:
			counted.Sum = whitened
		default:
			floats.Add(counted.Sum, whitened)
		}
	}
	counted.Flags.add(flagCount, float64(len(kernels)))
	counted.Rivals.add(rivals, float64(len(kernels)))
	return counted, flags
}

// isScreened reports whether a part has kernels, and all went through its screen.
func (p *part) isScreened() bool {
	return p.Screen != nil && p.Kernels > 0 && int(p.Screened.Flags.N) == p.Kernels
}

// lowerBound is the least purity that a lot's flags allow, whichever trained variety the rest of it is. The margins
// of the three rates add in quadrature, as in ratioBound.
func (s *screen) lowerBound(lot rates, alpha float64) float64 {
	inLot := lot.bound(upper, alpha)
	own := s.Rates[s.Class].bound(lower, alpha)
	// A lot that looks purer than a pure one earns nothing by it.
	inLot.mean = max(inLot.mean, own.mean)
	foreign := 0.0
	for class, r := range s.Rates {
		if class == s.Class {
			continue
		}
		rival := r.bound(lower, alpha)
		rejected := func(fraction float64) bool {
			expected := (1-fraction)*own.mean + fraction*rival.mean
			return expected-inLot.mean > floats.Norm([]float64{inLot.margin, (1 - fraction) * own.margin, fraction * rival.margin}, 2)
		}
		if !rejected(1) {
			return 0
		}
		foreign = max(foreign, bisect(0, 1, rejected))
	}
	return 1 - foreign
}

// upperBound is the greatest purity that a lot's count of rivals allows, which is if every foreign kernel is among them.
func (s *screen) upperBound(lot rates, alpha float64) float64 {
	inLot := lot.bound(lower, alpha)
	own := s.Mistaken.bound(upper, alpha)
	return ratioBound(oneSided{mean: 1 - inLot.mean, margin: inLot.margin}, oneSided{mean: 1 - own.mean, margin: own.margin}, upper)
}

// provablePurity is the lower bound that a pure lot of so many kernels gets, if it fares as the validation did.
func (s *screen) provablePurity(kernels int) float64 {
	own := s.Rates[s.Class]
	flagged := float64(kernels) * (own.Flagged + pseudocount) / (own.Flagged + own.Accepted + pseudocount)
	return s.lowerBound(rates{Flagged: flagged, Accepted: float64(kernels) - flagged}, tail)
}

// foreignFraction is the adjusted count, if the foreign kernels are flagged at some rate.
func (s *screen) foreignFraction(lot screened, trueRate float64) float64 {
	falseRate := s.Rates[s.Class].flagged()
	if trueRate <= falseRate {
		return 0
	}
	return min(max(lot.Flags.X/lot.Flags.N-falseRate, 0)/(trueRate-falseRate), 1)
}

// screenedPurity reports false if a screened part's flags and names contradict each other. fractions has each class's, by the names.
func (p *part) screenedPurity(names observation, fractions []float64) (record.Estimate, bool) {
	s := p.Screen
	alpha := names.tail
	low := s.lowerBound(p.effective(p.Screened.Flags), alpha)
	// The names see an untrained variety too. The two upper bounds divide the tail between them.
	names.tail = alpha / 2
	high := min(s.upperBound(p.effective(p.Screened.Rivals), alpha/2), names.upperBound(s.Class, true))
	if low > high {
		return record.Estimate{}, false
	}
	rivals := slices.Clone(fractions)
	rivals[s.Class] = 0
	trueRate := 0.0
	for class, r := range s.Rates {
		trueRate += r.flagged() * rivals[class] / floats.Sum(rivals)
	}
	value := 1 - s.foreignFraction(p.Screened, trueRate)
	return record.Estimate{Value: min(max(value, low), high), Low: low, High: high}, true
}

// effective scales a count of the part's kernels down to its effective sample size. Pockets show best in the count of other names.
func (p *part) effective(count clusterSums) rates {
	designEffect := max(count.binomialDesignEffect(), p.Other.binomialDesignEffect())
	return rates{Flagged: count.X / designEffect, Accepted: (count.N - count.X) / designEffect}
}
