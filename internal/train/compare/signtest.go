package compare

import (
	"gonum.org/v1/gonum/stat/distuv"

	"spectrad/internal/train/robust"
)

// Outcome is what a test shows of the model.
type Outcome string

// The outcomes. Unproven is no evidence that the models are alike.
const (
	Better   Outcome = "better"
	Worse    Outcome = "worse"
	Unproven Outcome = "unproven"
)

// significance is the chance of calling one of two equal models better.
const significance = 0.05

// signTest is the two-sided exact sign test (Dixon and Mood 1946) on the specimens where the models differ. With one
// sample a specimen it is McNemar's exact test (1947), which Dietterich (1998) recommends for one test set.
func signTest(better, worse int) float64 {
	if better+worse == 0 {
		return 1
	}
	tosses := distuv.Binomial{N: float64(better + worse), P: 0.5}
	return min(1, 2*tosses.CDF(float64(min(better, worse))))
}

func outcomeOf(pair Pair) Outcome {
	switch {
	case pair.PValue > significance:
		return Unproven
	case pair.Better > pair.Worse:
		return Better
	}
	return Worse
}

// adjust allows for the number of classes by Holm's method (1979), and gives each its outcome.
func adjust(classes []Pair) {
	values := make([]float64, len(classes))
	for i, class := range classes {
		values[i] = class.PValue
	}
	var highest float64
	for rank, i := range robust.Argsort(values) {
		highest = max(highest, min(1, float64(len(classes)-rank)*values[i]))
		classes[i].PValue = highest
		classes[i].Outcome = outcomeOf(classes[i])
	}
}
