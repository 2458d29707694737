package station

import (
	"context"
	"iter"
	"sync"
	"time"

	"spectrad/internal/api"
	"spectrad/internal/record"
	"spectrad/internal/workflow/teach/labels"
)

func (s *Station) routeLibrary(mux *api.Mux) {
	// Importing measures what is stored before it adds to that.
	var importing sync.Mutex
	api.Routes.Import.Handle(mux, func(_ context.Context, batch labels.Import) (api.None, error) {
		importing.Lock()
		defer importing.Unlock()
		return api.None{}, s.importSamples(batch)
	})
	api.Routes.Library.Handle(mux, s.library)
}

// importSamples refuses spectra that the model in use could not read, since no model of them would fit the instrument either.
func (s *Station) importSamples(batch labels.Import) error {
	u, err := s.unit(batch.Instrument)
	if err != nil {
		return err
	}
	batch.Instrument = u.Name()
	if u.models.Instrument().Config.Capabilities().TakesPictures {
		return record.Problemf(record.Invalid, "an imager's library stays in its folder: run `spectrad train` on that")
	}
	for _, sample := range batch.Samples {
		if u.Model() == nil || sample.Spectrum == nil || sample.IsExcluded() {
			continue
		}
		if err := u.Model().Reads(sample.Axis(), sample.Spectrum.Quantity); err != nil {
			return record.Problemf(record.Invalid, "%q does not go with the model in use: %v", sample.Sample, err)
		}
	}
	return labels.Add(s.store, batch, s.config.Station.DiskBudget.Bytes, time.Now())
}

func (s *Station) library(_ context.Context, query api.InstrumentQuery) iter.Seq2[labels.Labelled, error] {
	return func(yield func(labels.Labelled, error) bool) {
		u, err := s.unit(query.Instrument)
		if err != nil {
			yield(labels.Labelled{}, err)
			return
		}
		samples, err := labels.Library(s.store, u.Name())
		if err != nil {
			yield(labels.Labelled{}, err)
			return
		}
		for _, sample := range samples {
			if !yield(sample, nil) {
				return
			}
		}
	}
}
