package instrument

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"spectrad/acquire"
	"spectrad/internal/api"
	"spectrad/internal/record"
	"spectrad/internal/workflow"
	"spectrad/store"
	"spectrad/store/session"
)

// storeSample judges a measurement, and commits its result together with the change.
func (in *Instrument) storeSample(ctx context.Context, outcome acquire.Outcome, change store.Change, state *acquire.State) reply {
	measured := outcome.Measured
	// Only a faulty spot leaves the scheduler's pool as it was.
	if measured.Fault == "" {
		in.unsettled.Store(nil)
	}
	product, trial := in.options.Models.For(measured.ForProduct, measured.Measurement)
	product.Moved = movedColumns(state.Memory.Control, product)
	in.recorder.judgedBy(product)
	sample := &workflow.Sample{Measured: measured, Model: product.Lead(), Device: state.Link.Device}
	sample.Answer, sample.Tray = product.Judge(measured.Measurement)

	entry, err := in.commitResult(ctx, sample, outcome.Time, change, state)
	if errors.Is(err, store.ErrRejected) {
		in.internalError(err)
		sample = unstorable(sample, err)
		entry, err = in.commitResult(ctx, sample, outcome.Time, in.changeOf(outcome), state)
	}
	if err != nil {
		return reply{err: err}
	}
	in.recorder.write(session.Item{Result: entry.JSON})
	in.recorder.flush()

	in.lastFailure = ""
	in.noteWhiteOf(ctx, entry.Seq, sample.Reference, outcome.Time)
	in.tally.Add(sample.Answer)
	in.values.add(sample.Answer)
	result := in.resultOf(sample, entry.Seq, outcome.Time)
	in.latest.Store(&result)
	if result.Next == record.AnotherSpot {
		in.unsettled.Store(&result)
	}
	in.throughput.note(result, pictureOf(sample.Tray, measured), state.Now)
	if measured.Files != nil && measured.Y != nil {
		in.options.Models.NoteFile(measured.Spectrum)
	}
	if trial != nil {
		in.try(trialSample{product: product.With(trial), seq: entry.Seq, measurement: measured.Measurement, given: sample.Answer})
	}
	return reply{Reply: api.Reply{Result: entry.JSON}, spectrum: measured.Spectrum}
}

// unstorable makes a bad scan of a sample whose result was rejected, so that it still gets
// its seq and its reason, and its files are dealt with. It keeps no number that could be the cause.
func unstorable(sample *workflow.Sample, cause error) *workflow.Sample {
	reason := record.Problemf(record.InternalError, "%v: measure again, and report this with the recording", cause)
	bare := &acquire.Measured{
		Measurement: record.Measurement{Image: sample.Image},
		Acquisition: record.Acquisition{Scans: sample.Scans, Files: sample.Files, Unchanged: sample.Unchanged, Filing: sample.Filing},
	}
	answer := sample.Model.BadScan(sample.Measurement, reason)
	answer.Product = sample.Answer.Product
	return &workflow.Sample{Measured: bare, Model: sample.Model, Answer: answer, Device: sample.Device}
}

func (in *Instrument) resultOf(sample *workflow.Sample, seq uint64, at time.Time) record.Result {
	return record.NewResult(in.options.Origin, seq, at, sample.Acquisition, sample.Answer)
}

func (in *Instrument) commitResult(
	ctx context.Context, sample *workflow.Sample, at time.Time, change store.Change, state *acquire.State,
) (store.Entry, error) {
	// A tray that was not counted must not make its next scan look unchanged.
	if sample.Answer.Status == record.BadScan && in.scheduler.Discount(sample.Measured) {
		state.Memory.Scene = in.scheduler.Memory.Scene
		if err := in.remember(state.Memory, change); err != nil {
			return store.Entry{}, err
		}
	}
	sample.Scene = state.Memory.Scene
	change.Result = func(seq uint64) ([]byte, error) { return json.Marshal(in.resultOf(sample, seq, at)) }
	return in.commitWithWorkflows(ctx, sample, change)
}

// commitWithWorkflows stores a change in one transaction with all that the workflows write about its sample.
func (in *Instrument) commitWithWorkflows(ctx context.Context, sample *workflow.Sample, change store.Change) (store.Entry, error) {
	admitted := in.admissions.of(sample.Ticket)
	for i, w := range in.options.Workflows {
		staged, err := w.Stage(sample, admitted[i], &change)
		if staged.Done != nil {
			defer staged.Done()
		}
		if err != nil {
			in.log.Error("a sample is stored without a workflow's record of it", "problem", err)
		}
		if staged.NeedsFrames {
			in.recorder.sync()
		}
	}
	return in.commit(ctx, change)
}
