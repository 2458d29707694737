package instrument

import (
	"context"
	"errors"
	"fmt"
	"time"

	"spectrad/drivers"
	"spectrad/internal/drivertable"
	"spectrad/internal/record"
)

// Rig is the acquire.Rig of a live instrument. One goroutine uses it at a time.
type Rig struct {
	Hookup *drivertable.Hookup
	// Commands, which may be nil, end a wait.
	Commands <-chan record.Command
	// Admit may turn away an instrument that has just been opened.
	Admit func(record.Device) error

	// wake, which may be nil, ends a wait as its timeout would.
	wake chan struct{}
	open drivers.Instrument
	// pressed is set while the button awaits rearming.
	pressed bool
	// held is a file that arrived just as a command did. It outlives the connection, since no feed delivers a file twice.
	held    *record.Frame
	drained bool
}

// Do carries out a request, and stamps the event with the time. Its only error is the context's.
func (r *Rig) Do(ctx context.Context, request record.Request) (record.Event, error) {
	event := record.Event{Op: request.Op}
	err := r.perform(ctx, request, &event)
	if ctx.Err() != nil {
		return event, ctx.Err()
	}
	if err != nil {
		event = record.Event{Op: request.Op, Failure: record.NewFailure(failureKind(request.Op, err), err)}
		if event.Failure.Kind == record.Lost {
			r.Close()
		}
	}
	return stamped(event), nil
}

// stamped returns an event as one that happens now.
func stamped(event record.Event) record.Event {
	event.At = Now()
	event.Time = time.Now().UTC()
	return event
}

func failureKind(op record.Op, err error) record.FailureKind {
	refused := errors.Is(err, drivers.ErrRefused)
	switch {
	case errors.Is(err, drivers.ErrNoMoreSamples):
		return record.Exhausted
	case op == record.OpPresent && refused:
		return record.Unable
	case op == record.OpPresent, op == record.OpAdvance, op == record.OpSpot, refused && op != record.OpWait:
		return record.Refused
	}
	return record.Lost
}

// Close hangs up. The rig may connect again.
func (r *Rig) Close() {
	if r.open != nil {
		// An instrument that cannot be left in good order is put right by the next connection.
		_ = r.open.Close()
	}
	r.open = nil
	r.pressed = false
}

func (r *Rig) perform(ctx context.Context, request record.Request, event *record.Event) (err error) {
	switch request.Op {
	case record.OpConnect:
		event.Link, err = r.connect(ctx)
	case record.OpWait:
		err = r.wait(ctx, request.Timeout, event)
	case record.OpPresent:
		err = r.Hookup.Stage.Present(ctx, request.Target)
	case record.OpAdvance:
		event.Sample, err = r.Hookup.Stage.Advance(ctx)
	case record.OpSpot:
		err = r.Hookup.Stage.PresentSpot(ctx, request.Spot)
	default:
		err = r.ask(ctx, request, event)
	}
	return err
}

func (r *Rig) connect(ctx context.Context) (*record.Link, error) {
	r.Close()
	instrument, err := r.Hookup.Open(ctx)
	if err != nil {
		return nil, err
	}
	r.open = instrument
	link := &record.Link{Device: instrument.Device(), Stage: r.Hookup.Stage != nil}
	_, link.Feed = instrument.(drivers.Feed)
	_, link.Remote = instrument.(drivers.Remote)
	_, link.Analyser = instrument.(drivers.Analyser)
	_, link.Shutter = instrument.(drivers.Shutter)
	_, link.Verifies = instrument.(drivers.Verifier)
	return link, r.Admit(link.Device)
}

func analyse(ctx context.Context, analyser drivers.Analyser, request record.Request) (record.Frame, error) {
	if request.Target == record.White {
		return analyser.Background(ctx, request.Scans, request.Timeout)
	}
	return analyser.Sample(ctx, request.Sample, request.Scans, request.Timeout)
}

// ask passes a request to the driver.
func (r *Rig) ask(ctx context.Context, request record.Request, event *record.Event) (err error) {
	scanner, isScanner := r.open.(drivers.Scanner)
	shutter, isShutter := r.open.(drivers.Shutter)
	verifier, isVerifier := r.open.(drivers.Verifier)
	feed, isFeed := r.open.(drivers.Feed)
	remote, isRemote := r.open.(drivers.Remote)
	analyser, isAnalyser := r.open.(drivers.Analyser)
	switch {
	case request.Op == record.OpRead && isAnalyser:
		event.Frame = new(record.Frame)
		*event.Frame, err = analyse(ctx, analyser, request)
	case request.Op == record.OpCapture && isRemote:
		err = remote.Capture(ctx, request.Sample)
	case request.Op == record.OpExpose && isScanner:
		event.Exposure = new(record.Exposure)
		*event.Exposure, err = scanner.SetExposure(ctx, request.Exposure)
	case request.Op == record.OpOptimise && isScanner:
		event.Exposure = new(record.Exposure)
		*event.Exposure, err = scanner.Optimise(ctx)
	case request.Op == record.OpRead && isScanner:
		event.Frame = new(record.Frame)
		*event.Frame, err = scanner.Read(ctx)
	case request.Op == record.OpVerify && isVerifier:
		err = verifier.Verify(ctx)
	case request.Op == record.OpShutter && isShutter:
		err = shutter.SetDark(ctx, request.Target == record.Dark)
	case request.Op == record.OpMark && isFeed:
		if r.held != nil {
			r.held.File.Earlier = true
		}
		err = feed.Mark(ctx)
	default:
		err = fmt.Errorf("the instrument cannot %s", request.Op)
	}
	return err
}
