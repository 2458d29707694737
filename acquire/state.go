package acquire

import (
	"time"

	"spectrad/internal/record"
)

// State is all that a scheduler carries from one sample to the next. As JSON it
// is the checkpoint that opens each segment of a recording. What it points to
// is replaced, never altered.
type State struct {
	Settings Settings `json:"settings"`
	Memory   Memory   `json:"memory"`
	// Now is the time of the latest event, on the clock of record.Event.At.
	Now time.Duration `json:"now"`

	Connected   bool          `json:"connected"`
	ConnectedAt time.Duration `json:"connected_at"`
	// Link is the latest connection's.
	Link     record.Link     `json:"link"`
	Exposure record.Exposure `json:"exposure"`
	// ShutterFailed is set once closing the shutter has left light in the frames.
	ShutterFailed bool `json:"shutter_failed,omitempty"`
	// LastFrame is a digest of the latest frame, and Noisy is set once frames have been seen to vary.
	LastFrame uint64 `json:"last_frame,omitempty"`
	Noisy     bool   `json:"noisy,omitempty"`
	// StageRefuses lists what the stage has said that it cannot present.
	StageRefuses []record.Target `json:"stage_refuses,omitempty"`

	Dark  *Dark  `json:"dark,omitempty"`
	White *White `json:"white,omitempty"`
	// Pending is a white at a new exposure, which awaits an operator's dark.
	Pending *RawWhite `json:"pending,omitempty"`
	// Held stands for Dark and White on an analyser.
	Held *HeldBackground `json:"held,omitempty"`
	// Samples counts those measured since the white.
	Samples int `json:"samples"`

	Pool *Pool `json:"pool,omitempty"`

	// InPlace names the sample that the stage has fetched and that has no result yet.
	InPlace   *string       `json:"in_place,omitempty"`
	Exhausted bool          `json:"exhausted,omitempty"`
	NextDue   time.Duration `json:"next_due"`

	// Waiting is the command that waits for a file, and Captured when a remote control had taken that picture.
	Waiting  *record.Command `json:"waiting,omitempty"`
	Captured time.Duration   `json:"captured,omitempty"`

	// ControlDue is when the control sample is next to be measured. That is at once after a start.
	ControlDue time.Duration `json:"control_due,omitempty"`
	// RefusedReference says why the latest reference was refused, until one is accepted.
	RefusedReference string       `json:"refused_reference,omitempty"`
	RefusalCause     record.Cause `json:"refusal_cause,omitzero"`

	// Problem is the latest failure, until something succeeds.
	Problem      string       `json:"problem,omitempty"`
	ProblemCause record.Cause `json:"problem_cause,omitzero"`
	// ProblemIsRefusal is set if that failure was the refusal of a reference.
	ProblemIsRefusal bool `json:"problem_is_refusal,omitempty"`

	Failures int           `json:"failures,omitempty"`
	RetryAt  time.Duration `json:"retry_at"`

	// Open is the sample that awaits more spots. No checkpoint has one.
	Open *OpenSample `json:"-"`
}

// SetProblem makes a failure the latest.
func (st *State) SetProblem(failure *record.Failure) {
	st.Problem, st.ProblemCause = failure.Problem().Parts()
	st.ProblemIsRefusal = failure.Reference
}

func (st *State) clearProblem() {
	st.Problem = ""
	st.ProblemCause = record.Cause{}
	st.ProblemIsRefusal = false
}
