package library

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"spectrad/internal/spectrum"
	"spectrad/internal/train/dataset"
	"spectrad/models/kernel"
	"spectrad/models/linear"
	"spectrad/models/split"
	"spectrad/pipeline"
)

const (
	// maxReferences and maxExclusions bound the lists in a model's file, and maxDetails and maxDetail, in bytes, a specimen's columns.
	maxReferences = 5000
	maxExclusions = 2000
	maxDetails    = 16
	maxDetail     = 256
	// spaceRows are enough to fit the space in which specimens are compared.
	spaceRows = 600
	// spaceComponents tell apart the specimens of one class, which the discriminant's axes do not.
	spaceComponents = 10
	// spaceShrinkage keeps directions with under a thousandth of the variance from counting in full.
	spaceShrinkage = 1e-3
)

// Record returns a model's record of its library, but for the Digest. d and spec are what dataset.FromTable made of the table.
func Record(table *spectrum.Table, spec *pipeline.Spec, d *dataset.Set) (*pipeline.Library, error) {
	r := &pipeline.Library{Sources: table.Sources, Excluded: table.Excluded[:min(len(table.Excluded), maxExclusions)]}
	if d.Class == nil {
		whole := *d
		whole.Class = make([]int, d.Rows())
		d = &whole
	}
	specimens := specimensOf(d)
	r.Unlisted = max(len(specimens)-maxReferences, 0)
	specimens = split.Pick(specimens, kernel.EvenlySpaced(len(specimens), maxReferences))
	var err error
	r.Space, err = fitSpace(d)
	if err != nil {
		return nil, fmt.Errorf("comparing the specimens: %w", err)
	}
	placed, err := d.Transform(r.Space)
	if err != nil {
		return nil, err
	}
	points := meanScores(placed.X, specimens)
	c := newCells(table, spec)
	for i, s := range specimens {
		reference := pipeline.Reference{Specimen: c.specimen(d.Source[s.rows[0]]), Samples: len(s.rows)}
		if len(spec.Classes) > 0 {
			reference.Label = spec.Classes[s.class].Label
		}
		c.addDetails(&reference, split.Pick(d.Source, s.rows))
		for _, v := range points.RawRowView(i) {
			reference.Point = append(reference.Point, spectrum.Round(v, 4))
		}
		r.Specimens = append(r.Specimens, reference)
	}
	return r, nil
}

// addDetails gives a specimen its voucher, and the other cells on which its rows agree.
func (c cells) addDetails(reference *pipeline.Reference, rows []*spectrum.Row) {
	for _, column := range c.table.Columns {
		isLabel := reference.Label != "" && column.Name == c.labels.Name
		if isLabel || column.Name == c.specimens.Name && !isVoucher(column) || slices.Contains(c.spec.Features, column.Name) {
			continue
		}
		text := c.sharedCell(column, rows)
		switch {
		case text == "" || len(text) > maxDetail || len(column.Name) > maxDetail:
		case isVoucher(column):
			reference.Voucher = text
		case reference.Details == nil:
			reference.Details = map[string]string{column.Name: text}
		case len(reference.Details) < maxDetails:
			reference.Details[column.Name] = text
		}
	}
}

func isVoucher(column spectrum.Column) bool {
	return spectrum.SameName(column.Name, spectrum.VoucherColumn)
}

// sharedCell is what all rows have in a column, of those that have anything, and "" if they differ.
func (c cells) sharedCell(column spectrum.Column, rows []*spectrum.Row) (shared string) {
	for _, row := range rows {
		text := c.cell(column, row)
		if shared == "" {
			shared = text
		}
		if text != "" && text != shared {
			return ""
		}
	}
	return shared
}

// fitSpace returns the chain into the space in which specimens are compared. After a first derivative, it has
// the axes of a linear discriminant (Rao 1948), and the leading principal components, each of about unit spread.
func fitSpace(d *dataset.Set) (pipeline.Chain, error) {
	part := d.Subset(split.Subsample(d.Group, d.Class, spaceRows, 0))
	chain, part, err := dataset.FirstDerivative(d.WideWindow()).Filter(part)
	if err != nil {
		return nil, err
	}
	pca, err := linear.Decompose(part.X)
	if errors.Is(err, linear.ErrConstant) {
		// Every specimen is as near as any other.
		return pipeline.Chain{{Name: "references", Step: &pipeline.Affine{Weights: make([]float64, d.Width()), Offset: []float64{0}}}}, nil
	}
	if err != nil {
		return nil, err
	}
	axes := pca.Scaled(pca.Whitening(spaceShrinkage)[:min(pca.Rank(), spaceComponents)]).Weights
	// Together the components count as much as one axis of the discriminant.
	axes.Scale(1/math.Sqrt(spaceComponents), axes)
	if d.Classes > 1 {
		discriminant, err := pca.Classes(part.Class, d.Classes).Discriminant(spaceShrinkage)
		if err != nil {
			return nil, err
		}
		both := new(mat.Dense)
		both.Stack(axes, discriminant.Axes)
		axes = both
	}
	lifted := pca.Lift(linear.Affine{Weights: axes, Offset: make([]float64, axes.RawMatrix().Rows)})
	weights := kernel.Flatten(lifted.Weights)
	for i, w := range weights {
		weights[i] = spectrum.Round(w, 6) // which shortens the file
	}
	return append(chain, pipeline.Link{Name: "references", Step: &pipeline.Affine{Weights: weights, Offset: lifted.Offset}}), nil
}
