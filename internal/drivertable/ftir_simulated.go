package drivertable

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"spectrad/acquire"
	"spectrad/drivers"
	"spectrad/drivers/ftir"
	"spectrad/drivers/link"
	"spectrad/internal/record"
	"spectrad/simulators"
	ftirsim "spectrad/simulators/ftir"
)

// simulatedFTIR is the real driver with someone at the simulated software, who
// saves a file whenever the last has been taken and the trigger calls for one.
type simulatedFTIR struct {
	*ftir.Feed
	settings acquire.Settings
	// manualBackgrounds means that none is saved unasked.
	manualBackgrounds bool
	bench             *simulators.Bench
	software          *ftirsim.Software
	// running ends when the simulator is stopped.
	running context.Context

	// nextAction is the command that is about to be obeyed, and wanted the one to save a file for.
	nextAction, wanted record.Action

	// pending is the file on its way. While it is unfinished, only its goroutine uses the fields below.
	pending *pendingFile
	sample  string
	// spot is the next one of the sample, and 0 if it has had all.
	spot                   int
	backgroundTime         time.Time
	samplesSinceBackground int
}

type pendingFile struct {
	done chan struct{}
	// failed ends, with the cause, if no file is to come.
	failed context.Context
	// sample is set before done is closed. A file's name could not hold every id.
	sample string
}

func (s ftirSettings) simulate(h *Hookup, in Instrument) (drivers.Opener, error) {
	options, err := s.options(h, in)
	if err != nil {
		return nil, err
	}
	bench, err := h.bench(in)
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "spectrad-ftir-")
	if err != nil {
		return nil, fmt.Errorf("simulate: %w", err)
	}
	running, stop := context.WithCancel(context.Background())
	feed := &simulatedFTIR{settings: in.Acquire, manualBackgrounds: in.Simulation.Operator, bench: bench, running: running}
	h.onClose(func() error {
		stop()
		feed.awaitPending()
		return os.RemoveAll(dir)
	})

	// A pause in mid-file must outlast the driver's wait, to put that to the test.
	pause := 2 * options.Timing.Settle
	if in.Simulation.Bench.Speed == 0 {
		options.Timing.Poll = fastPoll
		options.Timing.Settle = fastPoll
		pause = 10 * fastPoll
	}
	feed.software, err = ftirsim.New(bench, ftirsim.Options{Dir: dir, Scans: in.Acquire.Scans, Pause: pause, Owned: true})
	if err != nil {
		return nil, fmt.Errorf("simulate: %w", err)
	}
	options.Dir = dir
	options.Existing = true
	options.Files = nil
	feed.Feed = ftir.New(options)
	h.Stage = nil
	h.Operator = feed.prepare
	return func(ctx context.Context) (drivers.Instrument, error) { return feed, feed.Connect(ctx) }, nil
}

func (s *simulatedFTIR) awaitPending() {
	if s.pending != nil {
		<-s.pending.done
	}
}

// prepare puts the sample of a scan in place. Nothing is saved before Mark, or the scan would not take it.
func (s *simulatedFTIR) prepare(ctx context.Context, command record.Command, spot int) error {
	s.nextAction = command.Action
	if command.Action == record.Withdraw {
		s.wanted = ""
	}
	if command.Action != record.Scan || s.settings.Automatic {
		return nil
	}
	s.awaitPending()
	s.sample = command.Sample
	if command.Replaces != 0 {
		s.spot = spot
		return nil
	}
	s.spot = 0
	name, err := pickUp(ctx, s.bench, command.Sample)
	if s.sample == "" {
		s.sample = name
	}
	return err
}

func (s *simulatedFTIR) Mark(ctx context.Context) error {
	s.wanted = s.nextAction
	return s.Feed.Mark(ctx)
}

func (s *simulatedFTIR) Next(ctx context.Context) (record.Frame, error) {
	if s.pending == nil {
		save := s.plan()
		if save == nil {
			return s.Feed.Next(ctx)
		}
		s.startSaving(save)
	}
	pending := s.pending
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	stopWatching := context.AfterFunc(pending.failed, cancel)
	defer stopWatching()
	frame, err := s.Feed.Next(ctx)
	if err != nil && pending.failed.Err() == nil {
		// The file is still to come, for a later call.
		return frame, err
	}
	s.awaitPending()
	s.pending = nil
	if errors.Is(err, context.Canceled) {
		return frame, context.Cause(pending.failed)
	}
	if err != nil {
		return frame, err
	}
	if !frame.File.Background {
		frame.File.Sample = pending.sample
		frame.File.Declared = ""
	}
	return frame, nil
}

func (s *simulatedFTIR) startSaving(save func(context.Context) error) {
	failed, fail := context.WithCancelCause(context.Background())
	pending := &pendingFile{done: make(chan struct{}), failed: failed}
	s.pending = pending
	go func() {
		defer close(pending.done)
		if err := save(s.running); err != nil {
			fail(err)
		}
		pending.sample = s.sample
	}()
}

// plan returns what to save next, or nil.
func (s *simulatedFTIR) plan() func(context.Context) error {
	switch {
	case s.wanted == record.TakeWhite:
		s.wanted = ""
		return s.saveBackground
	case s.wanted != record.Scan && !s.settings.Automatic:
		return nil
	case s.backgroundDue():
		return s.saveBackground
	}
	if s.spot >= s.settings.Spots-1 {
		s.wanted = ""
	}
	return s.saveSample
}

// backgroundDue renews a background at half its age limit, so that it cannot expire within a sample.
func (s *simulatedFTIR) backgroundDue() bool {
	if s.manualBackgrounds || !s.software.SingleBeam() || s.spot > 0 {
		return false
	}
	limits := s.settings.Reference
	usedUp := limits.MaxSamples > 0 && s.samplesSinceBackground >= limits.MaxSamples
	return usedUp || time.Since(s.backgroundTime) > limits.MaxAge/2
}

func (s *simulatedFTIR) saveBackground(ctx context.Context) error {
	s.backgroundTime = time.Now()
	s.samplesSinceBackground = 0
	return s.software.SaveBackground(ctx)
}

func (s *simulatedFTIR) saveSample(ctx context.Context) error {
	if err := s.presentNextSpot(ctx); err != nil {
		return err
	}
	s.spot++
	if s.spot >= s.settings.Spots {
		s.spot = 0
		s.samplesSinceBackground++
	}
	return s.software.SaveSample(ctx, s.sample)
}

// presentNextSpot also moves on to the next sample, if the trigger is automatic and the last has had all its spots.
func (s *simulatedFTIR) presentNextSpot(ctx context.Context) error {
	if !s.settings.Automatic || s.spot > 0 {
		return s.bench.PresentSpot(ctx, s.spot)
	}
	if s.sample != "" {
		if err := link.Pause(ctx, s.settings.Interval); err != nil {
			return err
		}
	}
	var err error
	s.sample, err = s.bench.Advance(ctx)
	return err
}
