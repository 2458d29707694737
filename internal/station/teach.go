package station

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"spectrad/acquire"
	"spectrad/internal/api"
	"spectrad/internal/labels"
	"spectrad/internal/record"
	"spectrad/internal/teach"
	"spectrad/internal/train/report"
	"spectrad/pipeline"
)

const (
	maxNote   = 1000
	maxUpload = 256 << 20
)

func (s *Station) routeTeaching(mux *http.ServeMux) {
	shelf := s.trainer.Shelf
	mux.Handle("GET /api/collection", lookUp(s.collection))
	mux.Handle("POST /api/training", endpoint(s.train))
	mux.HandleFunc("GET /api/training", func(w http.ResponseWriter, _ *http.Request) { respond(w, s.trainer.State(), nil) })
	mux.HandleFunc("POST /api/training/stop", func(w http.ResponseWriter, _ *http.Request) {
		s.trainer.Stop()
		respond(w, s.trainer.State(), nil)
	})
	mux.Handle("GET /api/shelf", lookUp(func(context.Context, url.Values) ([]api.Shelved, error) { return shelf.List() }))
	mux.HandleFunc("POST /api/shelf", func(w http.ResponseWriter, r *http.Request) {
		file, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxUpload))
		if err != nil {
			respond(w, nil, badRequest("the model did not arrive whole, or is over the limit of 256 MiB: %v", err))
			return
		}
		shelved, err := shelf.Add(file)
		respond(w, shelved, err)
	})
	mux.Handle("GET /api/shelf/report", document(func(page *bytes.Buffer, query url.Values) error {
		model, err := shelf.Load(query.Get("id"))
		if err != nil {
			return err
		}
		return report.OfModel(model).WriteHTML(page)
	}))
}

func columnOr(name string) string {
	return cmp.Or(strings.ToLower(strings.TrimSpace(name)), teach.DefaultColumn)
}

func (s *Station) collection(_ context.Context, query url.Values) (api.Collection, error) {
	u, err := s.unit(query.Get("instrument"))
	if err != nil {
		return api.Collection{}, err
	}
	var known []string
	for _, class := range u.bench().Classes {
		known = append(known, class.Label)
	}
	column := columnOr(query.Get("column"))
	samples, err := teach.Samples(s.store, u.config.Name, column)
	return teach.Count(samples, column, known), err
}

// train gives the new model the instrument's set-up, and the trade names of the model in use.
func (s *Station) train(_ context.Context, lesson api.Lesson) (api.Training, error) {
	u, err := s.unit(lesson.Instrument)
	if err != nil {
		return api.Training{}, err
	}
	if len(lesson.Note) > maxNote {
		return api.Training{}, badRequest("the note may have at most %d bytes", maxNote)
	}
	setup := u.config.Setup
	job := teach.Job{Column: columnOr(lesson.Column), Names: teach.NamesOf(u.model()), Setup: pipeline.Setup{
		Instrument: cmp.Or(setup.Instrument, u.state.Load().Link.Device.Model), Accessory: setup.Accessory, Resolution: setup.Resolution,
		Spots: u.config.Spots, Note: strings.TrimSpace(lesson.Note),
	}}
	samples, err := teach.Samples(s.store, u.config.Name, job.Column)
	if err == nil {
		job.Table, err = labels.Table(samples)
	}
	if err == nil {
		err = s.trainer.Start(job)
	}
	return s.trainer.State(), err
}

// specimen is a sample whose values are known before it is measured.
type specimen struct {
	sample string
	values map[string]string
}

// expect notes a scan's values for its result, which the instrument's button may be the one to bring about.
func (u *unit) expect(caller api.Caller, order api.Order, command *record.Command) error {
	switch {
	case order.Action != record.Scan:
	case len(order.Values) == 0:
		u.expected.Store(nil)
	case caller.Role != api.Administrator:
		return &api.Problem{Message: "only an administrator may label samples", Status: http.StatusForbidden}
	default:
		command.Sample = cmp.Or(command.Sample, strings.TrimSpace(order.Values["specimen"]))
		if command.Sample == "" || len(command.Sample) > maxText {
			return badRequest("a sample with values needs a name or a specimen, of at most %d bytes", maxText)
		}
		u.expected.Store(&specimen{command.Sample, order.Values})
	}
	return nil
}

// label attaches the values that were expected for a sample, unless it is a bad scan.
func (u *unit) label(seq uint64, measured *acquire.Measured) error {
	expected := u.expected.Load()
	if expected == nil || expected.sample != measured.Sample || !u.expected.CompareAndSwap(expected, nil) || measured.Fault != "" {
		return nil
	}
	err := errors.New("a label is for one spectrum: scan a tray with --declared, and see `export kernels`")
	if measured.Image == nil {
		err = labels.AttachMeasured(u.store, api.Labelling{Seq: seq, Values: expected.values}, measured.Spectrum)
	}
	if err != nil {
		u.log.Warn("a sample could not be labelled", "seq", seq, "problem", err)
		return fmt.Errorf("result %d is stored, but without its values: %w", seq, err)
	}
	return nil
}
