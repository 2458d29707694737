package analysis

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"spectrad/internal/spectrum"
	"spectrad/internal/train"
	"spectrad/internal/train/dataset"
	"spectrad/internal/train/library"
	"spectrad/models/kernel"
	"spectrad/models/linear"
	"spectrad/pipeline"
)

const (
	// Unasked, the fewest components are kept that explain usualVariance, which is the usual rule (Jolliffe 2002, section 6.1.1).
	// They are at least the two of a score plot, and at most maxUnasked.
	usualVariance = 0.95
	maxUnasked    = 20
	// minRows leave a degree of freedom beside one component.
	minRows = 3
)

// PCAOptions say how to explore a table. Each may be left out.
type PCAOptions struct {
	// Recipe names one whose pretreatment is applied first.
	Recipe     string
	Components int
	// By names a column whose cells tell the rows apart in plots.
	By string
}

// PCA is a principal component analysis of a table's centred rows.
type PCA struct {
	Sources      []string `json:"sources"`
	Digest       string   `json:"digest"`
	Rows         int      `json:"rows"`
	Pretreatment string   `json:"pretreatment"`
	Components   int      `json:"components"`
	// Explained has the fraction of the variance for each component that was kept, and for some more.
	Explained []float64 `json:"explained"`
	// Limits are at 95% and at 99%.
	Limits [2]Limits `json:"limits"`
	// Outliers are the rows past a 99% limit, the farthest first.
	Outliers []Point  `json:"outliers,omitempty"`
	Notes    []string `json:"notes,omitempty"`

	Axis     spectrum.Axis `json:"-"`
	Features []string      `json:"features,omitempty"`
	By       string        `json:"-"`
	Points   []Point       `json:"-"`

	table *spectrum.Table
	rows  *dataset.Set
	space *space
}

// Limits hold for a fraction of rows from one normal population. Q is 0 if the components leave nothing.
type Limits struct {
	Confidence float64 `json:"confidence"`
	T2         float64 `json:"t2"`
	Q          float64 `json:"q"`
}

// Point is a row among the components.
type Point struct {
	Row    int       `json:"row"`
	Sample string    `json:"sample"`
	Group  string    `json:"-"`
	Scores []float64 `json:"-"`
	T2     float64   `json:"t2"`
	Q      float64   `json:"q"`
}

// Excess is the greater of a point's two distances, as a multiple of its limit.
func (l Limits) Excess(p Point) float64 {
	if l.Q == 0 {
		return p.T2 / l.T2
	}
	return max(p.T2/l.T2, p.Q/l.Q)
}

// Explore needs no labels, and leaves out no outlier.
func Explore(ctx context.Context, table *spectrum.Table, opts PCAOptions) (*PCA, error) {
	by, err := dataset.FindColumn(table, opts.By)
	if err != nil {
		return nil, err
	}
	usable, err := dataset.WithoutLabels(table, by.Name)
	if err != nil {
		return nil, err
	}
	if usable.Rows() < minRows {
		return nil, fmt.Errorf("a PCA needs %d usable rows or more, and the table has %d", minRows, usable.Rows())
	}
	pretreated, err := pretreat(ctx, usable.Set, opts.Recipe)
	if err != nil {
		return nil, err
	}
	p := &PCA{
		Sources: table.Sources, Digest: library.Digest(table), Rows: usable.Rows(), Pretreatment: describe(pretreated.Steps),
		Notes: slices.Concat(usable.Notes, pretreated.Notes), Axis: pretreated.Axis, Features: usable.Features, By: by.Name,
		table: table, rows: pretreated.Set,
	}
	if err := p.decompose(opts.Components); err != nil {
		return nil, err
	}
	p.place(usable.Places, by)
	return p, nil
}

// pretreat autoscales a table without channels unless a recipe says otherwise, since its columns have units of their own.
func pretreat(ctx context.Context, d *dataset.Set, recipe string) (*train.Pretreated, error) {
	if recipe != "" {
		return train.Pretreat(ctx, recipe, d)
	}
	var steps pipeline.Chain
	if d.FeaturesOnly {
		steps = pipeline.Chain{{Name: "autoscale", Step: d.Autoscale()}}
	}
	scaled, err := d.Transform(steps)
	return &train.Pretreated{Set: scaled, Steps: steps}, err
}

