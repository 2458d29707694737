package station

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"time"
)

// replyGrace is how long a stopping station lets replies finish.
const replyGrace = 2 * time.Second

// fatalError is a fault that only a new start can mend.
type fatalError struct{ error }

func (e fatalError) Unwrap() error { return e.error }

// Run measures and publishes until ctx ends. With untilDone it also stops once
// every simulated source is used up and every output has delivered everything.
// If the store proves damaged it stops with store.ErrDamaged, and if out of date with a
// store.OutdatedError. It is called once.
func (s *Station) Run(ctx context.Context, untilDone bool) error {
	simulated := func(u *unit) bool { return u.config.Simulate != nil }
	if untilDone && !slices.ContainsFunc(s.units, simulated) {
		return ConfigError{errors.New("--until-done needs an instrument with a simulate section, since a real one is never done")}
	}
	ctx, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	measuring, stopMeasuring := context.WithCancel(ctx)
	defer stopMeasuring()
	// The outputs and the console outlast the instruments, to pass on the last results.
	publishing, stopPublishing := context.WithCancel(context.WithoutCancel(ctx))
	defer stopPublishing()

	var instruments, services sync.WaitGroup
	for _, o := range s.outputs {
		services.Go(func() { o.Run(publishing) })
	}
	if err := s.awaitComparison(ctx); err != nil {
		stopPublishing()
		services.Wait()
		return err
	}
	s.startMeasuring(measuring, &instruments, abort)
	services.Go(func() { s.budget.Run(measuring) })
	services.Go(func() { s.laboratory.Run(measuring, s.log) })
	services.Go(func() { s.serve(publishing, abort) })

	s.log.Info("the station is running", "station", s.config.Station.ID, "data", s.config.Station.DataDir, "results", s.store.Last())
	s.supervise(ctx, untilDone)

	stopMeasuring()
	instruments.Wait()
	stopPublishing()
	services.Wait()
	s.log.Info("the station has stopped", "results", s.store.Last(), "unsent", s.backlog())
	return s.whyStopped(ctx, untilDone)
}

// startMeasuring runs the instruments, and the desk that gives them remote commands.
func (s *Station) startMeasuring(ctx context.Context, running *sync.WaitGroup, abort context.CancelCauseFunc) {
	if s.desk != nil {
		running.Go(func() { s.desk.Run(ctx) })
	}
	for _, u := range s.units {
		running.Go(func() {
			if err := u.Run(ctx); err != nil {
				abort(fatalError{err})
			}
		})
	}
}

// serve answers the control socket and the console until ctx ends.
func (s *Station) serve(ctx context.Context, abort context.CancelCauseFunc) {
	server := s.controlServer()
	var serving sync.WaitGroup
	defer serving.Wait()
	serving.Go(func() {
		if err := server.Serve(s.control); !errors.Is(err, http.ErrServerClosed) {
			abort(fatalError{fmt.Errorf("the control socket has failed: %w", err)})
		}
	})
	if s.console != nil {
		serving.Go(func() { s.console.Serve(ctx, server.Handler) })
	}
	<-ctx.Done()
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), replyGrace)
	defer cancel()
	if server.Shutdown(grace) != nil {
		_ = server.Close()
	}
}

// whyStopped returns nil if the station was asked to stop, or has done all that it was to.
func (s *Station) whyStopped(ctx context.Context, untilDone bool) error {
	switch {
	case s.store.Damage() != nil:
		return s.store.Damage()
	case s.outdated() != nil && ctx.Err() == nil:
		return s.outdated()
	case errors.As(context.Cause(ctx), new(fatalError)):
		return context.Cause(ctx)
	case untilDone && !s.done():
		return ctx.Err()
	case untilDone:
		return s.heldResults()
	}
	return nil
}
