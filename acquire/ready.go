package acquire

import (
	"time"

	"spectrad/internal/record"
)

// Prepared reports whether a sample can be measured at once, with no reference to take first.
func (st *State) Prepared() bool {
	if !st.Connected || st.Exhausted {
		return false
	}
	return st.Link.Feed || (st.darkProblem(st.Now) == nil && st.whiteProblem(st.Now) == nil)
}

// renewalAt is when references are next to be taken between samples, if they are and can be.
func (s *Scheduler) renewalAt() time.Duration {
	switch {
	case !s.Settings.KeepReady || !s.Connected || s.Link.Feed || s.Exhausted || s.Need(s.Now).Target != "":
		return record.Forever
	case !s.Prepared():
		return s.RetryAt
	case s.Link.Analyser:
		return s.Held.At + s.Settings.Reference.MaxAge + time.Nanosecond
	}
	return min(s.Dark.At+s.Settings.Reference.MaxAge, s.White.At+s.whiteMaxAge()) + time.Nanosecond
}
