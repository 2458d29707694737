package station

import (
	"cmp"
	"context"
	"iter"
	"strings"
	"sync"

	"spectrad/internal/api"
	"spectrad/internal/record"
	"spectrad/internal/workflow/teach"
	"spectrad/internal/workflow/teach/labels"
)

const maxNote = 1000

func (s *Station) routeLabels(mux *api.Mux) {
	// Attaching reads a sample's values before it writes them.
	var attaching sync.Mutex
	api.Routes.Label.Handle(mux, func(ctx context.Context, request []labels.Labelling) (api.None, error) {
		attaching.Lock()
		defer attaching.Unlock()
		defer s.laboratory.Changed()
		return api.None{}, labels.Attach(ctx, s.store, s.dataDir(), request)
	})
	api.Routes.Labelled.Handle(mux, func(context.Context, api.None) iter.Seq2[labels.Labelled, error] { return labels.All(s.store) })
	api.Routes.MarkExported.Handle(mux, func(_ context.Context, samples []labels.Labelled) (api.None, error) {
		return api.None{}, labels.MarkExported(s.store, samples)
	})
}

func (s *Station) routeTraining(mux *api.Mux) {
	api.Routes.Collection.Handle(mux, s.collection)
	api.Routes.Train.Handle(mux, s.train)
	api.Routes.Training.Handle(mux, always(s.trainer.State))
	api.Routes.StopTraining.Handle(mux, always(func() teach.Training {
		s.trainer.Stop()
		return s.trainer.State()
	}))
}

func columnOr(name string) string {
	return cmp.Or(strings.ToLower(strings.TrimSpace(name)), teach.DefaultColumn)
}

func (s *Station) collection(_ context.Context, query api.CollectionQuery) (teach.Collection, error) {
	u, err := s.unit(query.Instrument)
	if err != nil {
		return teach.Collection{}, err
	}
	var known []string
	for _, class := range u.Bench().Classes {
		known = append(known, class.Label)
	}
	column := columnOr(query.Column)
	samples, err := teach.Samples(s.store, u.Name(), column)
	return teach.Count(samples, column, known), err
}

// train starts a training on the instrument's labelled samples.
func (s *Station) train(_ context.Context, lesson api.Lesson) (teach.Training, error) {
	u, err := s.unit(lesson.Instrument)
	if err != nil {
		return teach.Training{}, err
	}
	if len(lesson.Note) > maxNote {
		return teach.Training{}, record.Problemf(record.Invalid, "the note may have at most %d bytes", maxNote)
	}
	column := columnOr(lesson.Column)
	samples, err := teach.Samples(s.store, u.Name(), column)
	if err != nil {
		return teach.Training{}, err
	}
	if err := teach.CheckColumn(s.store, samples, column, u.Model()); err != nil {
		return teach.Training{}, err
	}
	job, err := teach.NewJob(samples, column, strings.TrimSpace(lesson.Note), u.models.Instrument(), u.Model())
	if err != nil {
		return teach.Training{}, err
	}
	err = s.trainer.Start(job)
	return s.trainer.State(), err
}
