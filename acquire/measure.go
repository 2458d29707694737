package acquire

import (
	"context"
	"slices"

	"spectrad/internal/record"
)

// measure takes a sample, on a command or on the instrument's own trigger. Where
// an operator moves the probe, it takes one spot and leaves the sample open.
func (s *Scheduler) measure(ctx context.Context) error {
	if s.Link.Remote {
		return s.awaitPicture(ctx)
	}
	if err := s.ensureReferences(ctx); err != nil {
		return err
	}
	if !s.Link.Stage && !s.Settings.Automatic {
		s.openFor(s.command)
		return s.nextSpot(ctx)
	}
	if err := s.fetch(ctx); err != nil {
		return err
	}
	// After a failure the same sample is measured again from its first spot.
	defer func() { s.piece = nil }()
	s.openFor(s.command)
	if s.piece.sample == "" && s.InPlace != nil {
		s.piece.sample = *s.InPlace
	}
	for s.piece != nil {
		if s.Link.Stage {
			if _, err := s.do(ctx, record.Request{Op: record.OpSpot, Spot: s.piece.good()}); err != nil {
				return err
			}
		}
		if err := s.takeSpot(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (st *State) canPresent(target record.Target) bool {
	return st.Link.Stage && !slices.Contains(st.StageRefuses, target)
}

// present asks the stage, if there is one, for a reference, and reports whether it is in place.
func (s *Scheduler) present(ctx context.Context, target record.Target) (bool, error) {
	if !s.canPresent(target) {
		return false, nil
	}
	_, err := s.do(ctx, record.Request{Op: record.OpPresent, Target: target})
	if failed(err, record.Unable) {
		s.StageRefuses = append(slices.Clone(s.StageRefuses), target)
		return false, nil
	}
	if err != nil {
		return false, err
	}
	return true, nil
}

// fetch has the stage bring the next sample, unless the last still has no result, or is to get a further spot.
func (s *Scheduler) fetch(ctx context.Context) error {
	if !s.Link.Stage || s.InPlace != nil || s.command.Replaces != 0 {
		return nil
	}
	s.Pool = nil
	event, err := s.do(ctx, record.Request{Op: record.OpAdvance})
	if failed(err, record.Exhausted) {
		if err := s.closingCheck(ctx); err != nil {
			return err
		}
	}
	if err != nil {
		return err
	}
	s.InPlace = &event.Sample
	return nil
}

// nextSpot takes the spot that an operator holds the probe on.
func (s *Scheduler) nextSpot(ctx context.Context) error {
	if err := s.takeSpot(ctx); err != nil {
		if len(s.piece.spots) == 0 || s.piece.replaces != 0 {
			s.piece = nil
		}
		return err
	}
	if s.piece != nil {
		s.emit(Outcome{Command: s.command.ID, Open: s.piece.summary(s.Settings.Spots)})
	}
	return nil
}

func (s *Scheduler) takeSpot(ctx context.Context) error {
	if s.Link.Analyser {
		return s.analyseSpot(ctx)
	}
	s.piece.reference = s.Memory.Use(s.Now - s.White.At)
	a, err := s.accumulate(ctx, record.Sample, s.Settings.Scans)
	if err != nil {
		return err
	}
	s.piece.axis = s.Link.Device.Axis
	s.piece.quantity = s.Settings.Quantity
	spot := s.calibrate(a)
	if spot.fault == nil {
		spot.fault = s.pace().fault()
	}
	s.addSpot(spot, s.command.ID)
	return nil
}
