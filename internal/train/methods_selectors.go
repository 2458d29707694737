package train

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"spectrad/models/selection"
	"spectrad/pipeline"
)

const (
	// With up to narrowSelection channels, sub-models are scored from the products between channels, and more rows cost next to nothing.
	narrowSelection = 128
	selectionRows   = 5000
)

func selectorMethods() map[string]*method {
	samples := func(preset int) param {
		return param{name: "samples", kind: whole, preset: preset, low: 10, high: 20000, about: "sub-models in a round"}
	}
	best := func(preset float64) param {
		return param{name: "best", preset: preset, low: 0.001, high: 1, about: "the share of them that count as best"}
	}
	vissa := func(about string, sepa bool) *method {
		return selector(about, 512, func(p params) selection.Method {
			return selection.VISSA{
				Samples: p.whole("samples"), Best: p.number("best"), Rounds: p.whole("rounds"), Gain: p.number("gain"), SEPA: sepa,
			}
		}, samples(2000), best(0.05),
			param{name: "rounds", kind: whole, preset: 30, low: 1, high: 1000, about: "at most"},
			param{name: "gain", preset: 0.01, low: 0, high: 1, about: "stops when a round gains no more than this share of what all have gained"})
	}
	return map[string]*method{
		"vissa":      vissa("Selects channels by iterative space shrinkage", false),
		"sepa-vissa": vissa("VISSA that scores a sub-model by the median plus the standard deviation of its RMSECV", true),
		"vcpa": selector("Selects up to 14 channels by variable combination population analysis", 512, func(p params) selection.Method {
			return selection.VCPA{Samples: p.whole("samples"), Steps: p.whole("steps"), Ratio: p.number("ratio"), Best: p.number("best")}
		}, samples(500), best(0.1),
			param{name: "steps", kind: whole, preset: 200, low: 1, high: 10000, about: "over which the channels shrink"},
			param{name: "ratio", preset: 0.5, low: 0.01, high: 0.99, about: "the share of the sub-models that hold each channel"}),
		"cars": selector("Selects channels by competitive adaptive reweighted sampling", 512, func(p params) selection.Method {
			return selection.CARS{Runs: p.whole("runs")}
		}, param{name: "runs", kind: whole, preset: 2000, low: 1, high: 100000, about: "over which the channels shrink"}),
		"bipls": selector("Selects intervals by backward interval PLS", 0, biPLS,
			param{name: "intervals", kind: whole, preset: 36, low: 2, high: 200, about: "equal parts of the spectrum"}),
	}
}

func biPLS(p params) selection.Method { return selection.BiPLS{Intervals: p.whole("intervals")} }

func selector(about string, windows int, how func(params) selection.Method, own ...param) *method {
	return &method{
		about: about, spectral: true,
		params: append(own,
			param{name: "components", kind: whole, preset: 10, low: 1, high: 50, about: "the most in a PLS sub-model"},
			param{name: "folds", kind: whole, preset: 0, low: 0, high: 100, about: "0 means 5, or as many as there are specimens"},
			param{
				name: "windows", kind: whole, preset: windows, low: 0, high: 100000,
				about: "more channels than this are selected in so many runs of neighbours; 0 takes each alone",
			},
			param{
				name: "rows", kind: whole, preset: 120, low: 10, high: 2000,
				about: "with over 128 channels, a larger table is judged on a sample of this size",
			}),
		fit: func(f *fitting, d *data, s step) (fitted, error) {
			found, err := f.selectChannels(how(s.fixed), d, s)
			if err != nil || found.Columns == nil {
				return keepsAxis(d), err
			}
			out := keepChannels(d, found.Columns)
			f.chose("%s kept %d of %d channels", s.name, len(found.Columns), d.width())
			f.log.Channels = out.axis.X
			f.log.Searches = append(f.log.Searches, pipeline.Curve{Name: s.name, Measure: "RMSECV", Loss: thin(found.Curve)})
			return out, nil
		},
	}
}

// selectChannels returns no columns if there are too few specimens to judge any.
func (f *fitting) selectChannels(how selection.Method, d *data, s step) (selection.Result, error) {
	limit := s.fixed.whole("rows")
	if d.width() <= narrowSelection {
		limit = selectionRows
	}
	d = f.sample(s.name, d, limit)
	folds, err := f.innerFolds(s.name, d, s.fixed.whole("folds"))
	if folds == nil {
		f.note("%s was skipped, since there are too few specimens to judge a selection", s.name)
		return selection.Result{}, err
	}
	y, windows := d.signedTargets(), s.fixed.whole("windows")
	if d.outputs() == 2 {
		y = mat.DenseCopyOf(y.ColView(0)) // the other is its mirror image
	}
	if windows > 0 && windows < d.width() {
		f.note("%s judged the %d channels in %d runs of neighbours", s.name, d.width(), windows)
	}
	return selection.Select(f.ctx, how, selection.Problem{
		X: d.x, Y: y, Folds: folds, Components: s.fixed.whole("components"), Windows: windows, Seed: f.seed,
		Progress: func(share float64) { f.progress("selecting channels", share) },
	})
}

// settleIntervals fixes BiPLS's number of intervals, if that is its one open setting, at the one with its own lowest
// RMSECV. That is how the method is defined, and a fifth of the work of searching round it. Any other step is left as it is.
func (f *fitting) settleIntervals(s step, d *data) (step, error) {
	if s.name != "bipls" || len(s.open) != 1 || s.open[0].name != "intervals" {
		return s, nil
	}
	counts := s.open[0].levels(maxChoices)
	best, lowest := s.with("intervals", counts[0]), math.Inf(1)
	if d.axis.Len() == 0 {
		return best, nil // to be skipped or refused
	}
	// Every count from the number of channels up gives the same intervals.
	counts = slices.CompactFunc(counts, func(a, b any) bool { return min(a.(float64), b.(float64)) >= float64(d.axis.Len()) })
	for i, count := range counts {
		f.progress("choosing intervals", float64(i)/float64(len(counts)))
		candidate := s.with("intervals", count)
		found, err := f.trial().selectChannels(biPLS(candidate.fixed), d.channels(), candidate)
		if err != nil {
			return s, err
		}
		if found.Loss < lowest {
			best, lowest = candidate, found.Loss
		}
	}
	f.chose("bipls intervals = %d", best.fixed.whole("intervals"))
	return best, nil
}
