package imaging

import (
	"math"
	"slices"

	"spectrad/internal/record"
)

// KnownLength says how long one of the picture's fixtures is.
type KnownLength struct {
	Of record.Fixture
	// MM is from end to end, or on a card from the outer edge of the first patch to that of the last.
	MM float64
}

// scaleFrom returns the millimetres per pixel that a known length gives.
func scaleFrom(fixtures []fixture, known KnownLength) (float64, error) {
	fixtures = slices.DeleteFunc(slices.Clone(fixtures), func(f fixture) bool { return f.kind != known.Of })
	if len(fixtures) != 1 {
		return 0, record.Problemf(record.NoScale, "the scale takes one %s, and the picture shows %d: lay one flat and clear of the kernels",
			known.Of, len(fixtures))
	}
	if why := fixtures[0].unmeasured; why != "" {
		return 0, record.Problemf(record.NoScale, "the %s cannot set the scale, since %s", known.Of, why)
	}
	return record.RoundFigure(known.MM / fixtures[0].span), nil
}

// describe names a fixture and measures its span.
func (s scene) describe(f fixture, m *contrastMap, channels []int) fixture {
	const (
		maxSlant  = 0.03 // the difference of opposite sides, and so of the scale from one to the other
		endSearch = 0.02 // of the length; how far a shadow may have moved an end
	)
	colours := s.paletteOf(f.quad, channels, m.floor)
	f.kind = kindOf(f, colours)
	f.blank = f.kind == record.PaperLabel && len(colours.inks) == 1
	rim := f.grown(f.margin - edgeReach)
	if slices.ContainsFunc(rim[:], func(p point) bool { return !m.shows(p) }) {
		f.unmeasured = "the border cuts it"
	}
	if f.slant() > maxSlant {
		f.unmeasured = "it is seen at a slant"
	}
	from, to := 0.0, f.length()
	reach := edgeReach + endSearch*f.length()
	overall := mean
	if f.kind == record.Ruler || f.kind == record.PaperLabel {
		// Its end reaches all the way across, and ticks and figures do not.
		overall = func(changes []float64) float64 { return quantile(changes, 0.25) }
	}
	if f.kind == record.ColourCard && !f.tiled {
		// A patch's blurred edge begins before its middle.
		from = s.firstPatch(f.quad, channels, colours, 0, 1) + edgeReach
		to = s.firstPatch(f.quad, channels, colours, f.length(), -1) - edgeReach
		reach = 2 * edgeReach
	}
	f.span = s.steepest(f.quad, channels, to, reach, overall) - s.steepest(f.quad, channels, from, reach, overall)
	if !(f.span > f.length()/2) {
		f.unmeasured = "its ends cannot be made out"
	}
	return f
}

// section returns the colours across a quad, so many pixels along it.
func (s scene) section(q quad, channels []int, along float64) (colours [32]colour) {
	for i := range colours {
		colours[i] = s.colourAt(q.at(along/q.length(), (float64(i)+0.5)/float64(len(colours))), channels)
	}
	return colours
}

// firstPatch walks in from a card's end, over its rim, to where the patches begin. It is NaN if they never do.
func (s scene) firstPatch(q quad, channels []int, colours palette, from, step float64) float64 {
	const (
		onRim     = 0.8 // of a section has the card's own colour
		onPatches = 0.6 // less than this has; print on the rim covers less than patches do
	)
	passedRim := false
	for at := from; math.Abs(at-from) < q.length()/2; at += step {
		section := s.section(q, channels, at)
		bare := 0.0
		for _, c := range section {
			if c.distance(colours.inks[0].colour) < colours.tolerance {
				bare += 1 / float64(len(section))
			}
		}
		if passedRim && bare < onPatches {
			return at
		}
		passedRim = passedRim || bare > onRim
	}
	return math.NaN()
}

// steepest returns the place, within reach of another, where the colour changes fastest along the quad.
func (s scene) steepest(q quad, channels []int, near, reach float64, overall func([]float64) float64) float64 {
	const step = 0.25 // pixels
	var places, changes []float64
	for at := near - reach; at <= near+reach; at += step {
		before := s.section(q, channels, at-1)
		var across []float64
		for i, c := range s.section(q, channels, at+1) {
			across = append(across, c.distance(before[i]))
		}
		places = append(places, at)
		changes = append(changes, overall(across))
	}
	if len(places) == 0 {
		return math.NaN()
	}
	// The middle of the peak's upper half is finer than a pixel.
	half := slices.Max(changes) / 2
	var sum, weight float64
	for i, change := range changes {
		sum += max(0, change-half) * places[i]
		weight += max(0, change-half)
	}
	return sum / weight
}
