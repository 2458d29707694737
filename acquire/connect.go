package acquire

import (
	"context"
	"time"

	"spectrad/internal/record"
)

const (
	// firstExposure is in force until a white has chosen a better one.
	firstExposure = 20 * time.Millisecond

	// The wait after a failure doubles from firstRetry, which a glitch outlasts, up to longestRetry.
	firstRetry   = 100 * time.Millisecond
	longestRetry = 15 * time.Second
	// maxDoublings is enough to reach longestRetry, and keeps the shift from overflowing.
	maxDoublings = 10
	// A connection that lasted this long clears the count of failures.
	stableConnection = time.Minute
)

// connect opens the instrument and puts it as it was. References outlive a
// reconnection only to the same unit, with the same calibration.
func (s *Scheduler) connect(ctx context.Context) error {
	event, err := s.do(ctx, record.Request{Op: record.OpConnect})
	if err != nil {
		return err
	}
	if !sameUnit(s.Link.Device, event.Link.Device) {
		s.Dark = nil
		s.White = nil
		s.Held = nil
		s.Pending = nil
		s.Exposure = record.Exposure{}
		s.ShutterFailed = false
	}
	s.Link = *event.Link
	if !s.Link.Feed && !s.Link.Analyser {
		if err := s.expose(ctx, s.startingExposure()); err != nil {
			return err
		}
	}
	s.Connected = true
	s.ConnectedAt = s.Now
	s.clearProblem()
	return nil
}

func sameUnit(a, b record.Device) bool {
	return a.Model == b.Model && a.Serial == b.Serial && a.Axis.Equal(b.Axis) && a.Sensor == b.Sensor && a.Calibration == b.Calibration
}

// startingExposure prefers that of the last white, even from an earlier run, so
// that an operator's dark is likely to suit the next white.
func (s *Scheduler) startingExposure() record.Exposure {
	if s.Exposure.Time > 0 {
		return s.Exposure
	}
	exposure := record.Exposure{Time: firstExposure}
	if s.Memory.Unit == unitName(s.Link.Device) && s.Memory.Exposure.Time > 0 {
		exposure = s.Memory.Exposure
	}
	if s.Settings.Exposure > 0 {
		exposure.Time = s.Settings.Exposure
	}
	return exposure
}

func (s *Scheduler) expose(ctx context.Context, exposure record.Exposure) error {
	event, err := s.do(ctx, record.Request{Op: record.OpExpose, Exposure: exposure})
	if err != nil {
		return err
	}
	s.Exposure = *event.Exposure
	return nil
}

// fail reports a failure, and holds back whatever the scheduler would try by itself.
func (s *Scheduler) fail(failure *record.Failure) {
	s.emit(Outcome{Command: s.command.ID, Failure: failure})
	switch failure.Kind {
	case record.Exhausted:
		s.Exhausted = true
		if s.piece != nil && s.Link.Feed {
			s.closeEarly(lastFile)
		}
		return
	case record.Withdrawn:
		return
	case record.Lost:
		if s.Connected && s.Now-s.ConnectedAt > stableConnection {
			s.Failures = 0
		}
		s.Connected = false
	case record.Refused:
		if s.Connected && s.command.Action != "" {
			return
		}
	}
	s.SetProblem(failure)
	s.RetryAt = s.Now + min(firstRetry<<min(s.Failures, maxDoublings), longestRetry)
	s.Failures++
}

func (s *Scheduler) succeed() {
	s.clearProblem()
	s.Failures = 0
	s.RetryAt = 0
}
