package train

import (
	"math"

	"gonum.org/v1/gonum/stat"

	"spectrad/internal/record"
	"spectrad/pipeline"
)

// judged is a row with what some rules made of it.
type judged struct {
	heldOut
	pipeline.Decision
	rules *pipeline.Rules
}

func judge(h heldOut, rules *pipeline.Rules, classes int) judged {
	if classes == 0 {
		return judged{h, rules.Estimate(h.Evidence), rules}
	}
	return judged{h, rules.Classify(h.Evidence), rules}
}

func judgeAll(held []heldOut, rules *pipeline.Rules, classes int) []judged {
	all := make([]judged, len(held))
	for i, h := range held {
		all[i] = judge(h, rules, classes)
	}
	return all
}

func (j judged) record() pipeline.HeldOut {
	h := pipeline.HeldOut{Sample: j.Name, Status: j.Status, Measured: j.value, Estimate: j.Estimate, Novelty: rounded(j.Novelty)}
	if j.Probabilities != nil {
		h.Class, h.First, h.Probability = j.class, j.First, rounded(j.Probabilities[j.First])
	}
	return h
}

// figuresOf sums up at least one judged row. classes is 0 for a number.
func figuresOf(rows []judged, classes int) pipeline.Figures {
	f := pipeline.Figures{
		Rows:      len(rows),
		OK:        shareOf(rows, func(j judged) bool { return j.Status == record.OK }),
		Ambiguous: shareOf(rows, func(j judged) bool { return j.Status == record.Ambiguous }),
		Unknown:   shareOf(rows, func(j judged) bool { return j.Status == record.Unknown }),
	}
	if classes == 0 {
		f.Value = valueFigures(rows)
	} else {
		f.Classes = classFigures(rows, classes)
	}
	return f
}

func shareOf(rows []judged, counts func(judged) bool) float64 {
	n := 0
	for _, j := range rows {
		if counts(j) {
			n++
		}
	}
	return float64(n) / float64(len(rows))
}

func classFigures(rows []judged, classes int) *pipeline.ClassFigures {
	f := &pipeline.ClassFigures{
		Accuracy:      shareOf(rows, func(j judged) bool { return j.First == j.class }),
		NamedRight:    shareOf(rows, func(j judged) bool { return j.Status == record.OK && j.First == j.class }),
		NamedWrong:    shareOf(rows, func(j judged) bool { return j.Status == record.OK && j.First != j.class }),
		FalseMismatch: shareOf(rows, func(j judged) bool { return j.verdict(j.class) == record.Mismatch }),
	}
	for range classes {
		f.Confusion, f.Named = append(f.Confusion, make([]int, classes)), append(f.Named, make([]int, classes+2))
	}
	// Each row is falsely declared as every other class in turn.
	falseOnes := map[record.Verdict]float64{}
	for _, j := range rows {
		f.Confidence += j.Probabilities[j.First] / float64(len(rows))
		f.Confusion[j.class][j.First]++
		switch j.Status {
		case record.OK:
			f.Named[j.class][j.First]++
		case record.Ambiguous:
			f.Named[j.class][classes]++
		default:
			f.Named[j.class][classes+1]++
		}
		for declared := range classes {
			if declared != j.class {
				falseOnes[j.verdict(declared)]++
			}
		}
	}
	declarations := float64(len(rows) * max(classes-1, 1))
	f.FalseMatch, f.TrueMismatch = falseOnes[record.Match]/declarations, falseOnes[record.Mismatch]/declarations
	return f
}

func (j judged) verdict(declared int) record.Verdict {
	return j.rules.Verdict(j.Evidence, j.Decision, declared)
}

func valueFigures(rows []judged) *pipeline.ValueFigures {
	var measured, predicted, misses []float64
	for _, j := range rows {
		measured, predicted, misses = append(measured, j.value), append(predicted, j.Estimate.Value), append(misses, j.Estimate.Value-j.value)
	}
	f := &pipeline.ValueFigures{
		RMSE:     pipeline.Level(misses),
		Coverage: shareOf(rows, func(j judged) bool { return j.Estimate.Low <= j.value && j.value <= j.Estimate.High }),
	}
	f.Bias, f.SEP = stat.MeanStdDev(misses, nil)
	_, f.Slope = stat.LinearRegression(measured, predicted, nil, false)
	f.R2, f.RPD = stat.RSquaredFrom(predicted, measured, nil), stat.StdDev(measured, nil)/f.RMSE
	// One row, or one value in all rows, leaves some of them undefined.
	for _, figure := range []*float64{&f.SEP, &f.Slope, &f.R2, &f.RPD} {
		if math.IsNaN(*figure) || math.IsInf(*figure, 0) {
			*figure = 0
		}
	}
	return f
}
