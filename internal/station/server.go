package station

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"log/slog"
	"net/http"
	"strconv"

	"spectrad/internal/api"
)

const maxRequest = 4 << 20

// Handler serves the control API. It checks nobody's identity.
func (s *Station) Handler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /api/status", func(w http.ResponseWriter, _ *http.Request) { respond(w, s.Status(), nil) })
	mux.HandleFunc("GET /api/results", s.serveResults)
	mux.HandleFunc("GET /api/tray", s.serveTray)
	mux.Handle("POST /api/orders", endpoint(s.Order))
	s.routeConsole(mux)
	s.routeLabels(mux)
	s.routeLots(mux)
	s.routeUpkeep(mux)
	mux.Handle("GET /api/trends", lookUp(s.trends))
	mux.Handle("POST /api/model", endpointUpTo(maxModelChange, s.ChangeModel))
	return mux
}

// endpoint serves a function whose request and reply are JSON.
func endpoint[Request, Reply any](do func(context.Context, Request) (Reply, error)) http.HandlerFunc {
	return endpointUpTo(maxRequest, do)
}

func endpointUpTo[Request, Reply any](limit int64, do func(context.Context, Request) (Reply, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var request Request
		decoder := json.NewDecoder(http.MaxBytesReader(w, r.Body, limit))
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(&request); err != nil {
			respond(w, nil, badRequest("the request is not understood: %v", err))
			return
		}
		reply, err := do(r.Context(), request)
		respond(w, reply, err)
	}
}

func respond(w http.ResponseWriter, body any, err error) {
	w.Header().Set("Content-Type", "application/json")
	if err != nil {
		problem := &api.Problem{Message: err.Error(), Status: http.StatusConflict}
		errors.As(err, &problem)
		w.WriteHeader(problem.Status)
		body = problem
	}
	_ = json.NewEncoder(w).Encode(body) // it fails only if the caller has gone
}

func badRequest(format string, args ...any) error {
	return &api.Problem{Message: fmt.Sprintf(format, args...), Status: http.StatusBadRequest}
}

func (s *Station) serveResults(w http.ResponseWriter, r *http.Request) {
	after, err := strconv.ParseUint(r.URL.Query().Get("after"), 10, 64)
	if err != nil {
		respond(w, nil, badRequest("after must be a result's seq, or 0"))
		return
	}
	serveLines(w, s.log, s.store.JSON(after))
}

// serveLines writes one JSON object a line. Bytes are taken to be JSON already.
func serveLines[T any](w http.ResponseWriter, log *slog.Logger, values iter.Seq2[T, error]) {
	w.Header().Set("Content-Type", "application/x-ndjson")
	for value, err := range values {
		text, isJSON := any(value).([]byte)
		if err == nil && !isJSON {
			text, err = json.Marshal(value)
		}
		if err != nil {
			log.Error("reading the store", "problem", err)
			// A broken-off reply is how the caller learns that the list is not whole.
			_ = http.NewResponseController(w).Flush()
			panic(http.ErrAbortHandler)
		}
		if _, err := w.Write(append(text, '\n')); err != nil {
			return
		}
	}
}
