package instrument

import (
	"context"
	"errors"
	"fmt"
	"syscall"
	"time"

	"spectrad/internal/record"
	"spectrad/internal/station/alarm"
	"spectrad/store"
)

const (
	storeRetry = time.Second
	// roomPoll is how often an instrument that waits for room looks again.
	roomPoll = 250 * time.Millisecond
	// diskErrorTries gives a disk two minutes to get over a reset. After that the open file is of no more use:
	// one that was unplugged or remounted is reached only by opening it again.
	diskErrorTries = 120
)

var errDiskFailed = errors.New("the disk has failed")

// commit waits for room for as long as it takes, since a station that cannot store must not go on measuring.
func (in *Instrument) commit(ctx context.Context, change store.Change) (store.Entry, error) {
	if change.Result == nil && len(change.Notes) == 0 && change.Files == nil {
		return store.Entry{}, nil
	}
	defer in.storeError.Store(nil)
	var retries storeRetries
	for {
		entry, err := in.options.Store.Commit(change)
		if err == nil {
			in.options.Budget.Wake()
			return entry, nil
		}
		problem, final := retries.after(err)
		if final != nil {
			return entry, final
		}
		if ctx.Err() != nil {
			in.log.Error("stopping with a measurement that could not be stored", "problem", err)
			return entry, err
		}
		if in.storeError.Load() == nil {
			in.log.Error("measuring has stopped until the store can be written", "problem", err)
		}
		in.storeError.Store(problem)
		in.ExpectWithin(storeRetry)
		select {
		case <-time.After(storeRetry):
		case <-ctx.Done():
		}
	}
}

// storeRetries decides whether a failed commit is worth another try.
type storeRetries struct{ diskErrors int }

// after gives the problem to show until the next try, or else the error to give up with.
func (r *storeRetries) after(err error) (problem *record.Problem, final error) {
	if errors.Is(err, store.ErrRejected) || errors.Is(err, store.ErrDamaged) {
		return nil, err
	}
	if errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) {
		return record.Problemf(record.DiskFull, "%v: free some disk space, and measuring goes on by itself", err), nil
	}
	r.diskErrors++
	if r.diskErrors > diskErrorTries {
		return nil, fmt.Errorf("%w: %w", errDiskFailed, err)
	}
	return record.Problemf(record.DiskError,
		"%v: check the disk and how it is mounted; the station stops if this lasts, to be started afresh", err), nil
}

// noRoom says why nothing more may be stored, or returns nil.
func (in *Instrument) noRoom() *record.Problem { return alarm.NoRoom(in.options.Budget.Usage()) }

// awaitRoom holds the instrument back, and turns its commands away, while nothing more may be stored.
func (in *Instrument) awaitRoom(ctx context.Context) {
	for ctx.Err() == nil && !in.mayLeave() {
		full := in.noRoom()
		if full == nil {
			return
		}
		in.ExpectWithin(0)
		// A closed file may be pruned.
		in.recorder.close()
		for range len(in.calls.queue) {
			if command := <-in.calls.queue; command.Action != record.Withdraw {
				in.calls.answer(command.ID, reply{err: full})
			}
		}
		select {
		case <-time.After(roomPoll):
		case <-ctx.Done():
		}
	}
}
