package station

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"log/slog"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"spectrad/internal/api"
	"spectrad/internal/record"
)

const (
	maxRequest = 4 << 20
	// maxText is the most bytes in a sample's name, a declared name or a reason.
	maxText = 256
)

// Handler serves the control API. It checks nobody's identity.
func (s *Station) Handler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /api/status", func(w http.ResponseWriter, _ *http.Request) { respond(w, s.Status(), nil) })
	mux.HandleFunc("GET /api/results", s.serveResults)
	mux.HandleFunc("GET /api/tray", s.serveTray)
	mux.Handle("POST /api/orders", endpoint(s.Order))
	s.routeConsole(mux)
	s.routeLabels(mux)
	s.routeUpkeep(mux)
	return mux
}

// endpoint serves a function whose request and reply are JSON.
func endpoint[Request, Reply any](do func(context.Context, Request) (Reply, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var request Request
		decoder := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxRequest))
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

// Order gives an instrument a command, and waits for the outcome.
func (s *Station) Order(ctx context.Context, order api.Order) (api.Reply, error) {
	u, err := s.unit(order.Instrument)
	if err != nil {
		return api.Reply{}, err
	}
	command := record.Command{
		Action: order.Action, Sample: strings.TrimSpace(order.Sample), Declared: strings.TrimSpace(order.Declared),
		AcceptChange: strings.TrimSpace(order.AcceptChange),
	}
	if !slices.Contains([]record.Action{record.TakeDark, record.TakeWhite, record.Scan, record.Abandon}, order.Action) {
		return api.Reply{}, badRequest("the action must be dark, white, scan or abandon")
	}
	if max(len(command.Sample), len(command.Declared), len(command.AcceptChange)) > maxText {
		return api.Reply{}, badRequest("a name or a reason may have at most %d bytes", maxText)
	}
	if command.AcceptChange != "" && order.Action != record.TakeWhite {
		return api.Reply{}, badRequest("only a white can accept a change")
	}
	if err := s.authorise(ctx, u, order, &command); err != nil {
		return api.Reply{}, err
	}
	outcome := u.calls.call(ctx, command)
	if order.Spectrum {
		outcome.Spectrum = api.SpectrumOf(outcome.spectrum)
	}
	return outcome.Reply, outcome.err
}

// unit finds an instrument by name. A station's only one needs none.
func (s *Station) unit(name string) (*unit, error) {
	var names []string
	for _, u := range s.units {
		if strings.EqualFold(u.config.Name, name) || (name == "" && len(s.units) == 1) {
			return u, nil
		}
		names = append(names, u.config.Name)
	}
	if name == "" {
		return nil, badRequest("the station has several instruments: choose one of %s with --instrument", strings.Join(names, ", "))
	}
	return nil, badRequest("there is no instrument %q: the station has %s", name, strings.Join(names, ", "))
}
