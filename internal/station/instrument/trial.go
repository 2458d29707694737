package instrument

import (
	"sync"

	"spectrad/internal/record"
	"spectrad/pipeline"
)

// trialQueue is short, since a sample may hold a large cube.
const trialQueue = 1

// trialSample is a stored sample that the model on trial has yet to judge.
type trialSample struct {
	// product has that model in place of its own.
	product     pipeline.Product
	seq         uint64
	measurement record.Measurement
	given       record.Answer
}

// try has the model on trial judge a sample. A PLC never waits for that: its
// samples are judged beside the line, and passed over while the trial lags.
func (in *Instrument) try(sample trialSample) {
	if in.plc == nil {
		in.countTrial(sample)
		return
	}
	select {
	case in.trials <- sample:
	default:
	}
}

// startTrials judges the samples that try queues, until stop is called.
func (in *Instrument) startTrials() (stop func()) {
	in.trials = make(chan trialSample, trialQueue)
	var judging sync.WaitGroup
	judging.Go(func() {
		for sample := range in.trials {
			in.countTrial(sample)
		}
	})
	return func() {
		close(in.trials)
		judging.Wait()
	}
}

func (in *Instrument) countTrial(sample trialSample) {
	tried, _ := sample.product.Judge(sample.measurement)
	if err := in.options.Models.Count(sample.product.Lead(), sample.seq, sample.given, tried); err != nil {
		in.log.Warn("the trial's count could not be stored", "problem", err)
	}
}
