package pipeline

import (
	"fmt"
	"strings"
)

// reason names the limit that was crossed, and says what to do about it.
func (m *Model) reason(e Evidence, d Decision, plausible []int) string {
	r := &m.Rules
	const otherwise = "it may be of a kind that the model lacks, so measure another spot or have it identified another way"
	switch d.Crossed {
	case LevelLimit:
		return fmt.Sprintf("the spectrum's level of %.3g is outside the model's %.3g to %.3g; "+
			"check the quantity (percent or fraction), the white reference and the sample's position", e.Level, r.Level.Low, r.Level.High)
	case NoveltyLimit:
		return fmt.Sprintf("unlike anything the model was trained on (novelty %.3g, limit %.3g); "+
			"check the sample and its preparation, or have it analysed another way", e.Novelty, r.Novelty)
	case ValueLimit:
		return fmt.Sprintf("the estimate of %.5g is outside the calibration, %.5g to %.5g; use the reference method, "+
			"and add such samples to the training set", d.Estimate.Value, r.Value.Low, r.Value.High)
	case SkillLimit:
		return "the model did no better than guessing on held-out specimens; train it on more specimens or better spectra"
	case DistanceLimit:
		return fmt.Sprintf("no class fits: the likeliest, %s, is at distance %.3g (limit %.3g); %s",
			m.Classes[d.First].Label, e.Distances[d.First], r.Distance, otherwise)
	case StrangenessLimit:
		return fmt.Sprintf("not typical enough of the likeliest class, %s (strangeness %.3g, limit %.3g); %s",
			m.Classes[d.First].Label, e.Strangeness(d.First), r.Strangeness, otherwise)
	case ConfidenceLimit:
		var fits []string
		for _, class := range plausible[:min(len(plausible), maxCandidates)] {
			fits = append(fits, fmt.Sprintf("%s (%d%%)", m.Classes[class].Label, int(100*d.Probabilities[class])))
		}
		return fmt.Sprintf("several classes fit and none reaches %.0f%%: %s; measure more spots, or have it identified another way",
			100*r.Confidence, strings.Join(fits, ", "))
	}
	return ""
}
