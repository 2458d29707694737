// Package labcheck compares a model's values with a laboratory's: by the tests of bias, slope and
// SEP in ISO 12099, and on a control chart. It finds the laboratory's values that are plainly wrong.
package labcheck

import (
	"math"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"spectrad/internal/record"
	"spectrad/pipeline"
)

const (
	// Significance is the rate at which each test errs when nothing is amiss, as in ISO 12099.
	Significance = 0.05
	// MinSamples are the fewest on which anything is decided.
	MinSamples = 10
	// minTested leave a line one degree of freedom.
	minTested = 3
	// normalReach is how many standard errors a 95% interval reaches to each side.
	normalReach = 1.96
)

// A Pair is one sample's value by the model and by the laboratory.
type Pair struct {
	Predicted, Reference float64
	// HalfWidth is that of the 95% interval that the model gave. The differences are held to the
	// model's own claim, as in ASTM D6122, since that is what the user of a result relies on.
	HalfWidth float64
}

// PairOf sets an estimate beside its reference value.
func PairOf(estimate record.Estimate, reference float64) Pair {
	return Pair{Predicted: estimate.Value, Reference: reference, HalfWidth: (estimate.High - estimate.Low) / 2}
}

// Means averages the repeated scans of a sample, which err together: those with one name and one reference value.
// It also gives the place of each sample's first scan.
func Means(pairs []Pair, samples []string) (means []Pair, firsts []int) {
	type identity struct {
		sample    string
		reference float64
	}
	places := map[identity]int{}
	var counts []float64
	for i, p := range pairs {
		id := identity{sample: samples[i], reference: p.Reference}
		place, known := places[id]
		if !known {
			places[id] = len(means)
			means = append(means, p)
			firsts = append(firsts, i)
			counts = append(counts, 1)
			continue
		}
		counts[place]++
		mean := &means[place]
		mean.Predicted += (p.Predicted - mean.Predicted) / counts[place]
		mean.HalfWidth += (p.HalfWidth - mean.HalfWidth) / counts[place]
	}
	return means, firsts
}

// Residual is predicted less reference.
func (p Pair) Residual() float64 { return p.Predicted - p.Reference }

// expectedSEP is the standard deviation of the residuals if the intervals are true.
func expectedSEP(pairs []Pair) float64 {
	return pipeline.Level(each(pairs, func(p Pair) float64 { return p.HalfWidth / normalReach }))
}

func each(pairs []Pair, figure func(Pair) float64) []float64 {
	figures := make([]float64, len(pairs))
	for i, p := range pairs {
		figures[i] = figure(p)
	}
	return figures
}

// Check tests bias and slope by Student's t, and the SEP against the intervals by χ². That is the standard's F test with the
// calibration's error taken as known, since the intervals allow for its uncertainty already. It returns nil for under three pairs.
func Check(pairs []Pair, significance float64) *pipeline.LaboratoryCheck {
	if len(pairs) < minTested {
		return nil
	}
	n := float64(len(pairs))
	residuals := each(pairs, Pair.Residual)
	bias, sep := stat.MeanStdDev(residuals, nil)
	biasLimit := Student(n-1, significance) * sep / math.Sqrt(n)
	expected := expectedSEP(pairs)
	sepLimit := expected * math.Sqrt(distuv.ChiSquared{K: n - 1}.Quantile(1-significance)/(n-1))
	check := &pipeline.LaboratoryCheck{
		Samples: len(pairs),
		RMSEP:   pipeline.Level(residuals),
		Bias:    statistic(bias, -biasLimit, biasLimit),
		SEP:     statistic(sep, 0, sepLimit),
	}
	line := FitLine(pairs)
	if line.Squares == 0 {
		return check
	}
	reach := Student(n-2, significance) * line.SlopeError()
	// The model's own error flattens the slope, the more so the less the samples vary (regression dilution;
	// Frost and Thompson 2000). The standard asks for samples that span the range, which routine ones need not.
	dilution := min(1, math.Pow(max(expected, sep), 2)*(n-1)/line.Squares)
	check.Slope = new(statistic(line.Slope, 1-dilution-reach, 1+reach))
	return check
}

func statistic(figure, low, high float64) pipeline.Statistic {
	return pipeline.Statistic{Figure: figure, Range: pipeline.Range{Low: low, High: high}, Significant: figure < low || figure > high}
}

// Student is how many estimated standard errors a two-sided test allows.
func Student(freedom, significance float64) float64 {
	return distuv.StudentsT{Sigma: 1, Nu: freedom}.Quantile(1 - significance/2)
}

// Line is the least-squares line of reference against predicted.
type Line struct {
	Slope float64
	// Scatter is the standard deviation round the line, and Squares the sum of squares of the predicted values round their mean.
	Scatter, Squares float64

	pairs                        float64
	meanPredicted, meanReference float64
}

// FitLine takes three pairs or more. The slope is 1 if the predicted values are all the same.
func FitLine(pairs []Pair) Line {
	predicted := each(pairs, func(p Pair) float64 { return p.Predicted })
	reference := each(pairs, func(p Pair) float64 { return p.Reference })
	line := Line{Slope: 1, pairs: float64(len(pairs)), meanPredicted: stat.Mean(predicted, nil), meanReference: stat.Mean(reference, nil)}
	const rounding = 1e-12 // of the values' size
	if variance := stat.Variance(predicted, nil); math.Sqrt(variance) > rounding*math.Abs(line.meanPredicted) {
		line.Squares = variance * (line.pairs - 1)
		line.Slope = stat.Covariance(predicted, reference, nil) / variance
	}
	line.Scatter = pipeline.Level(each(pairs, line.distance)) * math.Sqrt(line.pairs/(line.pairs-2))
	return line
}

// SlopeError is the slope's standard error. It is infinite or NaN if the predicted values are all the same.
func (l Line) SlopeError() float64 { return l.Scatter / math.Sqrt(l.Squares) }

func (l Line) distance(p Pair) float64 {
	return math.Abs(p.Reference - l.meanReference - l.Slope*(p.Predicted-l.meanPredicted))
}

// spread is how many times the scatter a further pair's distance from the line is expected to be.
func (l Line) spread(p Pair) float64 {
	leverage := 1 / l.pairs
	if l.Squares > 0 {
		away := p.Predicted - l.meanPredicted
		leverage += away * away / l.Squares
	}
	return math.Sqrt(1 + leverage)
}
