package library

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"spectrad/internal/train/dataset"
	"spectrad/models/parallel"
)

const (
	// Goal is the number of specimens worth having in any class. It leaves eight to learn from, and two to test on, in each of five folds.
	Goal = 10
	// targetError is the error below which a class is not called confused, and needs no more specimens.
	targetError = 0.05
	// draws are averaged for each point of a learning curve.
	draws = 4
	// leastGain is the fraction of the error that twice the specimens must save, or else the curve is flat.
	leastGain = 0.1
)

// curveFractions are the fractions of each class's specimens at which the learning curve is measured.
var curveFractions = []float64{0.25, 0.5, 0.75, 1}

// Confusion is a class that is often taken for another.
type Confusion struct {
	Label   string `json:"label"`
	TakenAs string `json:"taken_as"`
	// Fraction is of the class's samples, which are of so many Specimens.
	Fraction  float64 `json:"fraction"`
	Specimens int     `json:"specimens"`
}

// CurvePoint is the error with so many specimens a class, on average.
type CurvePoint struct {
	Specimens float64 `json:"specimens"`
	// Error is the fraction of a class's held-out samples whose first candidate is wrong, as a mean over the classes.
	Error float64 `json:"error"`
}

// Need is what a class lacks.
type Need struct {
	Label     string `json:"label"`
	Specimens int    `json:"specimens"`
	// More is how many to collect next. It is at most as many again, or up to the Goal.
	More int `json:"more"`
	// Error is the class's now, and Expected that with More. A class that could not be tested has neither.
	Error    *float64 `json:"error,omitempty"`
	Expected *float64 `json:"expected_error,omitempty"`
}

func firstCandidate(scores *mat.Dense, row int) int {
	return slices.Index(scores.RawRowView(row), slices.Max(scores.RawRowView(row)))
}

// confusions lists the worst first. Each specimen has the same weight, however many samples it has.
func (s *survey) confusions(labels []string) []Confusion {
	counts := countByClass(s.trusted, len(labels))
	byPair := map[[2]int]*Confusion{}
	for _, specimen := range s.trusted {
		taken := map[int]int{}
		for _, row := range specimen.rows {
			taken[firstCandidate(s.scores, row)]++
		}
		delete(taken, specimen.class)
		for other, rows := range taken {
			pair := [2]int{specimen.class, other}
			if byPair[pair] == nil {
				byPair[pair] = &Confusion{Label: labels[specimen.class], TakenAs: labels[other]}
			}
			byPair[pair].Fraction += float64(rows) / float64(len(specimen.rows)*counts[specimen.class])
			byPair[pair].Specimens++
		}
	}
	list := []Confusion{}
	for _, c := range byPair {
		if c.Fraction >= targetError {
			list = append(list, *c)
		}
	}
	slices.SortFunc(list, func(a, b Confusion) int {
		return cmp.Or(cmp.Compare(b.Fraction, a.Fraction), cmp.Compare(a.Label, b.Label), cmp.Compare(a.TakenAs, b.TakenAs))
	})
	return list
}

// errorsOf returns the error of each class that has specimens.
func errorsOf(scores *mat.Dense, specimens []specimen) map[int]float64 {
	counts := countByClass(specimens, scores.RawMatrix().Cols)
	byClass := map[int]float64{}
	for _, s := range specimens {
		wrong := 0
		for _, row := range s.rows {
			if firstCandidate(scores, row) != s.class {
				wrong++
			}
		}
		byClass[s.class] += float64(wrong) / float64(len(s.rows)*counts[s.class])
	}
	return byClass
}

// draw picks a fraction of each class's specimens, and at least two.
func draw(specimens []specimen, classes int, fraction float64, seed uint64) (drawn []specimen) {
	counts := countByClass(specimens, classes)
	taken := make([]int, classes)
	for _, i := range rand.New(rand.NewPCG(seed, 0)).Perm(len(specimens)) {
		class := specimens[i].class
		if taken[class] < max(2, int(math.Round(fraction*float64(counts[class])))) {
			taken[class]++
			drawn = append(drawn, specimens[i])
		}
	}
	return drawn
}

