package acquire

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"spectrad/internal/record"
)

const (
	// A channel is too weak to divide by if its white is below weakSigmas of
	// its standard error, or below weakFraction of full scale.
	weakSigmas   = 10
	weakFraction = 0.0005
)

// RawWhite is the white tile as it was measured, before a dark is taken off.
type RawWhite struct {
	Average
	Exposure record.Exposure `json:"exposure"`
	At       time.Duration   `json:"at"`
	// AcceptChange is the operator's reason, should it prove unlike the earlier whites.
	AcceptChange string `json:"accept_change,omitempty"`
}

// White is an accepted white reference.
type White struct {
	// Signal is in counts above the dark, and zero where it is too weak to divide by.
	Signal   []float64       `json:"signal"`
	Variance []float64       `json:"variance"`
	Frames   int             `json:"frames"`
	Exposure record.Exposure `json:"exposure"`
	At       time.Duration   `json:"at"`
	// Picture is a camera's, with the dark still in it.
	Picture *Picture `json:"picture,omitempty"`
}

// Referenced reports an accepted reference.
type Referenced struct {
	Target record.Target
	// Pending is set for a white that will count once an operator has given a dark.
	Pending bool
	// The rest describes a white that has come into force.
	Number int
	// Peak is the highest signal as a fraction of full scale, and Noise the median
	// standard error as a fraction of the signal.
	Peak, Noise float64
	// Lamp is the level as a fraction of the first white's.
	Lamp           float64
	WeakChannels   int
	AcceptedChange string
}

func (s *Scheduler) referenced(report Referenced) {
	outcome := Outcome{Reference: &report}
	if s.command.Action == record.TakeDark || s.command.Action == record.TakeWhite {
		outcome.Command = s.command.ID
	}
	s.emit(outcome)
}

// ensureReferences takes what is missing if the shutter or the stage can, and
// otherwise refuses, saying what is needed.
func (s *Scheduler) ensureReferences(ctx context.Context) error {
	if s.Need(s.Now).Target == "" {
		if err := s.renewReferences(ctx); err != nil {
			return err
		}
	}
	if need := s.Need(s.Now); need.Target != "" {
		return refuse(&record.Problem{Cause: need.Cause, Text: need.Why})
	}
	return nil
}

func (s *Scheduler) renewReferences(ctx context.Context) error {
	switch {
	case s.whiteProblem(s.Now) != nil:
		if placed, err := s.present(ctx, record.White); !placed {
			return err
		}
		return s.takeWhite(ctx)
	case s.darkProblem(s.Now) != nil:
		dark, err := s.ownDark(ctx, s.hasShutter())
		if dark != nil {
			s.Dark = dark
		}
		return err
	}
	return nil
}

// whiteOnCommand takes the white that an operator has put in place.
func (s *Scheduler) whiteOnCommand(ctx context.Context) error {
	if problem := s.darkProblem(s.Now); problem != nil && !s.canDarken() {
		return refuse(problem.Reworded("%s, and a white is judged against one: first %s and run `spectrad reference dark`",
			problem, darkening(s.Link.Device)))
	}
	if _, err := s.present(ctx, record.White); err != nil {
		return err
	}
	return s.takeWhite(ctx)
}

// takeWhite measures the tile that is in place. Only a white that passes changes anything.
func (s *Scheduler) takeWhite(ctx context.Context) error {
	if s.Link.Analyser {
		return s.takeHeldBackground(ctx)
	}
	s.Pending = nil
	return s.tentatively(ctx, func() (bool, error) {
		white, err := s.readWhite(ctx)
		if err != nil {
			return false, err
		}
		// Against the bright tile a shutter shows best whether it works, so it gets another chance.
		dark, err := s.ownDark(ctx, s.Link.Shutter)
		if err != nil {
			return false, err
		}
		if dark == nil && s.darkProblem(s.Now) == nil {
			dark = s.Dark
		}
		if dark == nil {
			return false, s.holdWhite(white)
		}
		return true, s.acceptWhite(white, dark)
	})
}

// tentatively runs try, and goes back to the exposure from before unless try
// succeeds and wants to keep its own.
func (s *Scheduler) tentatively(ctx context.Context, try func() (keep bool, err error)) error {
	before := s.Exposure
	keep, err := try()
	if err == nil && keep {
		return nil
	}
	s.Exposure = before
	if broken(err) {
		return err
	}
	if err := s.expose(ctx, before); err != nil {
		return spent(err)
	}
	return err
}

