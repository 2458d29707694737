package train

import (
	"math"
	"slices"

	"spectrad/internal/train/dataset"
	"spectrad/models/kernel"
	"spectrad/pipeline"
)

// trialSizes are the fractions of a disturbance's largest size at which its correction is tried, in rising order.
var trialSizes = [...]float64{1.0 / 9, 1.0 / 3, 1}

// correctorTrial is what a fold's corrector made of one held-out row.
type correctorTrial struct {
	signs pipeline.Signs
	noise float64
	// scores are the model's, after each disturbance was put on the row at each of trialSizes and then corrected.
	// Only some rows have them.
	scores [][len(trialSizes)][]float64
}

// correctedRows are a row after each disturbance was put on it at each of trialSizes, and then corrected.
type correctedRows [][len(trialSizes)][]float64

// examined is what a fold's corrector made of its test rows, whatever the response.
type examined struct {
	trials []correctorTrial
	// corrected is set for some rows.
	corrected []correctedRows
}

// maxTrials are the rows of a fold that are disturbed and corrected.
const maxTrials = 24

// tryCorrector fits a corrector to a fold's training rows, and tries it with the fold's model on its test rows.
func (f *fitting) tryCorrector(spec *pipeline.Spec, train, test *dataset.Set, held []prediction) error {
	type examinedKey struct {
		correctorKey
		test rowsKey
	}
	key := examinedKey{correctorKey: f.correctorKeyOf(train), test: f.shared.keyOf(test)}
	found, err := share(f.shared, key, maxTrials*len(trialSizes)*test.Width(), func() (examined, error) { return examine(train, test) })
	if err != nil {
		return err
	}
	steps, err := spec.Steps.Compile(test.Width())
	if err != nil {
		return err
	}
	work := make([]float64, steps.Work())
	for i, trial := range found.trials {
		for _, rows := range found.corrected[i] {
			var scores [len(trialSizes)][]float64
			for size, row := range rows {
				out, _ := steps.Run(row, work)
				scores[size] = slices.Clone(out)
			}
			trial.scores = append(trial.scores, scores)
		}
		held[i].trial = trial
	}
	return nil
}

func examine(train, test *dataset.Set) (found examined, err error) {
	c, err := fitCorrector(train)
	if c == nil || err != nil {
		return found, err
	}
	channels := test.Axis.Len()
	plan, err := c.Compile(channels)
	if err != nil {
		return found, err
	}
	work := make([]float64, plan.Work())
	for i := range test.Rows() {
		y := test.X.RawRowView(i)[:channels]
		signs := plan.Examine(y, work)
		signs.Statistics = slices.Clone(signs.Statistics)
		found.trials = append(found.trials, correctorTrial{signs: signs, noise: pipeline.RelativeNoise(y)})
	}
	found.corrected = make([]correctedRows, test.Rows())
	for n, i := range kernel.EvenlySpaced(test.Rows(), maxTrials) {
		sign := float64(1 - n%2*2)
		for cause := range c.Disturbances {
			found.corrected[i] = append(found.corrected[i], disturbAndCorrect(plan, cause, sign, test.X.RawRowView(i)))
		}
	}
	return found, nil
}

// disturbAndCorrect disturbs a row by one cause at each of trialSizes, and has that cause corrected whatever its statistic.
func disturbAndCorrect(correction *pipeline.CorrectorPlan, cause int, sign float64, row []float64) (rows [len(trialSizes)][]float64) {
	d := correction.Disturbances[cause]
	channels := len(correction.Disturbances[0].Shapes)
	forced := *correction
	forced.Corrector = new(*correction.Corrector)
	forced.UsualMisfit = math.Inf(1)
	forced.Disturbances = slices.Clone(forced.Disturbances)
	for i := range forced.Disturbances {
		forced.Disturbances[i].Limit = math.Inf(1)
	}
	forced.Disturbances[cause].Limit = 0
	forced.Disturbances[cause].Tolerated = math.Inf(1)
	work := make([]float64, forced.Work())
	for i, fraction := range trialSizes {
		size := sign * fraction * d.Tolerated
		disturbed := slices.Clone(row)
		if cause == 0 {
			forced.Shift(disturbed[:channels], row[:channels], size)
			// What comes in at the end of a shifted spectrum is unknown, so the last value stands for it.
			holdEnd(disturbed[:channels], size)
		} else {
			forced.Add(disturbed[:channels], size, d.Shapes)
		}
		rows[i], _ = forced.Correct(disturbed, work)
	}
	return rows
}

func holdEnd(y []float64, shift float64) {
	unknown := min(int(math.Abs(shift)), len(y)-1)
	for j := range unknown {
		if shift > 0 {
			y[len(y)-1-j] = y[len(y)-1-unknown]
		} else {
			y[j] = y[unknown]
		}
	}
}