// learningCurve refits the best member to fractions of the specimens, and tests it on all of them, held out.
func (s *survey) learningCurve(ctx context.Context, d *dataset.Set) ([]CurvePoint, error) {
	pretreated, err := pretreat(d, s.best.pretreatment)
	if err != nil {
		return nil, err
	}
	// Of a large library, the curve is that of as many specimens as a fit takes.
	whole := min(1, fitRows/float64(len(s.trusted)))
	trials := make([]CurvePoint, len(curveFractions)*draws)
	err = parallel.For(ctx, len(trials), func(i int) error {
		trials[i] = s.tryWith(pretreated, draw(s.trusted, d.Classes, whole*curveFractions[i/draws], uint64(i)))
		return nil
	})
	if err != nil {
		return nil, err
	}
	curve := []CurvePoint{}
	for repeats := range slices.Chunk(trials, draws) {
		repeats = slices.DeleteFunc(repeats, func(p CurvePoint) bool { return p.Specimens == 0 })
		if len(repeats) == 0 || (len(curve) > 0 && curve[len(curve)-1].Specimens == repeats[0].Specimens) {
			continue
		}
		point := CurvePoint{Specimens: repeats[0].Specimens}
		for _, repeat := range repeats {
			point.Error += repeat.Error / float64(len(repeats))
		}
		curve = append(curve, point)
	}
	return curve, nil
}

// tryWith gives no point if the drawn specimens are too few or too alike to fit.
func (s *survey) tryWith(pretreated *dataset.Set, drawn []specimen) CurvePoint {
	fit, err := newFit(pretreated, drawn)
	if err != nil {
		return CurvePoint{}
	}
	scores, err := fit.scores(s.best.shrinkage)
	if err != nil {
		return CurvePoint{}
	}
	byClass := errorsOf(scores, s.trusted)
	point := CurvePoint{Specimens: float64(len(drawn)) / float64(len(byClass))}
	for class := range pretreated.Classes {
		point.Error += byClass[class] / float64(len(byClass))
	}
	return point
}

// exponentOf fits the inverse power law, error = a·n^−b (Figueroa et al. 2012), and returns b. It is at most 1, the
// fastest that an error falls in theory, and 0 for a curve that is flat or too short to tell.
func exponentOf(curve []CurvePoint) float64 {
	var sizes, errors []float64
	for _, point := range curve {
		if point.Error > 0 {
			sizes = append(sizes, math.Log(point.Specimens))
			errors = append(errors, math.Log(point.Error))
		}
	}
	if len(sizes) < 2 {
		return 0
	}
	_, slope := stat.LinearRegression(sizes, errors, nil, false)
	if math.Pow(2, slope) > 1-leastGain {
		return 0
	}
	return min(-slope, 1)
}

// needsOf lists the classes worth collecting: the untested first, and then by the error that one more specimen saves.
// A class has too few specimens for a curve of its own, so each takes the exponent of the whole.
func needsOf(labels []string, counts []int, errors map[int]float64, exponent float64) []Need {
	needs := []Need{}
	for class, label := range labels {
		n := float64(counts[class])
		need := Need{Label: label, Specimens: counts[class], More: max(Goal-counts[class], 0)}
		if now, tested := errors[class]; tested {
			if now > targetError && exponent > 0 {
				toTarget := n * (math.Pow(now/targetError, 1/exponent) - 1)
				need.More = max(need.More, int(math.Ceil(min(toTarget, n))))
			}
			need.Error = &now
			need.Expected = new(now * math.Pow(1+float64(need.More)/n, -exponent))
		}
		if need.More > 0 {
			needs = append(needs, need)
		}
	}
	gain := func(n Need) float64 {
		if n.Error == nil {
			return math.Inf(1)
		}
		return *n.Error / float64(n.Specimens)
	}
	slices.SortStableFunc(needs, func(a, b Need) int { return cmp.Or(cmp.Compare(gain(b), gain(a)), a.Specimens-b.Specimens) })
	return needs
}
