package station

import (
	"context"
	"slices"
	"time"

	"spectrad/internal/api"
	"spectrad/internal/record"
	"spectrad/internal/workflow/laboratory"
	"spectrad/pipeline"
)

func (s *Station) routeLaboratory(mux *api.Mux) {
	api.Routes.Charts.Handle(mux, func(context.Context, api.None) ([]laboratory.Chart, error) { return laboratory.Charts(s.store) })
	api.Routes.Proposals.Handle(mux, func(ctx context.Context, query laboratory.Query) ([]laboratory.Proposal, error) {
		return laboratory.Propose(ctx, s.store, query, time.Now())
	})
}

// laboratoryDrift goes by the models in use, so switching to an adjusted one clears it.
func (s *Station) laboratoryDrift(u *unit) *record.Problem {
	return s.laboratory.Drift(u.Name(), func(product, model string) bool {
		return slices.ContainsFunc(u.models.Current().Products, func(p pipeline.Product) bool {
			return p.Name == product && p.Models.Lead().ID() == model
		})
	})
}
