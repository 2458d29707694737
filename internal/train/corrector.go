package train

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"spectrad/internal/spectrum"
	"spectrad/internal/train/dataset"
	"spectrad/internal/vec"
	"spectrad/models/kernel"
	"spectrad/models/linear"
	"spectrad/models/split"
	"spectrad/pipeline"
)

// corrector returns one that can put the disturbances on a spectrum, but not yet find them.
func (o optics) corrector(disturbances []disturbance) *pipeline.Corrector {
	const (
		// digits of a shape are more than its physics is known to, and keep the model's file small.
		digits = 6
		// A disturbance under one part in negligibleParts of the largest is ignored.
		negligibleParts = 100
	)
	c := &pipeline.Corrector{Logarithmic: o.base == dataset.Log, Breaks: o.breaks()}
	for _, d := range disturbances {
		shapes := slices.Concat(d.shapes...)
		for i, v := range shapes {
			shapes[i] = spectrum.Round(v, digits)
		}
		c.Disturbances = append(c.Disturbances, pipeline.Disturbance{
			Code: d.code, Shapes: shapes, Negligible: d.largest / negligibleParts, Tolerated: d.largest,
		})
	}
	return c
}

// fitCorrector returns a corrector without limits, which tolerates the largest of each disturbance. It is nil for
// separate bands, and for one class, whose model must take any deviation for an adulteration.
func fitCorrector(d *dataset.Set) (*pipeline.Corrector, error) {
	const leastRows = 10 // to tell what is usual
	if d.NarrowWindow() == 0 || d.Classes == 1 || d.Rows() < leastRows {
		return nil, nil
	}
	d = d.Channels()
	o := opticsOf(d)
	base := o.base.Chain(d)
	based, err := d.Transform(base)
	if err != nil {
		return nil, err
	}
	view, rows, err := correctorView(based, o.joins())
	if err != nil {
		return nil, err
	}
	shrinkage, err := likeliestShrinkage(rows)
	if err != nil {
		return nil, err
	}
	covariance := shrunkCovariance(rows.X, shrinkage)
	// A regression may well need all the precision that its instrument has, and so must its corrector.
	if d.Class != nil {
		field, err := sampleField(d)
		if err != nil {
			return nil, err
		}
		field, err = field.transform(slices.Concat(base, view))
		if err != nil {
			return nil, err
		}
		field.addNoise(covariance)
	}
	whitening, err := whiteningOf(covariance)
	if err != nil {
		return nil, err
	}
	view = append(view, pipeline.Link{Name: "whiten", Step: affine(linear.Affine{Weights: whitening, Offset: make([]float64, rows.Width())})})
	c := o.corrector(o.disturbances(based))
	c.View = slices.Concat(base, view)
	for i, cause := range c.Disturbances {
		const tail = 0.05
		depths := ecdfOf(split.Indices(d.Rows()), func(row int) float64 { return pipeline.Depth(based.X.RawRowView(row), cause.Shapes) })
		c.Disturbances[i].Usual = pipeline.Range{Low: depths.quantile(tail), High: depths.quantile(1 - tail)}
	}
	return c, fitEstimator(c, view, d.Axis.Len())
}

// correctorKey stands for all that fitCorrector depends on.
type correctorKey struct {
	rowsKey
	classes int
}

func (f *fitting) correctorKeyOf(d *dataset.Set) correctorKey {
	return correctorKey{rowsKey: f.shared.keyOf(d, d.Group), classes: d.Classes}
}

// correctorView is a first derivative, which leaves out the baseline, and the jumps at the joins, which a filter would blur.
// It is without the outermost channels, since what a shift brings in there is unknown.
func correctorView(d *dataset.Set, joins []int) (pipeline.Chain, *dataset.Set, error) {
	const (
		mostCropped = 5
		// One channel in so many, at most, goes at each end.
		croppedParts = 20
	)
	cropped := min(mostCropped, d.Axis.Len()/croppedParts)
	inner := *d
	inner.Axis.X = d.Axis.X[cropped : d.Axis.Len()-cropped]
	return fitView(pipeline.Chain{
		{Name: "jumps", Step: &pipeline.Jumps{After: joins}},
		{Name: "crop", Features: len(joins), Step: &pipeline.Select{Keep: split.Indices(d.Axis.Len() - cropped)[cropped:]}},
		viewFilter(&inner, 1, len(joins)),
	}, &inner)
}

// likeliestShrinkage is the one under which a normal distribution of most specimens gives the others the highest likelihood.
func likeliestShrinkage(d *dataset.Set) (float64, error) {
	const (
		heldOut = 0.25
		// decades of shrinkage are tried, from 1 down.
		decades = 9
	)
	fold := split.Random(d.Group, nil, heldOut, 0)
	if len(fold.Train) < 2 || len(fold.Test) == 0 {
		return 1, nil
	}
	train := split.Rows(d.X, fold.Train)
	mean := linear.Means(train)
	variances, axes, err := vec.Eigen(meanSquares(linear.Centred(train, mean)))
	if err != nil {
		return 0, err
	}
	spread := meanSquares(vec.Mul(linear.Centred(split.Rows(d.X, fold.Test), mean), axes))
	unit := stat.Mean(variances, nil)
	deviances := make([]float64, decades)
	for decade := range deviances {
		for j, variance := range variances {
			shrunk := max(variance, 0) + unit*math.Pow10(-decade)
			deviances[decade] += math.Log(shrunk) + spread.At(j, j)/shrunk
		}
	}
	return math.Pow10(-floats.MinIdx(deviances)), nil
}

// fitEstimator sets how a corrector estimates the amounts of its shapes, given the part of its view that is linear.
// Each amount has a normal prior whose standard deviation is the largest size.
func fitEstimator(c *pipeline.Corrector, view pipeline.Chain, channels int) error {
	plan, err := view.Compile(channels)
	if err != nil {
		return err
	}
	work := make([]float64, plan.Work())
	origin, _ := plan.Run(make([]float64, channels), work)
	origin = slices.Clone(origin)
	var priors []float64
	for _, d := range c.Disturbances {
		for shape := range slices.Chunk(d.Shapes, channels) {
			response, _ := plan.Run(shape, work)
			vec.Axpy(-1, origin, response)
			c.Responses = append(c.Responses, response...)
			priors = append(priors, 1/(d.Tolerated*d.Tolerated))
		}
	}
	precision := vec.Gram(mat.NewDense(len(priors), plan.Out(), c.Responses))
	precision.Add(precision, mat.NewDiagDense(len(priors), priors))
	covariance, err := inverseOf(precision)
	if err != nil {
		return err
	}
	c.Covariance = kernel.Flatten(covariance)
	from := 0
	for i, d := range c.Disturbances {
		to := from + len(d.Shapes)/channels
		own, err := inverseOf(mat.DenseCopyOf(covariance.Slice(from, to, from, to)))
		if err != nil {
			return err
		}
		c.Disturbances[i].Precision = kernel.Flatten(own)
		from = to
	}
	return nil
}

// inverseOf inverts a positive definite matrix, which it overwrites.
func inverseOf(a *mat.Dense) (*mat.Dense, error) {
	whitening, err := whiteningOf(a)
	if err != nil {
		return nil, err
	}
	return vec.Gram(whitening.T()), nil
}
