package station

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"spectrad/acquire"
	"spectrad/internal/api"
	"spectrad/internal/evidence"
	"spectrad/internal/record"
	"spectrad/store"
	"spectrad/store/session"
)

const storeRetry = time.Second

// settle stores what an outcome leaves to be stored, and makes the reply to its command.
func (u *unit) settle(ctx context.Context, outcome acquire.Outcome, state *acquire.State) reply {
	change := store.Change{Instrument: u.config.Name, Files: outcome.Keys, Notes: map[string][]byte{}}
	if outcome.Reference != nil || (outcome.Measured != nil && (state.Memory.Background != nil || state.Memory.Scene != nil)) {
		memory, err := json.Marshal(state.Memory)
		if err != nil {
			return reply{err: err}
		}
		change.Notes[u.memoryNote()] = memory
	}
	if measured := outcome.Measured; measured != nil {
		answer, _ := u.judge(u.model, measured)
		change.Result = func(seq uint64) ([]byte, error) {
			return json.Marshal(record.NewResult(u.origin, seq, outcome.Time, measured.Acquisition, answer))
		}
		change.Lines = u.filing(measured, u.model, state.Link.Device)
		if id := measured.Consignment; id != "" {
			change.Notes[evidence.OwedNote(id)] = []byte(id)
		}
	}
	entry, err := u.commit(ctx, change)
	switch {
	case err != nil:
		return reply{err: err}
	case outcome.Failure != nil:
		u.logFailure(outcome)
		return reply{err: outcome.Failure}
	case outcome.Reference != nil:
		return reply{Reply: api.Reply{Reference: u.referenced(outcome.Reference, state)}}
	case outcome.Measured != nil:
		u.lastFailure = ""
		u.recorder.write(session.Item{Result: entry.JSON})
		u.recorder.flush()
		return reply{Reply: api.Reply{Result: entry.JSON}, spectrum: outcome.Measured.Spectrum, err: u.label(ctx, entry.Seq, outcome.Measured)}
	}
	return reply{Reply: api.Reply{Open: (*api.OpenSample)(outcome.Open)}}
}

// commit keeps trying, since a station that cannot store must not go on measuring.
func (u *unit) commit(ctx context.Context, change store.Change) (store.Entry, error) {
	if change.Result == nil && len(change.Notes) == 0 && change.Files == nil {
		return store.Entry{}, nil
	}
	defer u.storeTrouble.set("")
	for {
		entry, err := u.store.Commit(change)
		if err == nil {
			u.budget.Wake()
			return entry, nil
		}
		if ctx.Err() != nil {
			u.log.Error("stopping with a measurement that could not be stored", "problem", err)
			return entry, err
		}
		if u.storeTrouble.get() == "" {
			u.log.Error("measuring has stopped until the store can be written", "problem", err)
		}
		u.storeTrouble.set(fmt.Sprintf("%v: free some disk space, and measuring goes on by itself", err))
		u.expectWithin(storeRetry)
		select {
		case <-time.After(storeRetry):
		case <-ctx.Done():
		}
	}
}

func (u *unit) logFailure(outcome acquire.Outcome) {
	failure := outcome.Failure
	if failure.Text == u.lastFailure && outcome.Command == 0 {
		return
	}
	u.lastFailure = failure.Text
	switch failure.Kind {
	case record.Exhausted:
		u.log.Info("the source is used up")
	case record.Lost:
		u.log.Warn("the instrument is out of reach; trying again", "problem", failure.Text)
	default:
		u.log.Warn("refused", "problem", failure.Text)
	}
}

func (u *unit) referenced(taken *acquire.Referenced, state *acquire.State) *api.Reference {
	if taken.Number > 0 {
		facts := []any{"white", taken.Number, "exposure", state.Exposure.Time}
		if taken.AcceptedChange != "" {
			facts = append(facts, "accepted_change", taken.AcceptedChange)
		}
		u.log.Info("a white was accepted", facts...)
	}
	return &api.Reference{
		Target: taken.Target, White: taken.Number, Peak: taken.Peak, Noise: taken.Noise, Lamp: taken.Lamp,
		WeakChannels: taken.WeakChannels, AcceptedChange: taken.AcceptedChange, Next: state.Need(state.Now).Why,
	}
}
