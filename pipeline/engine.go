package pipeline

import (
	"fmt"
	"math"
	"slices"

	"spectrad/internal/record"

	"spectrad/internal/vec"
)

// Evidence is what a model's chains make of a row, before any rule is applied.
type Evidence struct {
	// Scores has a score per class, or the number.
	Scores []float64
	// Distances has the distance to each class, if there are several.
	Distances []float64
	// Novelty is the distance from the training data as a whole.
	Novelty float64
	// Level is the root mean square of the channels.
	Level float64
	// Conditions are the disturbances that were found. All else is of the row without those that were corrected.
	Conditions []record.Condition

	// distanceWeight is that of the model's Rules.
	distanceWeight float64
}

// Engine runs a spec's chains. Training judges held-out rows with the same
// one that a station uses. It is safe for concurrent use.
type Engine struct {
	channels                        int
	transfer, steps, guard, novelty *Plan
	// correction is nil for a model without a Corrector.
	correction     *CorrectorPlan
	distanceWeight float64
}

// NewEngine compiles the chains of a spec.
func NewEngine(spec *Spec) (*Engine, error) {
	return newEngine(spec, Chain.Compile)
}

func newEngine(spec *Spec, compile func(Chain, int) (*Plan, error)) (e *Engine, err error) {
	e = &Engine{channels: spec.Axis.Len(), distanceWeight: spec.Rules.DistanceWeight}
	if e.transfer, err = compile(spec.Transfer, spec.width()); err != nil {
		return nil, err
	}
	if e.steps, err = compile(spec.Steps, spec.width()); err != nil {
		return nil, err
	}
	if e.guard, err = compile(spec.Guard, spec.width()); err != nil {
		return nil, err
	}
	if e.novelty, err = compile(spec.Novelty, spec.width()); err != nil {
		return nil, err
	}
	if spec.Corrector != nil {
		e.correction, err = spec.Corrector.Compile(e.channels)
		if err != nil {
			return nil, err
		}
	}
	outputs := max(len(spec.Classes), 1)
	guarded := outputs == 1 || (len(spec.Guard) > 0 && e.guard.Out() == outputs)
	if e.transfer.Out() != spec.width() || e.steps.Out() != outputs || e.novelty.Out() != 1 || !guarded {
		return nil, fmt.Errorf("its steps do not fit its %d classes", len(spec.Classes))
	}
	return e, nil
}

// Work is the length of the work space that Weigh needs.
func (e *Engine) Work() int {
	work := e.steps.Work() + max(e.guard.Work(), e.novelty.Work())
	if e.correction != nil {
		work = max(work, e.correction.Work())
	}
	return e.transfer.Work() + work
}

// Weigh runs the chains on a row, and allocates only for a disturbed one. The evidence lies in
// work. If a step has no finite result, failed is its name.
func (e *Engine) Weigh(row, work []float64) (evidence Evidence, failed string) {
	return e.weigh(row, work, nil)
}

func (e *Engine) weigh(row, work []float64, watch func(string, []float64)) (evidence Evidence, failed string) {
	row, failed = e.transfer.run(row, work, watch)
	if row == nil {
		return Evidence{}, failed
	}
	work = work[e.transfer.Work():]
	evidence.distanceWeight = e.distanceWeight
	if e.correction != nil {
		row, evidence.Conditions = e.correction.Correct(row, work)
	}
	if watch != nil && slices.ContainsFunc(evidence.Conditions, isCorrected) {
		watch("corrected", row)
	}
	evidence.Scores, failed = e.steps.run(row, work, watch)
	if evidence.Scores == nil {
		return Evidence{}, failed
	}
	work = work[e.steps.Work():]
	novelty, failed := e.novelty.Run(row, work)
	if novelty == nil {
		return Evidence{}, failed
	}
	evidence.Novelty = novelty[0]
	evidence.Level = Level(row[:e.channels])
	if len(evidence.Scores) > 1 {
		evidence.Distances, failed = e.guard.Run(row, work)
		if evidence.Distances == nil {
			return Evidence{}, failed
		}
		vec.Exp(evidence.Distances, 1, evidence.Distances)
	}
	return evidence, ""
}

// Level is the root mean square of a spectrum, and 0 if it has no channels.
func Level(y []float64) float64 {
	return math.Sqrt(vec.Dot(y, y) / float64(max(len(y), 1)))
}

// photographBands is the number of bands of a colour photograph.
const photographBands = 3

// Flat reports whether a spectrum is the same in every channel, as behind a
// closed shutter. The bands of a grey photograph do not count.
func Flat(y []float64) bool {
	for _, v := range y {
		if math.Abs(v-y[0]) > flatness*math.Abs(y[0]) {
			return false
		}
	}
	return len(y) > photographBands
}

func (s *Spec) width() int { return s.Axis.Len() + len(s.Features) }
