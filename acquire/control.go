package acquire

import (
	"context"
	"math"
	"time"

	"spectrad/internal/record"
	"spectrad/internal/spectrum"
)

// controlRetry is the longest that a stage waits to try a failed control sample again.
const controlRetry = time.Minute

// shiftSigmas is how many times its uncertainty a shift at the limit must be, for noise not to fail a control sample.
const shiftSigmas = 4

// Control is a stable sample that is measured again and again, to show that the
// instrument still reads as it did.
type Control struct {
	record.ControlPlan
	Axis     spectrum.Axis     `json:"axis"`
	Quantity spectrum.Quantity `json:"quantity"`
	// Y is its spectrum when it was registered, with zero where there was no value.
	Y []float64 `json:"y"`
	// Latest is the latest reading. While that has failed, every scan is faulty.
	Latest record.ControlReading `json:"latest"`
	// LatestY is the spectrum of that reading, as Y is, unless it has failed.
	LatestY []float64 `json:"latest_y,omitempty"`
}

// controlFault says why no scan can be trusted, or nothing.
func (m Memory) controlFault() *record.Problem {
	if m.Control == nil || m.Control.Latest.Problem == "" {
		return nil
	}
	reading := m.Control.Latest
	fault := record.Problemf(record.ControlFailed,
		"the control sample %q is out of its limits (%s): check the lamp, the probe and the white tile, "+
			"take a new white, and run `spectrad control measure`", m.Control.Name, reading.Problem).With(record.Figures{"name": m.Control.Name})
	if reading.Code == "" {
		return fault
	}
	return fault.With(record.Figures{"cause": string(reading.Code)})
}

// TakesOwnControl reports whether the control sample is measured without an operator.
func (st *State) TakesOwnControl() bool { return !st.Link.Feed && st.canPresent(record.ControlSample) }

// controlAt is when the stage is next to present the control sample, if it can.
func (s *Scheduler) controlAt() time.Duration {
	if s.Memory.Control == nil || !s.Connected || !s.TakesOwnControl() || s.Exhausted || s.Need(s.Now).Target != "" {
		return record.Forever
	}
	return max(s.ControlDue, s.RetryAt)
}

func isControl(action record.Action) bool {
	return action == record.RegisterControl || action == record.MeasureControl
}

func (s *Scheduler) removeControl() error {
	if s.Memory.Control == nil {
		return refuse(record.Problemf(record.NoControl, "no control sample is registered"))
	}
	s.Memory.Control = nil
	s.emit(Outcome{Command: s.command.ID, Control: &record.ControlReading{Time: s.wall}})
	return nil
}

// measureControl takes the control sample, on a command or because it is due.
func (s *Scheduler) measureControl(ctx context.Context) error {
	if s.command.Action != record.RegisterControl && s.Memory.Control == nil {
		return refuse(record.Problemf(record.NoControl,
			"no control sample is registered: put one in place and run `spectrad control register NAME`"))
	}
	if s.Link.Feed {
		return s.awaitFile(ctx)
	}
	if s.command.Action == "" && s.Memory.controlFault() != nil && s.canPresent(record.White) {
		// A white that no longer holds is the one cause that the station can mend.
		s.White = nil
		s.Held = nil
	}
	if err := s.ensureReferences(ctx); err != nil {
		return err
	}
	placed, err := s.present(ctx, record.ControlSample)
	if err != nil {
		return err
	}
	if !placed && s.command.Action == "" {
		return nil
	}
	if s.Link.Analyser {
		return s.analyseControl(ctx)
	}
	a, err := s.accumulate(ctx, record.Sample, max(s.Settings.Scans, minReferenceScans))
	if err != nil {
		return err
	}
	// An imager is to know its last tray again, not the control sample.
	defer func(tray *Scene) { s.Memory.Scene = tray }(s.Memory.Scene)
	device := s.Link.Device
	fault := s.calibrate(a).fault
	reading := spectrum.Spectrum{Axis: device.Axis, Quantity: s.Settings.Quantity}
	if fault == nil {
		reading.Y = ratio(signal(a.Average, s.Dark.Average, device), s.White.Signal)
	}
	return s.judgeControl(reading, fault, nil)
}

// takeControlFile is measureControl for a finished file.
func (s *Scheduler) takeControlFile(frame record.Frame) {
	s.command = s.claim(frame.File, false)
	var reading spectrum.Spectrum
	var fault *record.Problem
	if cube := frame.Cube; cube != nil {
		reading = spectrum.Spectrum{Axis: cube.Axis, Quantity: cube.Quantity, Y: cube.BandMeans()}
	} else {
		p := new(piece)
		spot := s.replicate(frame, p)
		reading = p.spectrumOf(spot)
		fault = spot.fault
	}
	keys := []string{frame.File.Key}
	if err := s.judgeControl(reading, fault, keys); err != nil {
		s.emit(Outcome{Command: s.command.ID, Keys: keys, Failure: record.NewFailure(record.Refused, err)})
	}
}

