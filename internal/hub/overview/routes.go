package overview

import (
	"context"
	"net/http"
	"slices"
	"time"

	"spectrad/internal/api"
	"spectrad/internal/hub/database"
	"spectrad/internal/record"
)

// Routes has the calls of a hub's page, beside those that its console answers.
var Routes, allRoutes = api.ReadTable[Table]()

// Table is written as an api.Table is.
type Table struct {
	HubFleet   api.JSON[FleetQuery, Fleet]          `route:"GET /api/hub/fleet" role:"operator" doc:"How the stations stand, worst first"`
	HubSearch  api.JSON[SearchQuery, database.Page] `route:"GET /api/hub/search" role:"operator" doc:"A page of the results that a filter picks, newest first"`
	HubSeries  api.JSON[api.None, Catalogue]        `route:"GET /api/hub/series" role:"operator" doc:"What instruments can be compared by"`
	HubCompare api.JSON[CompareQuery, Comparison]   `route:"GET /api/hub/compare" role:"operator" doc:"The instruments against the fleet's median, furthest first"`
}

// AllRoutes lists the rows of the Table, in its order.
func AllRoutes() []api.Route { return slices.Clone(allRoutes) }

// Handler answers callers whom a console has identified.
func (o *Overview) Handler() http.Handler {
	mux := api.NewMux(o.log)
	Routes.HubFleet.Handle(mux, o.fleet)
	Routes.HubSearch.Handle(mux, o.search)
	Routes.HubSeries.Handle(mux, o.series)
	Routes.HubCompare.Handle(mux, o.comparison)
	return mux
}

// SearchQuery picks results. The fields after Station are those of the Next of the page before.
type SearchQuery struct {
	api.ResultQuery
	Station     string    `json:"station,omitempty"`
	NextTime    time.Time `json:"next_time,omitzero"`
	NextStation string    `json:"next_station,omitempty"`
	NextStore   string    `json:"next_store,omitempty"`
	NextSeq     uint64    `json:"next_seq,omitempty"`
}

// maxTerms bounds the lists in a search, each of whose items is a condition in its query.
const maxTerms = 32

func (o *Overview) search(ctx context.Context, q SearchQuery) (database.Page, error) {
	if len(q.Attached)+len(q.Statuses)+len(q.Verdicts) > maxTerms {
		return database.Page{}, record.Problemf(record.Invalid, "a search may have at most %d fields, statuses and verdicts", maxTerms)
	}
	filter := database.Filter{Filter: record.Filter(q.ResultQuery), Station: q.Station}
	return o.db.Browse(ctx, filter, database.Position{Time: q.NextTime, Station: q.NextStation, Store: q.NextStore, Seq: q.NextSeq})
}
