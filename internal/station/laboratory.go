package station

import (
	"context"
	"time"

	"spectrad/internal/api"
	"spectrad/internal/workflow/laboratory"
)

func (s *Station) routeLaboratory(mux *api.Mux) {
	api.Routes.Charts.Handle(mux, func(context.Context, api.None) ([]laboratory.Chart, error) { return laboratory.Charts(s.store) })
	api.Routes.Proposals.Handle(mux, func(ctx context.Context, query laboratory.Query) ([]laboratory.Proposal, error) {
		return laboratory.Propose(ctx, s.store, query, time.Now())
	})
}
