package hookup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"spectrad/drivers"
	"spectrad/drivers/ftir"
	"spectrad/drivers/link"
	"spectrad/internal/config"
	"spectrad/internal/record"
	"spectrad/simulators"
	ftirsim "spectrad/simulators/ftir"
)

// simulatedFTIR is the real driver with someone at the simulated software, who
// saves a file whenever the last has been taken and the trigger calls for one.
type simulatedFTIR struct {
	*ftir.Feed
	config   config.Instrument
	bench    *simulators.Bench
	software *ftirsim.Software
	// life ends when the simulator is stopped.
	life context.Context

	// saving is the file on its way. While it is unfinished, only its goroutine uses the fields below.
	saving *saving
	// told is the command that is about to be obeyed, and wanted the one to save a file for.
	told, wanted record.Action

	sample string
	// spot is the next one of the sample, and 0 if it has had all.
	spot int
	// background is when the last was saved, and divided counts the samples since.
	background time.Time
	divided    int
}

type saving struct {
	done chan struct{}
	// failed ends, with the cause, if no file is to come.
	failed context.Context
	// sample is set before done is closed. A file's name could not hold every id.
	sample string
}

func (h *Hookup) simulateFTIR(in config.Instrument, options ftir.Options) error {
	bench, err := h.bench(in)
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "spectrad-ftir-")
	if err != nil {
		return fmt.Errorf("simulate: %w", err)
	}
	life, stop := context.WithCancel(context.Background())
	s := &simulatedFTIR{config: in, bench: bench, life: life}
	h.closers = append(h.closers, func() error {
		stop()
		s.awaitSaving()
		return os.RemoveAll(dir)
	})
	pause := 2 * options.Timing.Settle
	if in.Simulate.Speed == 0 {
		const brisk = 5 * time.Millisecond
		options.Timing.Poll, options.Timing.Settle, pause = brisk, brisk, 10*brisk
	}
	if s.software, err = ftirsim.New(bench, ftirsim.Options{Dir: dir, Scans: in.Scans, Pause: pause, Owned: true}); err != nil {
		return fmt.Errorf("simulate: %w", err)
	}
	options.Dir, options.Existing, options.Files = dir, true, nil
	s.Feed = ftir.New(options)
	h.Stage, h.Operator = nil, s.hear
	h.Open = func(ctx context.Context) (drivers.Instrument, error) { return s, s.Connect(ctx) }
	return nil
}

func (s *simulatedFTIR) awaitSaving() {
	if s.saving != nil {
		<-s.saving.done
	}
}

// hear puts the sample of a scan in place. Nothing is saved before Mark, or the scan would not take it.
func (s *simulatedFTIR) hear(ctx context.Context, command record.Command, _ int) error {
	if s.told = command.Action; command.Action == record.Withdraw {
		s.wanted = ""
	}
	if command.Action != record.Scan || s.config.Trigger.Automatic {
		return nil
	}
	s.awaitSaving()
	s.sample, s.spot = command.Sample, 0
	if command.Sample != "" && s.bench.Select(ctx, command.Sample) == nil {
		return nil
	}
	name, err := s.bench.Advance(ctx)
	s.sample = cmp.Or(command.Sample, name)
	return err
}

func (s *simulatedFTIR) Mark(ctx context.Context) error {
	s.wanted = s.told
	return s.Feed.Mark(ctx)
}

func (s *simulatedFTIR) Next(ctx context.Context) (record.Frame, error) {
	if s.saving == nil {
		save := s.plan()
		if save == nil {
			return s.Feed.Next(ctx)
		}
		failed, fail := context.WithCancelCause(context.Background())
		s.saving = &saving{done: make(chan struct{}), failed: failed}
		go func(this *saving) {
			defer close(this.done)
			if err := save(s.life); err != nil {
				fail(err)
			}
			this.sample = s.sample
		}(s.saving)
	}
	failed := s.saving.failed
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(failed, cancel)()
	frame, err := s.Feed.Next(ctx)
	if err != nil && failed.Err() == nil {
		return frame, err
	}
	s.awaitSaving()
	if err == nil && !frame.File.Background {
		frame.File.Sample, frame.File.Declared = s.saving.sample, ""
	}
	if s.saving = nil; errors.Is(err, context.Canceled) {
		err = context.Cause(failed)
	}
	return frame, err
}

// plan returns what to save next, or nil.
func (s *simulatedFTIR) plan() func(context.Context) error {
	limits := s.config.Reference
	stale := time.Since(s.background) > limits.MaxAge.Duration/2 || (limits.MaxSamples > 0 && s.divided >= limits.MaxSamples)
	needed := s.software.SingleBeam() && s.spot == 0 && stale && !s.config.Simulate.Operator
	switch {
	case s.wanted == record.TakeWhite:
		s.wanted = ""
		return s.saveBackground
	case s.wanted != record.Scan && !s.config.Trigger.Automatic:
		return nil
	case needed:
		return s.saveBackground
	}
	if s.spot == s.config.Spots-1 {
		s.wanted = ""
	}
	return s.saveSample
}

func (s *simulatedFTIR) saveBackground(ctx context.Context) error {
	s.background, s.divided = time.Now(), 0
	return s.software.SaveBackground(ctx)
}

func (s *simulatedFTIR) saveSample(ctx context.Context) (err error) {
	if trigger := s.config.Trigger; trigger.Automatic && s.spot == 0 {
		if s.sample != "" {
			err = link.Pause(ctx, trigger.Interval)
		}
		if err == nil {
			s.sample, err = s.bench.Advance(ctx)
		}
	} else {
		err = s.bench.PresentSpot(ctx, s.spot)
	}
	if err != nil {
		return err
	}
	if s.spot = (s.spot + 1) % s.config.Spots; s.spot == 0 {
		s.divided++
	}
	return s.software.SaveSample(ctx, s.sample)
}
