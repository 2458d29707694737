package station

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"slices"
	"time"

	"github.com/coreos/go-systemd/v22/daemon"

	"spectrad/internal/api"
	"spectrad/internal/config"
	"spectrad/internal/connect/mqtt"
	"spectrad/internal/modelstore"
	"spectrad/internal/record"
)

// reloadLease is how much more time systemd is asked for, again and again, while a reload waits for a sample to be finished.
const reloadLease = time.Minute

// Reloads has a running station load its configuration again at each signal.
type Reloads struct {
	Signals <-chan os.Signal
	Load    func() (*config.Config, error)
}

// ReloadOn is called before Run.
func (s *Station) ReloadOn(reloads Reloads) { s.lasting.reloads = reloads }

// Config is the configuration in force.
func (s *Station) Config() *config.Config { return s.lasting.station().config }

// plan is a configuration with its models, by instrument. They are read once, so what was checked is what is used.
type plan struct {
	config *config.Config
	models map[string]modelstore.Configured
}

func loadPlan(configuration *config.Config) (plan, error) {
	p := plan{config: configuration, models: map[string]modelstore.Configured{}}
	for _, in := range configuration.Instruments {
		models, err := modelstore.LoadConfigured(in)
		if err != nil {
			return plan{}, fmt.Errorf("instrument %q: %w", in.Name, ConfigError{err})
		}
		p.models[in.Name] = models
	}
	return p, nil
}

// awaitReload returns the next good configuration once every instrument has stopped between two samples, or nil if ctx ends first.
func (s *Station) awaitReload(ctx context.Context) *plan {
	for {
		select {
		case <-s.lasting.reloads.Signals:
		case <-ctx.Done():
			return nil
		}
		s.log.Info("reloading the configuration")
		notify(daemon.SdNotifyReloading + "\n" + daemon.SdNotifyMonotonicUsec())
		next, err := s.checkedPlan()
		if err != nil {
			s.refuseReload(err)
			notify(daemon.SdNotifyReady)
			continue
		}
		if !s.stopBetweenSamples(ctx) {
			return nil
		}
		return &next
	}
}

// checkedPlan finds all that can be known to be wrong without disturbing anything.
func (s *Station) checkedPlan() (plan, error) {
	configuration, err := s.lasting.reloads.Load()
	if err != nil {
		return plan{}, err
	}
	if configuration.Station.DataDir != s.config.Station.DataDir {
		return plan{}, errors.New("another station.data_dir needs a restart")
	}
	if configuration.MQTT != nil {
		if _, err := mqtt.OptionsOf(configuration); err != nil {
			return plan{}, err
		}
	}
	if configuration.Console != nil {
		if _, err := configuration.Console.Certificate(); err != nil {
			return plan{}, err
		}
	}
	next, err := loadPlan(configuration)
	if err != nil {
		return plan{}, err
	}
	for _, in := range configuration.Instruments {
		u := s.unitLike(in)
		if u == nil {
			continue
		}
		if err := next.models[in.Name].Fit(modelstore.Instrument{Config: in, Device: u.State().Link.Device}); err != nil {
			return plan{}, fmt.Errorf("instrument %q: %w", in.Name, err)
		}
	}
	return next, nil
}

// unitLike finds the unit of the same name and optics, or returns nil.
func (s *Station) unitLike(in config.Instrument) *unit {
	for _, u := range s.units {
		if u.Name() == in.Name && sameOptics(u.config, in) {
			return u
		}
	}
	return nil
}

func (s *Station) refuseReload(why error) {
	s.log.Error("the configuration was not reloaded, and the earlier one stays in force", "problem", why)
	s.lasting.reloadFailure.Store(record.Problemf(record.ReloadFailed, "the earlier configuration stays in force: %v", why))
}

// stopBetweenSamples lets all instruments work on while a person has a sample unfinished on any. It reports whether all have stopped.
func (s *Station) stopBetweenSamples(ctx context.Context) bool {
	isOccupied := func() bool { return slices.ContainsFunc(s.units, (*unit).Occupied) }
	if isOccupied() {
		s.log.Info("the reload waits for a sample to be finished")
	}
	return waitWhile(ctx, isOccupied) && waitWhile(ctx, s.askToLeave)
}

func (s *Station) askToLeave() (anyRuns bool) {
	for _, u := range s.units {
		if !u.Leave() {
			anyRuns = true
		}
	}
	return anyRuns
}

// waitWhile returns false if ctx ends first.
func waitWhile(ctx context.Context, holds func() bool) bool {
	var leasedAt time.Time
	for holds() {
		if time.Since(leasedAt) > reloadLease/2 {
			leasedAt = time.Now()
			notify(fmt.Sprint("EXTEND_TIMEOUT_USEC=", reloadLease.Microseconds()))
		}
		select {
		case <-time.After(reloadPoll):
		case <-ctx.Done():
			return false
		}
	}
	return true
}

// handOver opens the station of another configuration in place of this one, which has stopped. Failing that, it opens this one's again.
func (s *Station) handOver(to plan) (*Station, error) {
	s.lasting.replacing.Lock()
	defer s.lasting.replacing.Unlock()
	if err := s.closers.close(); err != nil {
		s.log.Warn("a part of the station did not close cleanly", "problem", err)
	}
	next, err := s.openSuccessor(to)
	if err == nil {
		s.lasting.reloadFailure.Store(nil)
		s.log.Info("the configuration was reloaded")
		return next, nil
	}
	s.refuseReload(err)
	for _, u := range s.units {
		if err := u.models.Reinstate("the configuration could not be reloaded"); err != nil {
			return nil, err
		}
	}
	next, err = s.openSuccessor(plan{config: s.config, models: s.models})
	if err != nil {
		return nil, fmt.Errorf("the earlier configuration cannot be started again either: %w", err)
	}
	return next, nil
}

func (s *Station) openSuccessor(p plan) (*Station, error) {
	next := &Station{
		config: p.config, models: p.models, version: s.version, log: s.log, lasting: s.lasting,
		store: s.store, consignments: s.consignments, laboratory: s.laboratory, trainer: s.trainer,
	}
	if err := next.openConfigured(); err != nil {
		return nil, errors.Join(err, next.closers.close())
	}
	for _, u := range next.units {
		earlier := s.unitLike(u.config)
		// A simulator that was opened anew is another instrument.
		if earlier != nil && (u.config.Simulate == nil || u.hook == earlier.hook) {
			u.Resume(earlier.Instrument)
		}
	}
	s.lasting.current = next
	return next, nil
}

// Order gives an instrument a command, and waits for the outcome. One that a reload keeps from beginning is given again after it.
func (s *Station) Order(ctx context.Context, order api.Order) (api.Reply, error) {
	reply, err := s.order(ctx, order)
	// The console is closed for a reload, and would wait for this call.
	if record.CauseOf(err).Code != record.Reloading || isFromConsole(ctx) {
		return reply, err
	}
	select {
	case <-s.ended:
	case <-ctx.Done():
		return reply, err
	}
	if next := s.lasting.station(); next != s {
		return next.Order(ctx, order)
	}
	return reply, err
}

func isFromConsole(ctx context.Context) bool {
	_, isNetwork := ctx.Value(http.LocalAddrContextKey).(*net.TCPAddr)
	return isNetwork
}

// notify does nothing without systemd.
func notify(state string) { _, _ = daemon.SdNotify(false, state) }
