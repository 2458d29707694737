package record

import "time"

// Op is one thing that the scheduler can ask of the world.
type Op string

// The operations.
const (
	OpConnect  Op = "connect"  // open the instrument; answered with Link
	OpExpose   Op = "expose"   // apply Request.Exposure; answered with Exposure
	OpOptimise Op = "optimise" // choose an exposure; answered with Exposure
	OpRead     Op = "read"     // take a frame; answered with Frame
	OpVerify   Op = "verify"   // fail if the instrument's stored gain or calibration has changed
	OpShutter  Op = "shutter"  // darken the detector if Request.Target is Dark, else light it
	OpPresent  Op = "present"  // have the stage present Request.Target
	OpAdvance  Op = "advance"  // have the stage fetch the next sample; answered with Sample
	OpSpot     Op = "spot"     // have the stage present Request.Spot
	OpMark     Op = "mark"     // have a feed note which files are there already
	OpCapture  Op = "capture"  // have a feed's remote control measure Request.Sample
	OpWait     Op = "wait"     // answered with a Command, a finished file's Frame, or nothing
)

// Forever is the timeout of a wait that only a command or a file ends.
const Forever = time.Duration(1<<63 - 1)

// Request is what the scheduler wants next. It follows from the events so far,
// so a session does not record it.
type Request struct {
	Op       Op
	Exposure Exposure
	Target   Target
	Spot     int
	Sample   string
	Timeout  time.Duration
	// Scans is for an analyser's OpRead, which also has a Target and a Timeout.
	Scans int
}

// Event is the world's answer to a Request. A session is a series of these.
type Event struct {
	Op Op `json:"op"`
	// At is read from a clock that never jumps. Only differences mean anything.
	At time.Duration `json:"at"`
	// Time is the wall clock. It stamps results and decides nothing.
	Time time.Time `json:"time"`

	Failure  *Failure  `json:"failure,omitempty"`
	Link     *Link     `json:"link,omitempty"`
	Exposure *Exposure `json:"exposure,omitempty"`
	Frame    *Frame    `json:"frame,omitempty"`
	Sample   string    `json:"sample,omitempty"`
	Command  *Command  `json:"command,omitempty"`
}

// Link is a connected instrument and what it can do.
type Link struct {
	Device  Device `json:"device"`
	Feed    bool   `json:"feed,omitempty"`
	Remote  bool   `json:"remote,omitempty"`
	Shutter bool   `json:"shutter,omitempty"`
	Stage   bool   `json:"stage,omitempty"`
	// Verifies is set if the instrument answers OpVerify.
	Verifies bool `json:"verifies,omitempty"`
	// Analyser is set if OpRead is answered with a finished spectrum.
	Analyser bool `json:"analyser,omitempty"`
}

// Failure is a request or command that could not be carried out.
type Failure struct {
	Kind FailureKind `json:"kind"`
	// Text says what went wrong and what to do about it.
	Text string `json:"text"`
	Cause
	// Reference is set if what failed is a dark, a white or a background.
	Reference bool `json:"reference,omitempty"`
}

// NewFailure makes a failure of an error. One without a Problem within it gets the general code of the kind.
func NewFailure(kind FailureKind, err error) *Failure {
	return &Failure{Kind: kind, Text: err.Error(), Cause: ProblemOf(err, kind.code()).Cause}
}

func (f *Failure) Error() string { return f.Text }

// Problem gives the failure's text and cause.
func (f *Failure) Problem() *Problem { return NewProblem(f.Text, f.Cause, f.Kind.code()) }

// Unwrap lets CauseOf find the failure's cause.
func (f *Failure) Unwrap() error { return f.Problem() }

// FailureKind says what a failure leaves behind.
type FailureKind string

// The kinds of failure.
const (
	Refused   FailureKind = "refused"   // the connection is still sound
	Lost      FailureKind = "lost"      // the connection is spent
	Unable    FailureKind = "unable"    // the stage can never present that
	Exhausted FailureKind = "exhausted" // the stage has no more samples
	Withdrawn FailureKind = "withdrawn" // nobody waits for the command any longer, and the connection is sound
)

func (k FailureKind) code() Code {
	switch k {
	case Refused:
		return InstrumentRefused
	case Unable:
		return StageUnable
	case Exhausted:
		return NoMoreSamples
	case Withdrawn:
		return CommandWithdrawn
	}
	return InstrumentLost
}

// Command is an order from an operator, a button or another program.
type Command struct {
	// ID ties the outcome to whoever waits for it. Zero means that nobody does.
	ID       uint64 `json:"id,omitempty"`
	Action   Action `json:"action"`
	Sample   string `json:"sample,omitempty"`
	Declared string `json:"declared,omitempty"`
	// Further marks a scan as a further spot of the sample that asks for one.
	// The station then sets Replaces to the number of that sample's result.
	Further  bool   `json:"-"`
	Replaces uint64 `json:"replaces,omitempty"`
	// AcceptChange is the reason for letting through a white unlike the earlier ones.
	AcceptChange string `json:"accept_change,omitempty"`
	// Control goes with RegisterControl.
	Control *ControlPlan `json:"control,omitempty"`
	// Attached are the fields of a scan's ticket. They are recorded with its result, and not here.
	Attached map[string]string `json:"-"`
	Filing
}

// Action is what a command asks for.
type Action string

// The actions.
const (
	TakeDark  Action = "dark"
	TakeWhite Action = "white"
	// Scan measures a sample. Where an operator moves the probe, it measures
	// one spot, and continues the open sample if that has the same name.
	Scan Action = "scan"
	// Press is a Scan that continues the open sample whatever its name.
	Press Action = "press"
	// Abandon ends the open sample without its remaining spots.
	Abandon Action = "abandon"
	// Overtake ends the open sample, since the next event begins another.
	Overtake Action = "overtake"
	// Withdraw says that nobody waits any longer for the command with this ID.
	Withdraw Action = "withdraw"
)
