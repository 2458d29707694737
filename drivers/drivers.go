// Package drivers defines what the scheduler needs from an instrument and from
// whatever puts things in front of it. Each subpackage speaks one protocol.
//
// A connection is used by one goroutine at a time. Every call has a deadline
// of its own, fitted to the exposure, and returns early when its context ends.
// After any error but ErrRefused the connection is spent: the caller closes it
// and opens a new one, which must not be misled by what the old one left behind.
package drivers

import (
	"context"
	"errors"
	"time"

	"spectrad/internal/record"
)

// ErrRefused marks a request that the instrument or driver turned down while
// the connection stayed sound, such as an exposure out of range.
var ErrRefused = errors.New("refused")

// ErrNoMoreSamples is a stage's answer when its supply of samples has ended.
var ErrNoMoreSamples = errors.New("no more samples")

// Opener connects to one configured instrument. The result is a Scanner, an Analyser or a Feed.
type Opener func(ctx context.Context) (Instrument, error)

// Instrument is an open connection.
type Instrument interface {
	// Device describes the instrument. It does no I/O.
	Device() record.Device
	// Close leaves the instrument in a safe state, if it still answers.
	Close() error
}

// Scanner is an instrument that takes raw frames on request.
type Scanner interface {
	Instrument
	// SetExposure applies an exposure and returns the complete one now in
	// force, with Time rounded to what the instrument can do. Settings that
	// are left out keep their values, or are chosen by the driver.
	SetExposure(ctx context.Context, e record.Exposure) (record.Exposure, error)
	// Optimise chooses and applies an exposure for the light now arriving.
	Optimise(ctx context.Context) (record.Exposure, error)
	// Read takes one frame, with exactly one value per channel of the axis.
	Read(ctx context.Context) (record.Frame, error)
}

// Shutter is a Scanner that can try to darken its detector, with a shutter or
// by switching its lamp. Some accept the command and do nothing, so the
// scheduler checks the frames. A new connection starts with the light on.
type Shutter interface {
	SetDark(ctx context.Context, dark bool) error
}

// Verifier is a Scanner whose stored gain or calibration can change without its
// frames saying so. The scheduler verifies it before and after each measurement.
type Verifier interface {
	// Verify reads those values back, and fails if any differs from when the connection
	// was opened. The next connection shows the change in its Device or its exposure.
	Verify(ctx context.Context) error
}

// Button is a Scanner with a trigger button.
type Button interface {
	// Pressed receives once for each press, and may be watched during other
	// calls. It is closed when the connection is lost.
	Pressed() <-chan struct{}
	// Rearm makes the button ready for the next press.
	Rearm(ctx context.Context) error
}

// Analyser is an instrument whose own software measures on request, and divides by a
// background that it keeps. The limit is how long the scans may take. A frame's File is set.
type Analyser interface {
	Instrument
	// Background replaces the software's. The frame is its single beam, or empty if that cannot be had.
	Background(ctx context.Context, scans int, limit time.Duration) (record.Frame, error)
	// Sample returns a finished spectrum. The name may be empty.
	Sample(ctx context.Context, name string, scans int, limit time.Duration) (record.Frame, error)
}

// Feed is an instrument whose own software decides when to measure, and
// delivers finished files.
type Feed interface {
	Instrument
	// Next waits for the next whole file, oldest first. The frame's File is
	// set. A call that its context ends loses nothing, and may be repeated.
	Next(ctx context.Context) (record.Frame, error)
	// Mark notes the files that are there now, whole or not. Those are
	// delivered with Earlier set.
	Mark(ctx context.Context) error
}

// Remote is a Feed whose software can be told to measure.
type Remote interface {
	// Capture returns once the sample is measured. Its file then comes through Next.
	Capture(ctx context.Context, sample string) error
}

// Stage puts the white tile, darkness or a sample before an instrument. Where
// an operator does that, there is no Stage.
type Stage interface {
	// Present returns once the white tile or darkness is in place. ErrRefused
	// means that this stage never can present it.
	Present(ctx context.Context, target record.Target) error
	// Advance moves on to the next sample and returns its name, if it has one.
	Advance(ctx context.Context) (sample string, err error)
	// PresentSpot returns once that spot of the current sample, counted from
	// 0, is in place.
	PresentSpot(ctx context.Context, spot int) error
}
