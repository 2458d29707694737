package plc

import (
	"math"
	"slices"

	"spectrad/internal/record"
	"spectrad/pipeline"
)

// Fault is the code of what keeps an instrument from giving good results, or 0.
type Fault uint16

// The faults.
const (
	NoInstrument Fault = 1 + iota
	NeedsOperator
	Failing
	ControlFailed
	CannotStore
)

// The statuses of an answer, beyond those of a result.
const (
	unchanged   = 5
	notMeasured = 6
)

// A code is the place in one of these lists.
var (
	statuses = []record.Status{"", record.OK, record.Ambiguous, record.Unknown, record.BadScan}
	verdicts = []record.Verdict{"", record.Match, record.Mismatch, record.Undecided}
	targets  = []record.Target{record.Sample, record.White, record.Dark, record.ControlSample}
)

func code[T comparable](list []T, value T) uint16 { return uint16(max(slices.Index(list, value), 0)) }

// Answer is a result in the form of registers.
type Answer struct {
	status, verdict, class              uint16
	kernels, declared, foreign, unnamed uint16
	value                               *float64
	seq                                 uint64
	product, conformity                 uint16
	values                              []valueAnswer
}

// AnswerOf numbers a result's label by a model's classes. declared is that model's label for the open lot's variety.
func AnswerOf(result record.Result, model *pipeline.Model, declared string) Answer {
	a := Answer{status: code(statuses, result.Status), verdict: code(verdicts, result.Verdict), value: result.Value, seq: result.Seq}
	if result.Unchanged && result.Status == record.OK {
		a.status = unchanged
	}
	if model != nil && model.ID() == result.Model {
		a.class = uint16(1 + slices.IndexFunc(model.Classes, func(c pipeline.Class) bool { return c.Label == result.Label }))
	} else {
		declared = "" // the model was changed meanwhile
	}
	if result.Counts != nil {
		a.countTray(result.Counts, declared)
	}
	return a
}

// saturate gives a count that is too large for a register as the largest that fits.
func saturate(n int) uint16 { return uint16(min(n, math.MaxUint16)) }

func (a *Answer) countTray(counts *record.Counts, declared string) {
	whole := counts.Kernels - counts.Border
	a.kernels = saturate(whole)
	if declared == "" {
		return
	}
	own := counts.Labels[declared]
	foreign := 0
	for label, n := range counts.Labels {
		if label != declared {
			foreign += n
		}
	}
	a.declared = saturate(own)
	a.foreign = saturate(foreign)
	a.unnamed = saturate(whole - own - foreign)
	verdict := record.Undecided
	if foreign > 0 {
		verdict = record.Mismatch
	} else if own > 0 && own == whole {
		verdict = record.Match
	}
	a.verdict = code(verdicts, verdict)
}
