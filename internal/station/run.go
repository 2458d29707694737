package station

import (
	"context"
	"errors"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"github.com/coreos/go-systemd/v22/daemon"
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
	stopServing := func() {}
	defer func() { stopServing() }()
	serve := sync.OnceFunc(func() { stopServing = s.lasting.serve(s.controlServer(), abort) })
	for current := s; ; {
		next, err := current.runAndHandOver(ctx, untilDone, serve, abort)
		if next == nil {
			return err
		}
		current = next
		// The earlier configuration's models are garbage now.
		debug.FreeOSMemory()
	}
}

// runAndHandOver returns the station of the next configuration, or nil if there is to be none.
func (s *Station) runAndHandOver(ctx context.Context, untilDone bool, serve func(), abort context.CancelCauseFunc) (*Station, error) {
	defer close(s.ended)
	next, err := s.run(ctx, untilDone, serve, abort)
	if next == nil {
		return nil, err
	}
	return s.handOver(*next)
}

// run works under one configuration, and returns the next if there is one.
func (s *Station) run(ctx context.Context, untilDone bool, serve func(), abort context.CancelCauseFunc) (*plan, error) {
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
		return nil, err
	}
	s.startMeasuring(measuring, &instruments, abort)
	services.Go(func() { s.budget.Run(measuring) })
	services.Go(func() { s.laboratory.Run(measuring, s.log) })
	if s.console != nil {
		services.Go(func() { s.console.Serve(publishing, s.handler) })
	}
	serve()

	s.log.Info("the station is running", "station", s.config.Station.ID, "data", s.config.Station.DataDir, "results", s.store.Last())
	next := s.superviseUntilReload(ctx, untilDone)

	stopMeasuring()
	instruments.Wait()
	stopPublishing()
	services.Wait()
	if next != nil {
		return next, nil
	}
	s.log.Info("the station has stopped", "results", s.store.Last(), "unsent", s.backlog())
	return nil, s.whyStopped(ctx, untilDone)
}

// startMeasuring runs the instruments, and the desk that gives them remote commands.
func (s *Station) startMeasuring(ctx context.Context, running *sync.WaitGroup, abort context.CancelCauseFunc) {
	if s.desk != nil {
		running.Go(func() { s.desk.Run(ctx) })
	}
	for _, u := range s.units {
		// Nothing waits for this, which may hang on a file.
		go u.watchModelFiles(ctx, s.models[u.Name()].Files)
		running.Go(func() {
			if err := u.Run(ctx); err != nil {
				abort(fatalError{err})
			}
		})
	}
}

// superviseUntilReload returns the configuration to go on with, or nil if the station is to stop.
func (s *Station) superviseUntilReload(ctx context.Context, untilDone bool) (next *plan) {
	supervising, stop := context.WithCancel(ctx)
	var reloading sync.WaitGroup
	notify(daemon.SdNotifyReady)
	reloading.Go(func() {
		defer stop()
		next = s.awaitReload(supervising)
	})
	s.supervise(supervising, untilDone)
	stop()
	reloading.Wait()
	if next == nil || ctx.Err() != nil || s.mustStop(untilDone) {
		notify(daemon.SdNotifyStopping)
		return nil
	}
	return next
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