func (s *Scheduler) readWhite(ctx context.Context) (*RawWhite, error) {
	if err := s.chooseExposure(ctx); err != nil {
		return nil, blameWhite(err)
	}
	a, err := s.accumulate(ctx, record.White, max(s.Settings.Scans, minReferenceScans))
	if err != nil {
		return nil, blameWhite(err)
	}
	if a.fault != nil {
		return nil, whiteRefused(a.fault)
	}
	return &RawWhite{Average: a.Average, Exposure: s.Exposure, At: s.Now, AcceptChange: s.command.AcceptChange}, nil
}

// peaks gives the highest level of each detector.
func peaks(values []float64, device record.Device) []float64 {
	var highest []float64
	for _, detector := range detectorsOf(device) {
		highest = append(highest, slices.Max(levels(values, blocksOf(detector))))
	}
	return highest
}

// holdWhite keeps a white whose exposure has no dark yet. Any older dark is
// near enough to turn away a white that is plainly too dim.
func (s *Scheduler) holdWhite(white *RawWhite) error {
	if s.Dark != nil {
		if fault := s.whiteFault(white, signal(white.Average, s.Dark.Average, s.Link.Device)); fault != nil {
			return whiteRefused(fault)
		}
	}
	s.Pending = white
	s.referenced(Referenced{Target: record.White, Pending: true})
	return nil
}

// completePendingWhite takes an operator's dark at the pending white's exposure, and then judges that white.
func (s *Scheduler) completePendingWhite(ctx context.Context) error {
	return s.tentatively(ctx, func() (bool, error) {
		white := s.Pending
		if err := s.expose(ctx, white.Exposure); err != nil {
			return false, err
		}
		dark, err := s.placedDark(ctx)
		if err != nil {
			return false, err
		}
		s.Pending = nil
		return true, s.acceptWhite(white, dark)
	})
}

// acceptWhite judges a white with its dark, and puts both in force if it passes.
func (s *Scheduler) acceptWhite(white *RawWhite, dark *Dark) error {
	device := s.Link.Device
	light := signal(white.Average, dark.Average, device)
	if fault := s.whiteFault(white, light); fault != nil {
		return whiteRefused(fault)
	}
	memory, changed := s.Memory.after(profileOf(light, device, white.Exposure), unitName(device), white.AcceptChange, s.Settings.Reference)
	if changed != nil {
		s.heedRefusedWhite(white, dark)
		return whiteRefused(changed)
	}
	memory.Exposure = white.Exposure
	memory.Peaks = peaks(white.Mean, device)

	report := memory.report()
	report.Peak = slices.Max(peaks(light, device)) / device.FullScale
	var noise []float64
	for i, v := range light {
		standardError := math.Sqrt(white.Variance[i] + dark.Variance[i])
		if v < max(weakSigmas*standardError, weakFraction*device.FullScale) {
			light[i] = 0
			report.WeakChannels++
			continue
		}
		noise = append(noise, standardError/v)
	}
	if len(noise) == 0 {
		return whiteRefused(record.Problemf(record.WhiteTooNoisy, "too noisy in every channel: check %s", lightPath(device)))
	}
	report.Noise = median(noise)
	if white.Picture != nil {
		report.Noise = white.Picture.noise(median(light), white.Frames)
		report.WeakChannels = 0
	}

	memory.Noise = report.Noise
	memory.FirstNoise = cmp.Or(memory.FirstNoise, report.Noise)
	check := s.checkWhite(white, dark, record.NextWhite)
	s.heed(check)
	memory.Pace = s.paceAfter(check, white)
	s.Memory = memory
	s.Dark = dark
	s.Samples = 0
	s.White = &White{
		Signal: light, Variance: white.Variance, Frames: white.Frames, Exposure: white.Exposure, At: white.At, Picture: white.Picture,
	}
	s.succeed()
	s.referenced(report)
	return nil
}

// whiteFault says what is wrong with a white in itself.
func (st *State) whiteFault(white *RawWhite, light []float64) *record.Problem {
	device := st.Link.Device
	limit := st.Settings.Reference.MinWhite
	if slices.ContainsFunc(light, notFinite) {
		return record.Problemf(record.BadNonlinearity, "the instrument's non-linearity terms give no finite signal: check its calibration")
	}
	for i, peak := range peaks(light, device) {
		if fraction := peak / device.FullScale; fraction < limit {
			detector := detectorsOf(device)[i]
			return record.Problemf(record.WhiteTooDim, "too dim: the %s reaches %.1f%% of full scale, and needs %.3g%%: check %s",
				detectorName(detector), 100*max(fraction, 0), 100*limit, lightPath(device)).
				With(record.Figures{"detector": detector.Name, "level": max(fraction, 0), "limit": limit})
		}
	}
	if fault := white.Picture.blotched(); fault != nil {
		return fault
	}
	return st.motion(white.Average, rootMeanSquare(light), "white tile")
}
