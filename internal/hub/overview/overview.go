// Package overview answers a hub's page: how the stations stand, what a search finds, and which instrument differs from
// the rest. Every reply is bounded, and none takes longer as results accumulate.
package overview

import (
	"cmp"
	"context"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"spectrad/internal/api"
	"spectrad/internal/connect/rollout"
	"spectrad/internal/hub/database"
)

const (
	// surveyEvery is the least time between two surveys. On a large fleet the rest is restFactor times the work, so that
	// they take a tenth of one processor.
	surveyEvery = 2 * time.Second
	restFactor  = 9
	// catchUpTime is how long a survey goes on summing a backlog before it compares what there is.
	catchUpTime = time.Minute
)

// Overview is safe for concurrent use.
type Overview struct {
	db  *database.DB
	log *slog.Logger

	// mu is held while the fleet is read, so that many browsers cost no more than one.
	mu     sync.Mutex
	latest snapshot

	survey atomic.Pointer[survey]
	// unsummed counts the results that comparisons are yet to take in.
	unsummed atomic.Uint64
}

// survey is what takes too long to find out for each request.
type survey struct {
	series []Offered
	// These are by station.
	outliers map[string][]Outlier
	slots    map[string][]rollout.Slot
	orders   map[string][]database.Order
}

// Catalogue lists the series, first those in which an instrument stands out.
type Catalogue struct {
	Series []Offered `json:"series"`
	// Unsummed counts the results that are archived, but not yet in the comparisons.
	Unsummed uint64 `json:"unsummed"`
}

// Offered is a series, with the number of instruments that stand out in it.
type Offered struct {
	database.Listed
	Outliers int `json:"outliers"`
}

// Outlier is a series in which one of a station's instruments stands out.
type Outlier struct {
	database.Series
	Instrument string `json:"instrument"`
}

// New returns one that compares nothing until it is run.
func New(db *database.DB, log *slog.Logger) *Overview {
	o := &Overview{db: db, log: log}
	o.survey.Store(&survey{series: []Offered{}})
	return o
}

// Run keeps the daily sums and the list of outliers up to date, until ctx ends.
func (o *Overview) Run(ctx context.Context) {
	// The tables may not have been made yet.
	reported := true
	for ctx.Err() == nil {
		began := time.Now()
		err := o.takeSurvey(ctx)
		if err != nil && !reported && ctx.Err() == nil {
			o.log.Warn("instruments cannot be compared for now", "problem", err)
		}
		reported = err != nil
		rest := surveyEvery
		if err == nil && o.unsummed.Load() == 0 {
			rest = min(max(rest, restFactor*time.Since(began)), catchUpTime)
		}
		select {
		case <-time.After(rest):
		case <-ctx.Done():
		}
	}
}

// takeSurvey sums the new results, compares every series, and reads how the rollouts stand.
func (o *Overview) takeSurvey(ctx context.Context) error {
	now, err := o.snapshot(ctx)
	if err != nil {
		return err
	}
	if err := o.catchUp(ctx, now.Fleet); err != nil {
		return err
	}
	list, err := o.db.SeriesSince(ctx, firstDay(now.Time))
	if err != nil {
		return err
	}
	s := &survey{series: []Offered{}, outliers: map[string][]Outlier{}}
	for _, listed := range list {
		c, err := o.compare(ctx, listed.Series, now)
		if err != nil {
			return err
		}
		s.series = append(s.series, Offered{Listed: listed, Outliers: c.Outliers})
		for _, in := range c.Instruments[:c.Outliers] {
			s.outliers[in.Station] = append(s.outliers[in.Station], Outlier{Series: listed.Series, Instrument: in.Instrument})
		}
	}
	slices.SortStableFunc(s.series, func(a, b Offered) int { return cmp.Compare(b.Outliers, a.Outliers) })
	if err := s.addModels(ctx, o.db); err != nil {
		return err
	}
	o.survey.Store(s)
	return nil
}

func (o *Overview) catchUp(ctx context.Context, fleet database.Fleet) error {
	began := time.Now()
	for {
		left, err := o.db.Summarise(ctx, fleet)
		if err != nil {
			return err
		}
		o.unsummed.Store(left)
		if left == 0 || time.Since(began) > catchUpTime {
			return nil
		}
	}
}

func (o *Overview) series(context.Context, api.None) (Catalogue, error) {
	return Catalogue{Series: o.survey.Load().series, Unsummed: o.unsummed.Load()}, nil
}
