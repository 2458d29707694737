package transfer

import (
	"slices"

	"gonum.org/v1/gonum/stat"

	"spectrad/pipeline"
)

// withoutCorrector is the spec to fit a transfer or an adjustment with. What is usual for the instrument is theirs to correct.
func withoutCorrector(spec pipeline.Spec) pipeline.Spec {
	spec.Corrector = nil
	return spec
}

// restoreCorrector gives a spec a corrector again, with limits under which some rows, as its Transfer leaves them, are undisturbed.
func restoreCorrector(spec *pipeline.Spec, original *pipeline.Corrector, rows [][]float64) error {
	const (
		// The quantile is low enough to pass over a few foreign samples, and the margin allows twice their amounts.
		quantile = 0.8
		margin   = 4
	)
	if original == nil {
		return nil
	}
	transfer, err := spec.Transfer.Compile(len(rows[0]))
	if err != nil {
		return err
	}
	plan, err := original.Compile(spec.Axis.Len())
	if err != nil {
		return err
	}
	var signs []pipeline.Signs
	var noises []float64
	for _, row := range rows {
		moved, _ := transfer.Run(row, make([]float64, transfer.Work()))
		if moved == nil {
			continue
		}
		s := plan.Examine(moved[:spec.Axis.Len()], make([]float64, plan.Work()))
		if s.Statistics != nil {
			signs = append(signs, s)
			noises = append(noises, pipeline.RelativeNoise(row[:spec.Axis.Len()]))
		}
	}
	usual := func(figure func(i int) float64) float64 {
		figures := []float64{0}
		for i := range signs {
			figures = append(figures, figure(i))
		}
		slices.Sort(figures)
		return stat.Quantile(quantile, stat.Empirical, figures, nil)
	}
	c := *original
	c.UsualMisfit = max(c.UsualMisfit, usual(func(i int) float64 { return signs[i].Misfit }))
	c.NoiseLimit = max(c.NoiseLimit, 2*usual(func(i int) float64 { return noises[i] }))
	c.Disturbances = slices.Clone(c.Disturbances)
	for cause := range c.Disturbances {
		d := &c.Disturbances[cause]
		d.Limit = max(d.Limit, margin*usual(func(i int) float64 { return signs[i].Statistics[cause] / c.Inflation(signs[i]) }))
	}
	spec.Corrector = &c
	return nil
}