func (s *Scheduler) judgeControl(reading spectrum.Spectrum, fault *record.Problem, keys []string) error {
	var control Control
	switch {
	case s.command.Action == record.RegisterControl && fault != nil:
		return refuse(refusalOf("control", "the control sample", fault))
	case s.command.Action == record.RegisterControl:
		control = newControl(*s.command.Control, reading)
		if _, seen := s.shift(&control, reading); !seen && s.Settings.Imager == nil {
			fault := record.Problemf(record.ControlFeatureless, "it has no bands sharp enough to show a shift of %.3g %s: "+
				"use a wavelength standard, or allow more with --max-shift", control.MaxShift, reading.Axis.Unit).
				With(record.Figures{"limit": control.MaxShift, "unit": string(reading.Axis.Unit)})
			return refuse(refusalOf("control", "the control sample", fault))
		}
	case s.Memory.Control == nil:
		return refuse(record.Problemf(record.NoControl, "the control sample was removed meanwhile"))
	default:
		control = *s.Memory.Control
	}
	control.Latest = s.compare(&control, reading, fault)
	control.LatestY = nil
	if control.Latest.Problem == "" {
		control.LatestY = zeroWhereMissing(reading.Y)
	}
	s.heedControl(&control)
	s.Memory.Control = &control
	s.ControlDue = s.Now + control.Every
	if control.Latest.Problem != "" {
		s.ControlDue = s.Now + min(control.Every, controlRetry)
	}
	s.succeed()
	s.emit(Outcome{Command: s.command.ID, Keys: keys, Control: &control.Latest})
	return nil
}

func zeroWhereMissing(values []float64) []float64 {
	finite := make([]float64, len(values))
	for i, y := range values {
		if !notFinite(y) {
			finite[i] = y
		}
	}
	return finite
}

func newControl(plan record.ControlPlan, first spectrum.Spectrum) Control {
	control := Control{ControlPlan: plan, Axis: first.Axis, Quantity: first.Quantity, Y: zeroWhereMissing(first.Y)}
	if plan.MaxShift == 0 {
		control.MaxShift = first.Axis.Covered() / float64(first.Axis.Len()) / 2
	}
	return control
}

func (s *Scheduler) compare(control *Control, reading spectrum.Spectrum, fault *record.Problem) record.ControlReading {
	result := record.ControlReading{Time: s.wall, Name: control.Name}
	result.Problem, result.Cause = fault.Parts()
	if fault != nil {
		return result
	}
	if !reading.Axis.Equal(control.Axis) || reading.Quantity != control.Quantity {
		fault = record.Problemf(record.ControlIncomparable, "it was registered as %s on %s, and is now %s on %s",
			control.Quantity.Name(), control.Axis, reading.Quantity.Name(), reading.Axis)
		result.Problem, result.Cause = fault.Parts()
		return result
	}
	var differences, values []float64
	for i, y := range reading.Y {
		if !notFinite(y) && control.Y[i] != 0 {
			differences = append(differences, y-control.Y[i])
			values = append(values, control.Y[i])
		}
	}
	result.Deviation = 1
	if len(values) > 0 {
		result.Deviation = rootMeanSquare(differences) / rootMeanSquare(values)
	}
	if shift, seen := s.shift(control, reading); seen {
		result.Shift = &shift
	}
	switch {
	case result.Shift != nil && math.Abs(*result.Shift) > control.MaxShift:
		fault = record.Problemf(record.ControlShifted, "its bands have moved by %.3g %s, and the limit is %.3g",
			*result.Shift, control.Axis.Unit, control.MaxShift).
			With(record.Figures{"shift": *result.Shift, "limit": control.MaxShift, "unit": string(control.Axis.Unit)})
	case result.Deviation > control.MaxDeviation:
		fault = record.Problemf(record.ControlDeviates, "it reads %.1f%% differently, and the limit is %.3g%%",
			100*result.Deviation, 100*control.MaxDeviation).With(record.Figures{"deviation": result.Deviation, "limit": control.MaxDeviation})
	}
	result.Problem, result.Cause = fault.Parts()
	return result
}

// shift is the largest by which the bands on any detector have moved. seen is
// false if none has bands enough to tell.
func (s *Scheduler) shift(control *Control, reading spectrum.Spectrum) (largest float64, seen bool) {
	if s.Settings.Imager != nil {
		return 0, false
	}
	device := s.Link.Device
	device.Axis = control.Axis
	breaks := control.Axis.Breaks(1)
	for _, d := range detectorsOf(device) {
		// A shift is found in channels, so each run between gaps is taken by itself.
		for from := d.From; from < d.To; {
			_, to := spectrum.Segment(breaks, from, d.To)
			to = min(to, d.To)
			shift, uncertainty := bandShift(control.Axis.X[from:to], control.Y[from:to], reading.Y[from:to])
			if uncertainty < control.MaxShift/shiftSigmas {
				seen = true
				if math.Abs(shift) > math.Abs(largest) {
					largest = shift
				}
			}
			from = to
		}
	}
	return largest, seen
}
