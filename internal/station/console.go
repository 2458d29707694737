package station

import (
	"bytes"
	"context"
	"net/http"
	"net/url"

	"spectrad/internal/api"
	"spectrad/internal/consignment"
	"spectrad/internal/console"
	"spectrad/internal/teach"
)

// openConsole also readies what the page and the command line share.
func (s *Station) openConsole() error {
	s.consignments = consignment.NewLedger(s.store)
	s.trainer = &teach.Trainer{Shelf: s.shelf()}
	s.closers = append(s.closers, s.trainer.Close)
	if s.config.Console == nil {
		return nil
	}
	certificate, err := s.config.Console.Certificate()
	if err != nil {
		return ConfigError{err}
	}
	s.console, err = console.Open(console.Options{
		Listen: s.config.Console.Listen, DataDir: string(s.config.Station.DataDir), Certificate: certificate, Log: s.log,
	})
	if err == nil {
		s.closers = append(s.closers, s.console.Close)
	}
	return err
}

// Console is kept out of Status, which is published and logged, since its address may hold the token.
func (s *Station) Console() api.Console {
	if s.console == nil {
		return api.Console{}
	}
	return api.Console{Address: s.console.Address()}
}

// routeConsole adds what the operator's page needs beyond status and orders.
func (s *Station) routeConsole(mux *http.ServeMux) {
	mux.HandleFunc("GET /api/console", func(w http.ResponseWriter, _ *http.Request) { respond(w, s.Console(), nil) })
	mux.Handle("GET /api/bench", aboutUnit(s, (*unit).bench))
	mux.Handle("GET /api/live", aboutUnit(s, (*unit).live))
	mux.Handle("GET /api/line", lookUp(s.line))
	mux.Handle("POST /api/button", endpoint(s.claimButton))
	s.routeConsignments(mux)
	s.routeTeaching(mux)
	s.routeLookingBack(mux)
}

// question is a function of a GET's parameters.
type question[Reply any] = func(context.Context, url.Values) (Reply, error)

// lookUp serves a question whose reply is JSON.
func lookUp[Reply any](do question[Reply]) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		reply, err := do(r.Context(), r.URL.Query())
		respond(w, reply, err)
	}
}

// aboutUnit serves a function of the instrument that a GET names.
func aboutUnit[Reply any](s *Station, do func(*unit) Reply) http.HandlerFunc {
	return lookUp(func(_ context.Context, query url.Values) (reply Reply, err error) {
		u, err := s.unit(query.Get("instrument"))
		if err != nil {
			return reply, err
		}
		return do(u), nil
	})
}

// document serves a page of HTML once it is whole, so that a failure is never taken for a short report.
func document(write func(*bytes.Buffer, url.Values) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var page bytes.Buffer
		if err := write(&page, r.URL.Query()); err != nil {
			respond(w, nil, err)
			return
		}
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = page.WriteTo(w) // it fails only if the caller has gone
	}
}

func (u *unit) bench() api.Bench {
	state := u.state.Load()
	bench := api.Bench{Spots: u.config.Spots, FromFiles: state.Link.Feed, Automatic: state.Settings.Automatic, Classes: []api.Class{}}
	if model := u.model(); model != nil {
		bench.Note = model.Setup.Note
		for _, class := range model.Classes {
			bench.Classes = append(bench.Classes, api.Class{Label: class.Label, Synonyms: class.Synonyms})
		}
	}
	return bench
}

// live calibrates the frame on the caller's time. The instrument only ever leaves a pointer to it.
func (u *unit) live() api.Live {
	progress := u.progress.Load()
	if progress == nil {
		return api.Live{}
	}
	live := api.Live{Target: progress.Target, Scan: progress.Scan, Scans: progress.Scans}
	if progress.Live != nil {
		live.Spectrum = api.SpectrumOf(progress.Live())
	}
	return live
}
