package train

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"spectrad/internal/record"
	"spectrad/models/split"
	"spectrad/pipeline"
)

// bySpecimen lists the places of each specimen's rows.
func bySpecimen(held []prediction) (specimens [][]int) {
	type specimen struct{ group, class int }
	places := map[specimen]int{}
	for i, h := range held {
		key := specimen{h.group, h.class}
		if _, isKnown := places[key]; !isKnown {
			places[key] = len(specimens)
			specimens = append(specimens, nil)
		}
		specimens[places[key]] = append(specimens[places[key]], i)
	}
	return specimens
}

// spotScatter is the pooled standard deviation of the logarithm of nonconformity within specimens. If too few have several
// rows, that between all rows stands in. It includes the other, so the limit on pooled spots errs on the strict side.
func spotScatter(held []prediction) float64 {
	const (
		// leastRepeats are the degrees of freedom that give a standard deviation to about a fifth.
		leastRepeats = 10
		// tiny stands in for 0, which has no logarithm.
		tiny = 1e-9
	)
	logs := make([]float64, len(held))
	for i, h := range held {
		logs[i] = math.Log(max(h.Nonconformity(h.class), tiny))
	}
	var squares, repeats float64
	for _, rows := range bySpecimen(held) {
		if len(rows) > 1 {
			squares += float64(len(rows)) * stat.PopVariance(split.Pick(logs, rows), nil)
			repeats += float64(len(rows) - 1)
		}
	}
	switch {
	case repeats >= leastRepeats:
		return math.Sqrt(max(squares, 0) / repeats)
	case len(logs) > 1:
		return stat.StdDev(logs, nil)
	}
	return 0
}

// spotFigures plays the station's procedure on the held-out specimens that have enough rows. It is nil if they are few.
func spotFigures(rows []judged, found fitResults, rules pipeline.Rules) *pipeline.SpotFigures {
	if rules.SpotScatter == 0 {
		return nil
	}
	specimens := slices.DeleteFunc(bySpecimen(found.heldOut), func(rows []int) bool { return len(rows) < pipeline.MostSpots })
	if len(specimens) < fewSpecimens {
		return nil
	}
	unseen := withoutInseparable(found.leftOut, rules.Alike)
	rates := func(most int) pipeline.SpotRates {
		runs := runsOf(specimens, most)
		r := knownSpotRates(runs, rows)
		r.OutOfClassNamed, r.OutOfClassSpots = outOfClassSpotRates(runs, unseen, rules)
		return r
	}
	return &pipeline.SpotFigures{Specimens: len(specimens), Most: pipeline.MostSpots, Single: rates(1), Pooled: rates(pipeline.MostSpots)}
}

// runsOf begins a run of spots at each row, and goes round its specimen's rows from there.
func runsOf(specimens [][]int, spots int) (runs [][]int) {
	for _, rows := range specimens {
		round := slices.Concat(rows, rows)
		for first := range rows {
			runs = append(runs, round[first:first+spots])
		}
	}
	return runs
}

func knownSpotRates(runs [][]int, rows []judged) (r pipeline.SpotRates) {
	weight := 1 / float64(len(runs))
	for _, run := range runs {
		var spots []pipeline.Evidence
		for _, row := range run {
			spots = append(spots, rows[row].Evidence)
		}
		first := rows[run[0]]
		outcome := first.rules.FollowSpots(spots)
		r.Spots += weight * float64(outcome.Spots)
		switch {
		case !outcome.Named:
		case outcome.First == first.class:
			r.NamedRight += weight
		default:
			r.NamedWrong += weight
		}
		if first.rules.FollowSpots(spots, first.class).Verdict == record.Mismatch {
			r.FalseMismatch += weight
		}
	}
	return r
}

// outOfClassSpotRates has only the distances of a class that was left out, so like tradeOff it counts all that pass on nonconformity.
func outOfClassSpotRates(runs [][]int, unseen []outOfClass, rules pipeline.Rules) (named *float64, meanSpots float64) {
	onDistances := pipeline.Rules{Nonconformity: rules.Nonconformity, SpotScatter: rules.SpotScatter, RejectDistance: math.Inf(1)}
	// The nearest class is taken to be certain.
	onDistances.InverseTemperature = pipeline.Absent
	evidence := map[int]pipeline.Evidence{}
	for _, other := range unseen {
		e := pipeline.Evidence{Distances: other.distances}
		for _, distance := range other.distances {
			e.Scores = append(e.Scores, -math.Log(distance))
		}
		evidence[other.row] = e
	}
	var total, passed, taken float64
	for _, run := range runs {
		if _, wasLeftOut := evidence[run[0]]; !wasLeftOut {
			continue
		}
		var spots []pipeline.Evidence
		for _, row := range run {
			spots = append(spots, evidence[row])
		}
		outcome := onDistances.FollowSpots(spots)
		total++
		taken += float64(outcome.Spots)
		if outcome.Named {
			passed++
		}
	}
	if total == 0 {
		return nil, 0
	}
	return new(passed / total), taken / total
}
