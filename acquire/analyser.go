package acquire

// An analyser's own software measures when it is told to, and divides by a background that it keeps.

import (
	"context"
	"time"

	"spectrad/internal/record"
)

// analyserOverhead is what an analyser may take beyond its scans, to set up its optics and to compute.
const analyserOverhead = 30 * time.Second

// HeldBackground is the one that an analyser's software holds.
type HeldBackground struct {
	At time.Duration `json:"at"`
}

// Analysis is the request for an analyser's background or sample. Each scan may last as long as the longest exposure.
func (st Settings) Analysis(target record.Target, sample string) record.Request {
	scans := st.Scans
	if target == record.White {
		scans = max(scans, minReferenceScans)
	}
	limit := analyserOverhead + time.Duration(scans)*st.MaxExposure
	return record.Request{Op: record.OpRead, Target: target, Sample: sample, Scans: scans, Timeout: limit}
}

// heldProblem is whiteProblem for an analyser.
func (st *State) heldProblem(now time.Duration) *record.Problem {
	if st.Held == nil {
		return record.Problemf(record.BackgroundNeeded, "there is no background").With(record.Figures{"why": "missing"})
	}
	return st.usedUp(record.BackgroundNeeded, "background", now-st.Held.At, st.Samples)
}

// takeHeldBackground cannot fall back on the last one, which the software forgets for the new one, good or bad.
func (s *Scheduler) takeHeldBackground(ctx context.Context) error {
	s.Held = nil
	event, err := s.do(ctx, s.Settings.Analysis(record.White, ""))
	if err != nil {
		return err
	}
	report := Referenced{Target: record.White}
	s.Memory.Background = nil
	if event.Frame.File != nil {
		var failure *record.Failure
		report, failure = s.judgeBackground(*event.Frame)
		if failure != nil {
			s.SetProblem(failure)
			return failure
		}
	}
	s.Held = &HeldBackground{At: s.Now}
	s.Samples = 0
	s.succeed()
	outcome := Outcome{Reference: &report}
	if s.command.Action == record.TakeWhite {
		outcome.Command = s.command.ID
	}
	s.emit(outcome)
	return nil
}

// analyse measures what is in place, as a spot of a sample.
func (s *Scheduler) analyse(ctx context.Context, p *piece) (spot, error) {
	event, err := s.do(ctx, s.Settings.Analysis(record.Sample, p.sample))
	if err != nil {
		return spot{}, err
	}
	p.analysed = append(p.analysed, event.Frame.File)
	taken := s.replicate(*event.Frame, p)
	if s.Memory.Background != nil {
		p.reference = s.Memory.Use(s.Now - s.Held.At)
	}
	return taken, nil
}

func (s *Scheduler) analyseSpot(ctx context.Context) error {
	taken, err := s.analyse(ctx, s.piece)
	if err != nil {
		return err
	}
	s.addSpot(taken, s.command.ID)
	return nil
}

func (s *Scheduler) analyseControl(ctx context.Context) error {
	p := &piece{sample: string(record.ControlSample)}
	taken, err := s.analyse(ctx, p)
	if err != nil {
		return err
	}
	return s.judgeControl(p.spectrumOf(taken), taken.fault, nil)
}