func (p *PCA) decompose(wanted int) error {
	pca, err := linear.Decompose(p.rows.X)
	if err != nil {
		return err
	}
	n := float64(p.Rows)
	variances := floats.ScaleTo(make([]float64, pca.Rank()), n/(n-1), pca.Variances)
	explained := floats.ScaleTo(make([]float64, pca.Rank()), 1/pca.Total, pca.Variances)
	count := min(cmp.Or(wanted, usualCount(explained)), pca.Rank())
	if count < wanted {
		p.Notes = append(p.Notes, fmt.Sprintf("the table has only %d components, not %d", count, wanted))
	}
	loadings := pca.Lift(pca.Scaled(slices.Repeat([]float64{1}, count))).Weights
	for a := range count {
		// The sign is arbitrary. As in scikit-learn, the largest loading is made positive.
		if loading := loadings.RawRowView(a); -slices.Min(loading) > slices.Max(loading) {
			floats.Scale(-1, loading)
		}
	}
	p.Components = count
	p.Explained = explained[:min(max(count, maxUnasked), len(explained))]
	flat := kernel.Flatten(loadings)
	p.space = &space{
		input: &input{name: p.Pretreatment, positions: p.Axis.X, features: p.Features}, loadings: flat, rotations: flat,
		Components: &pipeline.Components{Method: pipeline.PCA, Mean: pca.Mean, Variances: variances[:count], ExplainedX: explained[:count]},
	}
	for i, confidence := range []float64{0.95, 0.99} {
		p.Limits[i] = Limits{Confidence: confidence, T2: t2Limit(confidence, count, p.Rows), Q: qLimit(confidence, variances[count:])}
	}
	return nil
}

func usualCount(explained []float64) int {
	count := 2
	for count < min(maxUnasked, len(explained)) && floats.Sum(explained[:count]) < usualVariance {
		count++
	}
	return count
}

// t2Limit is Hotelling's, from the F distribution (Jackson 1991).
func t2Limit(confidence float64, components, rows int) float64 {
	a := float64(components)
	n := float64(rows)
	return a * (n - 1) / (n - a) * distuv.F{D1: a, D2: n - a}.Quantile(confidence)
}

// qLimit is that of Jackson and Mudholkar (1979), from the variances of the components that were not kept.
// Where those are so uneven that its power is not positive, the scaled χ² of Box (1954) serves.
func qLimit(confidence float64, rest []float64) float64 {
	if len(rest) == 0 {
		return 0
	}
	// In units of the largest, the cubes cannot underflow.
	var theta1, theta2, theta3 float64
	for _, variance := range rest {
		v := variance / rest[0]
		theta1 += v
		theta2 += v * v
		theta3 += v * v * v
	}
	h := 1 - 2*theta1*theta3/(3*theta2*theta2)
	if h <= 0 {
		return rest[0] * theta2 / theta1 * distuv.ChiSquared{K: theta1 * theta1 / theta2}.Quantile(confidence)
	}
	z := distuv.UnitNormal.Quantile(confidence)
	return rest[0] * theta1 * math.Pow(1+z*h*math.Sqrt(2*theta2)/theta1+theta2*h*(h-1)/(theta1*theta1), 1/h)
}

func (p *PCA) place(places []int, by spectrum.Column) {
	outer := p.Limits[1]
	for i, place := range places {
		projection := p.space.project(p.rows.X.RawRowView(i))
		point := Point{Row: place + 1, Sample: p.table.Rows[place].Name, Scores: projection.Scores, T2: projection.T2, Q: projection.Q}
		if by.Text != nil {
			point.Group = by.Text[place]
		}
		p.Points = append(p.Points, point)
		if outer.Excess(point) > 1 {
			p.Outliers = append(p.Outliers, point)
		}
	}
	slices.SortStableFunc(p.Outliers, func(a, b Point) int { return cmp.Compare(outer.Excess(b), outer.Excess(a)) })
}

// Loading is that of a component, counted from 0, on the channels and then the features.
func (p *PCA) Loading(component int) []float64 { return p.space.rowOf(p.space.loadings, component) }

// Tables have the scores with their distances and limits, the loadings, the variances and the preprocessed rows.
func (p *PCA) Tables() []Table {
	header := []any{"row", "id"}
	if p.By != "" {
		header = append(header, p.By)
	}
	byPoint := func(name string, more []any, cells func(i int, key []any) []any) Table {
		return Table{Name: name, header: slices.Concat(header, more), rows: func(yield func([]any) bool) {
			for i, point := range p.Points {
				key := []any{point.Row, point.Sample, point.Group}
				if !yield(cells(i, key[:len(header)])) {
					return
				}
			}
		}}
	}
	distances := []any{"t2", "t2_limit_95", "t2_limit_99", "q", "q_limit_95", "q_limit_99"}
	scores := byPoint(scoresTable, componentHeadings(distances, p.Components), func(i int, key []any) []any {
		point := p.Points[i]
		key = append(key, point.T2, p.Limits[0].T2, p.Limits[1].T2, point.Q, p.Limits[0].Q, p.Limits[1].Q)
		return appendNumbers(key, point.Scores)
	})
	variables := appendNumbers(nil, p.Axis.X)
	for _, feature := range p.Features {
		variables = append(variables, feature)
	}
	preprocessed := byPoint(preprocessedTable, variables, func(i int, key []any) []any { return appendNumbers(key, p.rows.X.RawRowView(i)) })
	return []Table{scores, loadingsOf(p.space), varianceOf(p.space), preprocessed}
}
