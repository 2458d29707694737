package station

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"spectrad/acquire"
	"spectrad/internal/api"
	"spectrad/internal/labels"
	"spectrad/internal/record"
	"spectrad/internal/teach"
	"spectrad/pipeline"
)

const maxNote = 1000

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
		return api.Training{}, api.BadRequest("the note may have at most %d bytes", maxNote)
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
			return api.BadRequest("a sample with values needs a name or a specimen, of at most %d bytes", maxText)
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
	if err := labels.AttachMeasured(u.store, api.Labelling{Seq: seq, Values: expected.values}, measured.Spectrum); err != nil {
		u.log.Warn("a sample could not be labelled", "seq", seq, "problem", err)
		return fmt.Errorf("result %d is stored, but without its values: %w", seq, err)
	}
	return nil
}
