package train

import (
	"slices"

	"spectrad/models/linear"
	"spectrad/models/pls"
	"spectrad/pipeline"
)

// pcaComponents describes the leading principal components.
func pcaComponents(pca *linear.PCA, count int) *pipeline.Components {
	rows := float64(pca.Scores.RawMatrix().Rows)
	c := &pipeline.Components{Method: pipeline.PCA, Mean: pca.Mean}
	for _, variance := range pca.Variances[:count] {
		c.Variances = append(c.Variances, variance*rows/(rows-1))
		c.ExplainedX = append(c.ExplainedX, variance/pca.Total)
	}
	return c
}

// plsComponents describes the leading components of a PLS model. It is nil if there are none.
func plsComponents(m *pls.Model, count int) *pipeline.Components {
	if m.Components() == 0 {
		return nil
	}
	c := &pipeline.Components{Method: pipeline.PLS, Mean: slices.Clone(m.Mean())}
	for a := range min(count, m.Components()) {
		component := m.Component(a)
		c.Variances = append(c.Variances, component.Variance)
		c.ExplainedX = append(c.ExplainedX, component.ExplainedX)
		c.ExplainedY = append(c.ExplainedY, component.ExplainedY)
		c.Rotations = append(c.Rotations, component.Rotation...)
		c.Loadings = append(c.Loadings, component.Loading...)
	}
	return c
}
