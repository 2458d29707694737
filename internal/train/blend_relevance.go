package train

import (
	"slices"

	"gonum.org/v1/gonum/mat"

	"spectrad/internal/train/dataset"
	"spectrad/models/ard"
	"spectrad/models/linear"
	"spectrad/models/parallel"
	"spectrad/models/split"
)

const (
	// relevanceInputs is how many of the best linear members are tried with automatic relevance determination.
	relevanceInputs = 2
	// relevanceFolds is few, since these members have no held-out form but refitting.
	relevanceFolds = 5
)

// relevanceMembers start from the best linear members, and learn which channels matter.
func (b *blend) relevanceMembers(linears []member) ([]member, error) {
	members := slices.Clone(linears[:min(relevanceInputs, len(linears))])
	err := parallel.For(b.ctx, len(members), func(i int) error {
		m := &members[i]
		m.relevance = true
		x, err := b.allRows(m.input)
		if err != nil {
			return err
		}
		m.held = b.crossValidateRelevance(*m, split.Rows(x, b.rows))
		if m.held != nil {
			m.loss = b.squaredError(m.held)
		}
		return nil
	})
	return slices.DeleteFunc(members, func(m member) bool { return m.held == nil }), err
}

// crossValidateRelevance returns the held-out outputs for the tuning rows x, or nil if a fold leaves nothing to learn from.
func (b *blend) crossValidateRelevance(m member, x *mat.Dense) *mat.Dense {
	fit := b.relevanceFitter(m)
	var held []float64
	for blocks := range slices.Chunk(b.blocks, (len(b.blocks)+relevanceFolds-1)/relevanceFolds) {
		test := slices.Concat(blocks...)
		train := split.Complement(test, len(b.rows))
		model, err := fit(split.Rows(x, train), split.Rows(b.y, train))
		if err != nil {
			return nil
		}
		held = append(held, model.Apply(split.Rows(x, test)).RawMatrix().Data...)
	}
	return mat.NewDense(len(held), 1, held)
}

// relevanceFitter returns the function that fits a member to some rows of its input.
func (b *blend) relevanceFitter(m member) func(x, y *mat.Dense) (linear.Affine, error) {
	pca := m.input.pca
	basis := pca.Lift(leadingScores(pca)).Weights
	setting := ard.Setting{Shrinkage: m.shrinkage(pca)}
	if b.all.NarrowWindow() > 0 {
		setting.Reach = dataset.ChannelsPerWindow // a band is no narrower than the filter leaves it
	}
	return func(x, y *mat.Dense) (linear.Affine, error) { return ard.Fit(x, y, basis, setting) }
}
