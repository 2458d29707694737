package station

import (
	"context"
	"net/http"
	"sync"

	"spectrad/internal/api"
	"spectrad/internal/labels"
)

func (s *Station) routeLabels(mux *http.ServeMux) {
	// Attaching reads a sample's values before it writes them.
	var attaching sync.Mutex
	mux.Handle("POST /api/labels", endpoint(func(ctx context.Context, request []api.Labelling) (struct{}, error) {
		attaching.Lock()
		defer attaching.Unlock()
		return struct{}{}, labels.Attach(ctx, s.store, string(s.config.Station.DataDir), request)
	}))
	mux.HandleFunc("GET /api/labels", func(w http.ResponseWriter, _ *http.Request) { serveLines(w, s.log, labels.All(s.store)) })
}
