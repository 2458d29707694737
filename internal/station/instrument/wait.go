package instrument

import (
	"context"
	"errors"
	"time"

	"spectrad/drivers"
	"spectrad/internal/panics"
	"spectrad/internal/record"
)

// arrival is what a feed's Next returned.
type arrival struct {
	frame record.Frame
	err   error
}

// wait fills the event with a command or a file, or leaves it empty at the timeout.
func (r *Rig) wait(ctx context.Context, timeout time.Duration, event *record.Event) error {
	// A command goes before a trigger that is already due.
	select {
	case command := <-r.Commands:
		event.Command = &command
		return nil
	default:
	}
	event.Frame = r.held
	r.held = nil
	if event.Frame != nil || timeout == 0 {
		return nil
	}
	presses, err := r.button(ctx)
	if err != nil {
		return err
	}
	files, stopWatching := r.watch(ctx)
	defer stopWatching()
	timer := time.NewTimer(timeout)
	defer timer.Stop()

	select {
	case command := <-r.Commands:
		event.Command = &command
	case _, open := <-presses:
		if !open {
			return errors.New("the instrument closed the connection")
		}
		r.pressed = true
		event.Command = &record.Command{Action: record.Press}
	case next := <-files:
		r.drained = errors.Is(next.err, drivers.ErrNoMoreSamples)
		event.Frame = &next.frame
		return next.err
	case <-timer.C:
	case <-r.wake:
	case <-ctx.Done():
	}
	return nil
}

// button returns the presses of an armed button, or nil if there is none.
func (r *Rig) button(ctx context.Context) (<-chan struct{}, error) {
	button, ok := r.open.(drivers.Button)
	if !ok {
		return nil, nil
	}
	if r.pressed {
		r.pressed = false
		return button.Pressed(), button.Rearm(ctx)
	}
	return button.Pressed(), nil
}

// watch asks a feed for its next file. If that arrives unread, stop holds it for the next wait.
func (r *Rig) watch(ctx context.Context) (files <-chan arrival, stop func()) {
	feed, ok := r.open.(drivers.Feed)
	if !ok || r.drained {
		return nil, func() {}
	}
	ctx, cancel := context.WithCancel(ctx)
	next := make(chan arrival, 1)
	go func() {
		defer close(next)
		frame, err := panics.CatchValue(func() (record.Frame, error) { return feed.Next(ctx) })
		next <- arrival{frame, err}
	}()
	return next, func() {
		cancel()
		if late, unread := <-next; unread && late.err == nil {
			r.held = &late.frame
		}
	}
}
