package acquire

import (
	"context"
	"math"
	"slices"

	"spectrad/internal/record"
)

const (
	// staleSigmas is how many standard errors a block must have changed by to count. Noise
	// alone does that once in two million blocks, and a station judges thousands a day.
	staleSigmas = 5
	// exposureAllowance is added to the tolerance between whites at different exposures. They are
	// compared through the detector's nominal response, which is true to a few percent.
	exposureAllowance = 0.03
	// broadbandFraction is the least fraction of the largest change that every block shows when
	// the light has changed, and not the thing in place: a lamp or a fibre dims all wavelengths.
	broadbandFraction = 0.5
)

// WhiteCheck is what a later measurement says of the latest accepted white.
type WhiteCheck struct {
	// White is the number of the white that was checked.
	White int
	By    record.Witness
	// Change is the largest in any block, as a fraction of that white.
	Change float64
	// Stale is set if that is beyond the tolerance.
	Stale bool
	// Broadband is set if all blocks changed alike.
	Broadband bool
	// Replaced is set if an operator declared a new lamp, tile or instrument, so that nothing was compared.
	Replaced bool
}

// drift compares a white with an earlier one, leaving out the blocks whose change noise explains.
// noise is the standard error of each block, or nil if that is not known.
func (p Profile) drift(earlier, noise Profile) (largest float64, broadband bool) {
	var changes []float64
	for i, steps := range earlier {
		floor := faintBlock * slices.Max(steps)
		for j, level := range steps {
			difference := p[i][j] - level
			if level >= floor {
				changes = append(changes, difference/level)
			}
			// The earlier white is taken to be as noisy as this one.
			if noise != nil && math.Abs(difference) <= staleSigmas*math.Sqrt2*noise[i][j] {
				continue
			}
			largest = max(largest, math.Abs(difference)/max(level, floor))
		}
	}
	if len(changes) == 0 {
		return largest, false
	}
	least := broadbandFraction * largest
	return largest, slices.Min(changes) > least || slices.Max(changes) < -least
}

// checkWhite compares the tile, as it has just been measured, with the latest
// accepted white. It returns nil if the two cannot be compared.
func (st *State) checkWhite(white *RawWhite, dark *Dark, by record.Witness) *WhiteCheck {
	device := st.Link.Device
	standardErrors := make([]float64, len(white.Mean))
	for i := range standardErrors {
		standardErrors[i] = math.Sqrt(white.Variance[i] + dark.Variance[i])
	}
	// A block's level is given the error of one channel, since a lamp's flicker moves all channels together.
	noise := profileOf(standardErrors, device, white.Exposure)
	profile := profileOf(signal(white.Average, dark.Average, device), device, white.Exposure)
	check := st.checkProfile(profile, noise, unitName(device), white.AcceptChange, by)
	if check != nil && !white.Exposure.Equal(st.Memory.Exposure) {
		check.Stale = check.Change > st.Settings.Reference.Tolerance+exposureAllowance
	}
	return check
}

func (st *State) checkProfile(profile, noise Profile, unit, reason string, by record.Witness) *WhiteCheck {
	tolerance := st.Settings.Reference.Tolerance
	if tolerance == 0 || st.Memory.Last == nil {
		return nil
	}
	check := &WhiteCheck{White: st.Memory.Whites, By: by}
	if reason != "" {
		check.Replaced = true
		return check
	}
	if !st.Memory.comparesWith(profile, unit) {
		return nil
	}
	check.Change, check.Broadband = profile.drift(st.Memory.Last, noise)
	check.Stale = check.Change > tolerance
	return check
}

// heed acts on a check, which may be nil, and has the step's next outcome carry it.
func (s *Scheduler) heed(check *WhiteCheck) {
	s.check = check
	if check != nil && check.Stale {
		s.Pool = nil
	}
	if check == nil || !check.Stale || check.By != record.NextWhite || s.piece == nil || s.piece.doubt != nil {
		return
	}
	// The result will name the white of its last spot, and so would escape the notice.
	s.piece.doubt = record.Problemf(record.WhiteWentStale, "the white of its earlier spots had gone stale by %.1f%%: measure the sample again",
		100*check.Change).With(record.Figures{"change": check.Change})
}

// heedRefusedWhite is for a white that is sound in itself, but unlike the earlier ones.
func (s *Scheduler) heedRefusedWhite(white *RawWhite, dark *Dark) {
	check := s.checkWhite(white, dark, record.RefusedWhite)
	s.heed(check)
	if check == nil || !check.Stale || !s.canPresent(record.White) {
		return
	}
	// An operator may have put the wrong thing in place, but a stage has shown the tile.
	s.Memory.Pace = s.paceAfter(check, white)
	s.White = nil
}

// heedControl blames the white for a control sample that reads differently while its bands have stayed.
func (s *Scheduler) heedControl(control *Control) {
	reading := control.Latest
	moved := reading.Shift != nil && math.Abs(*reading.Shift) > control.MaxShift
	if s.Settings.Reference.Tolerance == 0 || s.Memory.Whites == 0 || moved || reading.Deviation <= control.MaxDeviation {
		return
	}
	s.heed(&WhiteCheck{White: s.Memory.Whites, By: record.FailedControl, Change: reading.Deviation, Stale: true})
}

// closingCheck looks at the tile once more when the stage has run out of
// samples, since no later white would vouch for the last of them.
func (s *Scheduler) closingCheck(ctx context.Context) error {
	// A feed's or an analyser's own software keeps its references.
	if s.Link.Feed || s.Link.Analyser || s.Settings.Reference.Tolerance == 0 || s.Samples == 0 || s.Exhausted {
		return nil
	}
	// A PLC presents no tile until its trigger is answered, so each would wait for the other.
	if s.command.Trigger != 0 {
		return nil
	}
	if placed, err := s.present(ctx, record.White); !placed {
		return err
	}
	scans := minReferenceScans
	if isCamera(s.Link.Device) {
		// Each zone is already the mean of thousands of pixels.
		scans = 1
	}
	a, err := s.accumulate(ctx, record.White, scans)
	if err != nil || a.fault != nil {
		return err
	}
	s.heed(s.checkWhite(&RawWhite{Average: a.Average, Exposure: s.Exposure}, s.Dark, record.NextWhite))
	return nil
}
