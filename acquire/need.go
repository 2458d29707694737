package acquire

import (
	"time"

	"spectrad/internal/record"
)

// Need is the reference that an operator must give before anything is measured.
type Need struct {
	// Target is empty if nothing is needed.
	Target record.Target
	// Why is a sentence that ends with what to do.
	Why string
	record.Cause
}

// Need says what the station cannot get by itself at a time on the events' clock.
func (st *State) Need(now time.Duration) Need {
	if st.Link.Feed {
		return Need{}
	}
	dark := st.darkProblem(now)
	if st.Pending != nil {
		dark = record.Problemf(record.DarkNeeded, "the new white changed the exposure, and needs a dark to go with it").
			With(record.Figures{"why": "exposure_changed"})
	}
	if dark != nil && !st.canDarken() {
		why := dark.Text + ": " + darkening(st.Link.Device) + " and run `spectrad reference dark`"
		return Need{Target: record.Dark, Why: why, Cause: dark.Cause}
	}
	if white := st.whiteProblem(now); white != nil && !st.canPresent(record.White) {
		why := white.Text + ": " + st.whitening() + " and run `spectrad reference white`"
		return Need{Target: record.White, Why: why, Cause: white.Cause}
	}
	return Need{}
}

// whitening says what an operator does for a white.
func (st *State) whitening() string {
	if st.Link.Analyser {
		return "take the sample away"
	}
	return "place the white tile"
}

// darkProblem says why there is no valid dark, or is nil if there is one.
func (st *State) darkProblem(now time.Duration) *record.Problem {
	switch {
	case st.Link.Analyser:
		return nil
	case st.Dark == nil:
		return record.Problemf(record.DarkNeeded, "there is no dark reference").With(record.Figures{"why": "missing"})
	case !st.Dark.Exposure.Equal(st.Exposure):
		return record.Problemf(record.DarkNeeded, "the exposure has changed since the dark reference").
			With(record.Figures{"why": "exposure_changed"})
	}
	return st.tooOld(record.DarkNeeded, "dark reference", now-st.Dark.At)
}

// whiteProblem says why there is no valid white, or is nil if there is one.
func (st *State) whiteProblem(now time.Duration) *record.Problem {
	switch {
	case st.Link.Analyser:
		return st.heldProblem(now)
	case st.White == nil:
		return record.Problemf(record.WhiteNeeded, "there is no white reference").With(record.Figures{"why": "missing"})
	case !st.White.Exposure.Equal(st.Exposure):
		return record.Problemf(record.WhiteNeeded, "the exposure has changed since the white reference").
			With(record.Figures{"why": "exposure_changed"})
	case st.pace().due(now-st.White.At, st.Samples):
		return record.Problemf(record.WhiteNeeded, "the white reference is drifting").With(record.Figures{"why": "drifting"})
	}
	return st.usedUp(record.WhiteNeeded, "white reference", now-st.White.At, st.Samples)
}

func (st *State) usedUp(code record.Code, what string, age time.Duration, samples int) *record.Problem {
	if limit := st.Settings.Reference.MaxSamples; limit > 0 && samples >= limit {
		return record.Problemf(code, "the %s has served its %d samples", what, limit).With(record.Figures{"why": "used_up", "max_samples": limit})
	}
	return st.tooOld(code, what, age)
}

func (st *State) tooOld(code record.Code, what string, age time.Duration) *record.Problem {
	if limit := st.Settings.Reference.MaxAge; age > limit {
		return record.Problemf(code, "the %s is older than %s", what, limit).With(record.Figures{"why": "too_old", "max_age_s": limit.Seconds()})
	}
	return nil
}
