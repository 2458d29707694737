package pipeline

import (
	"math"
	"slices"
	"strings"

	"spectrad/internal/record"
)

func isCorrected(c record.Condition) bool { return c.Corrected }

func isUncorrected(c record.Condition) bool { return !c.Corrected }

// conditions adds to the disturbances of a row what else may have kept it from being ok.
func (m *Model) conditions(row []float64, e Evidence, d Decision) []record.Condition {
	found := e.Conditions
	if m.Corrector == nil || d.Status == record.OK || d.Crossed == LevelLimit || d.Crossed == SkillLimit || d.Crossed == ValueLimit {
		return found
	}
	noise := RelativeNoise(row[:m.Axis.Len()])
	if noise > m.Corrector.NoiseLimit {
		return append(found, record.Condition{Code: record.SpectrumNoisy, Size: record.RoundFigure(noise)})
	}
	isFar := e.Distances != nil && (d.Crossed == NoveltyLimit || slices.Min(e.Distances) > m.Rules.RejectDistance)
	if isFar && found == nil {
		return []record.Condition{{Code: record.OtherSurface}}
	}
	return found
}

// joinConditions has each cause that either of two outputs found. It counts as corrected only if neither refused it.
func joinConditions(first, further []record.Condition) []record.Condition {
	for _, c := range further {
		i := slices.IndexFunc(first, func(known record.Condition) bool { return known.Code == c.Code })
		if i < 0 {
			first = append(first, c)
		} else if !c.Corrected {
			first[i] = c
		}
	}
	return first
}

// withConditions adds to a reason the conditions that it does not yet tell of. A known cause comes first.
func withConditions(reason *record.Problem, conditions []record.Condition) *record.Problem {
	if reason == nil || conditions == nil {
		return reason
	}
	if conditions[0].Code == record.OtherSurface {
		return reason.Reworded("%s; it may not be the kind of surface that the library holds", reason.Text)
	}
	var texts []string
	for _, c := range conditions {
		if c.Code != reason.Code {
			texts = append(texts, conditionProblem(c).Text)
		}
	}
	return reason.Reworded("%s", strings.Join(append(texts, reason.Text), "; and "))
}

// conditionProblem names a condition, and says what to do about it.
func conditionProblem(c record.Condition) *record.Problem {
	var p *record.Problem
	switch {
	case c.Code == record.SampleDamp && c.Size < 0:
		p = record.Problemf(c.Code,
			"the sample is drier than the training samples: let it come to the room's humidity, or add such samples to them")
	case c.Code == record.SampleDamp:
		p = record.Problemf(c.Code, "the sample is damp: dry it, or cut a fresh surface, and measure again")
	case c.Code == record.AxisShifted:
		p = record.Problemf(c.Code,
			"the axis is shifted by %.2g channels: check it on a wavelength standard, and a table's headings", math.Abs(c.Size))
	case c.Code == record.DetectorSteps:
		p = record.Problemf(c.Code, "the detectors do not meet, as in a cold instrument: let it warm up, and take a new white")
	default:
		p = record.Problemf(c.Code, "the spectrum is noisy: check the lamp, the fibre and the probe's contact, or average more scans")
	}
	return p.With(record.Figures{"size": c.Size})
}
