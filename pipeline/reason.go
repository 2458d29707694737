package pipeline

import (
	"fmt"
	"slices"
	"strings"

	"spectrad/internal/record"
)

// reason names the limit that was crossed, and says what to do about it.
func (m *Model) reason(r *Rules, e Evidence, d Decision, plausible []int) *record.Problem {
	const otherwise = "it may be of a kind that the model lacks, so measure another spot or have it identified another way"
	switch d.Crossed {
	case LevelLimit:
		return record.Problemf(record.LevelOutOfRange, "the spectrum's level of %.3g is outside the model's %.3g to %.3g; "+
			"check the quantity (percent or fraction), the white reference and the sample's position", e.Level, r.Level.Low, r.Level.High).
			With(record.Figures{"level": e.Level, "low": r.Level.Low, "high": r.Level.High})
	case DisturbanceLimit:
		return conditionProblem(e.Conditions[slices.IndexFunc(e.Conditions, isUncorrected)])
	case NoveltyLimit:
		return record.Problemf(record.NoveltyTooHigh, "unlike anything the model was trained on (novelty %.3g, limit %.3g); "+
			"check the sample and its preparation, or have it analysed another way", e.Novelty, r.Novelty).
			With(record.Figures{"novelty": e.Novelty, "limit": r.Novelty})
	case ValueLimit:
		return record.Problemf(record.ValueOutOfRange,
			"the estimate of %.5g is outside the calibration, %.5g to %.5g; use the reference method, "+
				"and add such samples to the training set", d.Estimate.Value, r.Value.Low, r.Value.High).
			With(record.Figures{"value": d.Estimate.Value, "low": r.Value.Low, "high": r.Value.High})
	case SkillLimit:
		return record.Problemf(record.ModelUnskilled,
			"the model did no better than guessing on held-out specimens; train it on more specimens or better spectra")
	case DistanceLimit:
		label := m.Classes[d.First].Label
		return record.Problemf(record.NoClassFits, "no class fits: the likeliest, %s, is at distance %.3g (limit %.3g); %s",
			label, e.Distances[d.First], r.Distance, otherwise).
			With(record.Figures{"label": label, "distance": e.Distances[d.First], "limit": r.Distance})
	case NonconformityLimit:
		label := m.Classes[d.First].Label
		nonconformity := e.Nonconformity(d.First)
		return record.Problemf(record.AtypicalOfClass, "not typical enough of the likeliest class, %s (nonconformity %.3g, limit %.3g); %s",
			label, nonconformity, r.Nonconformity, otherwise).
			With(record.Figures{"label": label, "nonconformity": nonconformity, "limit": r.Nonconformity})
	case ConfidenceLimit:
		return m.severalFit(r.Confidence, d, plausible[:min(len(plausible), maxCandidates)])
	}
	return nil
}

func (m *Model) severalFit(confidence float64, d Decision, classes []int) *record.Problem {
	var fits, labels []string
	var probabilities []float64
	for _, class := range classes {
		label := m.Classes[class].Label
		fits = append(fits, fmt.Sprintf("%s (%d%%)", label, int(100*d.Probabilities[class])))
		labels = append(labels, label)
		probabilities = append(probabilities, record.RoundFigure(d.Probabilities[class]))
	}
	return record.Problemf(record.SeveralClassesFit,
		"several classes fit and none reaches %.0f%%: %s; measure more spots, or have it identified another way",
		100*confidence, strings.Join(fits, ", ")).
		With(record.Figures{"labels": labels, "probabilities": probabilities, "limit": confidence})
}
