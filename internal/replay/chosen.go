package replay

import (
	"context"
	"errors"
	"iter"

	"spectrad/internal/record"
	"spectrad/pipeline"
)

// PlayThese is Play for some results, of any stores, in the order of their making.
func (r Recording) PlayThese(ctx context.Context, options Options, results []record.Result) iter.Seq2[*Replayed, error] {
	return func(yield func(*Replayed, error) bool) {
		for _, options.Only = range SelectionsOf(results) {
			for replayed, err := range r.Play(ctx, options) {
				if !yield(replayed, err) {
					return
				}
			}
		}
	}
}

// AuditThese is Audit for some results.
func (r Recording) AuditThese(ctx context.Context, options Options, results []record.Result, show Show) (Audit, error) {
	played := map[record.Identity]bool{}
	audit, err := options.audit(ctx, r.PlayThese(ctx, options, results), func(replayed *Replayed, differences []Difference) error {
		played[record.Identity{Store: replayed.Recorded.Store, Seq: replayed.Recorded.Seq}] = true
		return show(replayed, differences)
	})
	for _, result := range results {
		if !played[record.Identity{Store: result.Store, Seq: result.Seq}] {
			audit.Pruned.Add(result.Seq)
		}
	}
	return audit, err
}

// Results lists the recorded results, as far as the files can be read.
func (r Recording) Results(ctx context.Context) (results []record.Result, err error) {
	for replayed, trouble := range r.Play(ctx, Options{Unjudged: true}) {
		if trouble != nil {
			err = errors.Join(err, trouble)
			continue
		}
		results = append(results, replayed.Recorded)
	}
	return results, err
}

// ModelOf gives the recorded model that judged a result.
func (r Recording) ModelOf(ctx context.Context, result record.Result) (*pipeline.Model, error) {
	for replayed, err := range r.PlayThese(ctx, Options{}, []record.Result{result}) {
		if err != nil {
			return nil, err
		}
		if replayed.Model != nil {
			return replayed.Model, nil
		}
	}
	return nil, record.Problemf(record.FramesDeleted, "the recording no longer has the model of result %d", result.Seq)
}
