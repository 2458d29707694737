package station

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"sync/atomic"
	"time"

	"spectrad/acquire"
	"spectrad/internal/alarm"
	"spectrad/internal/budget"
	"spectrad/internal/config"
	"spectrad/internal/hookup"
	"spectrad/internal/lineup"
	"spectrad/internal/lot"
	"spectrad/internal/plc"
	"spectrad/internal/record"
	"spectrad/internal/spectrum"
	"spectrad/pipeline"
	"spectrad/store"
	"spectrad/store/session"
)

// stuckAfter is far longer than any one call to a driver or the disk takes, beyond its exposure.
const stuckAfter = 3 * time.Minute

// unit runs one instrument in a goroutine of its own, so that none can stall another.
type unit struct {
	config config.Instrument
	origin record.Origin
	log    *slog.Logger
	store  *store.Store
	budget *budget.Keeper
	lineup *lineup.Lineup
	lots   *lot.Book
	// plc is nil unless one triggers the instrument.
	plc *plc.Port

	rig       *hookup.Rig
	scheduler *acquire.Scheduler
	recorder  *recorder
	calls     *calls
	// lastFailure keeps a failure that repeats from filling the log.
	lastFailure string

	// These are read by other goroutines.
	state        atomic.Pointer[acquire.State]
	progress     atomic.Pointer[acquire.Progress]
	claim        atomic.Pointer[claim]
	expected     atomic.Pointer[specimen]
	tray         atomic.Pointer[trayPicture]
	storeTrouble trouble
	tally        alarm.Tally
	pace         pace
	// device is the latest that answered, and latestFile the latest spectrum that came as a file.
	device     atomic.Pointer[record.Device]
	latestFile atomic.Pointer[spectrum.Spectrum]
	// busyUntil is when, on the events' clock, the unit counts as stuck if it has not moved on.
	busyUntil atomic.Int64
}

// trouble is a message that one goroutine sets and others read.
type trouble struct{ text atomic.Value }

func (t *trouble) set(text string) { t.text.Store(text) }

func (t *trouble) get() string {
	text, _ := t.text.Load().(string)
	return text
}

func (s *Station) newUnit(in config.Instrument) (*unit, error) {
	u := &unit{
		config: in, log: s.log.With("instrument", in.Name), store: s.store, budget: s.budget, calls: newCalls(),
		origin: record.Origin{Station: s.config.Station.ID, Store: s.store.ID(), Instrument: in.Name},
	}
	state := acquire.State{Settings: hookup.Settings(in)}
	u.lots = lot.NewBook(s.store, u.origin, state.Settings.Imager != nil)
	note, err := s.store.Note(u.memoryNote())
	if err == nil && note != nil {
		err = json.Unmarshal(note, &state.Memory)
	}
	if err != nil {
		return nil, fmt.Errorf("reading its earlier whites from the store: %w", err)
	}
	configured, err := hookup.LoadModel(in)
	if err != nil {
		return nil, ConfigError{err}
	}
	fits := func(m *pipeline.Model) error { return hookup.Fit(m, record.Device{}, in) }
	if u.lineup, err = lineup.Open(s.shelf(), in.Name, configured, fits, u.log); err != nil {
		return nil, err
	}
	if id := u.model().ID(); id != configured.ID() {
		u.log.Info("the model that was switched to stays in use, since the configured one has not changed", "model", id)
	}
	hook, err := hookup.New(in, ledger{s.store, in.Name})
	if err != nil {
		return nil, ConfigError{err}
	}
	hook.Model = u.model
	u.rig = &hookup.Rig{Hookup: hook, Commands: u.calls.queue, Admit: u.admit}
	u.scheduler = acquire.New(u, state)
	u.scheduler.Watch = func(p acquire.Progress) { u.progress.Store(&p) }
	u.state.Store(&state)
	u.recorder = &recorder{folder: s.sessions, log: u.log, writing: s.store.Writing, header: session.Header{
		Build: s.version, Station: u.origin.Station, Store: u.origin.Store, Instrument: in.Name, Driver: in.Driver,
	}}
	u.expectWithin(0)
	return u, nil
}

func (u *unit) memoryNote() string { return "memory/" + u.config.Name }

// run steps the scheduler until ctx ends.
func (u *unit) run(ctx context.Context) {
	defer u.calls.stop()
	defer u.recorder.close()
	defer u.rig.Close()
	for ctx.Err() == nil {
		if u.scheduler.AtRest() {
			u.awaitRoom(ctx)
			u.recorder.roll(u.scheduler.Snapshot(), u.model(), u.store.Last())
		}
		// The rig's only error is the context's.
		outcomes, _ := u.scheduler.Step(ctx)
		u.recorder.flush()
		state := u.scheduler.Snapshot()
		replies := make([]reply, len(outcomes))
		for i, outcome := range outcomes {
			replies[i] = u.settle(ctx, outcome, &state)
		}
		// Whoever has a reply finds the status as it left it.
		u.state.Store(&state)
		u.progress.Store(nil)
		for i, outcome := range outcomes {
			u.calls.answer(outcome.Command, replies[i])
		}
		u.recorder.rest()
	}
}

// Do is the scheduler's rig: the live one, recorded and watched for progress.
func (u *unit) Do(ctx context.Context, request record.Request) (record.Event, error) {
	switch request.Op {
	case record.OpWait, record.OpPresent, record.OpAdvance, record.OpSpot:
		// A stage takes as long as the line does.
		u.busyUntil.Store(int64(record.Forever))
	default:
		u.expectWithin(max(u.scheduler.Exposure.Time, request.Exposure.Time) + 10*u.config.Timeout.Duration)
	}
	defer u.tellPLC(request)()
	event, err := u.rig.Do(ctx, request)
	for err == nil && event.Command != nil && !u.prepare(ctx, *event.Command) {
		event, err = u.rig.Do(ctx, request)
	}
	u.expectWithin(0)
	if err == nil {
		u.fillPress(event.Command)
		u.recorder.write(session.Item{Event: &event})
	}
	return event, err
}

// prepare reports whether a command is to be carried out. One whose caller has
// gone is not, since what it was meant for may no longer be in place.
func (u *unit) prepare(ctx context.Context, command record.Command) bool {
	if command.Action != record.Withdraw && !u.calls.awaited(command.ID) {
		return false
	}
	operator := u.rig.Hookup.Operator
	if operator == nil {
		return true
	}
	spot := 0
	if open := u.state.Load().Open; open != nil && (open.Sample == command.Sample || command.Action == record.Press) {
		spot = open.Taken
	}
	if err := operator(ctx, command, spot); err != nil {
		u.calls.answer(command.ID, reply{err: errors.New("the simulated operator has " + err.Error())})
		return false
	}
	return true
}

func (u *unit) expectWithin(d time.Duration) {
	u.busyUntil.Store(int64(hookup.Now() + d + stuckAfter))
}

// stuck reports whether a call that should have a deadline has long overrun it.
// An instrument that is unplugged, or a full disk, is a state and not this.
func (u *unit) stuck() bool { return int64(hookup.Now()) > u.busyUntil.Load() }
