package imaging

import (
	"cmp"
	"math"
	"slices"

	"spectrad/internal/record"
	"spectrad/internal/vec"
)

// ellipseMisfit is that of a shape so near an ellipse that it has no corner and no bite.
const ellipseMisfit = 0.015

// fixture is something in the picture that is no part of the sample.
type fixture struct {
	quad
	kind record.Fixture
	// margin is how far past the quad its blur, or a card's unseen rim, may reach.
	margin float64
	// tiled is set if only its tiles were seen.
	tiled bool
	// blank is set for a label of one colour.
	blank bool
	// span is the length in pixels that can set the scale, unless unmeasured says why there is none.
	span       float64
	unmeasured string
}

// fixtures finds the cards, strips, rulers and labels among the blobs. What marks
// them is what no seed has: straight sides that meet in corners, or equal tiles in rows.
func (m *contrastMap) fixtures(blobs []region) []fixture {
	const shadowFraction = 0.02 // of its width; the rim that a card's thickness shades
	rectangles := make([][]quad, len(blobs))
	tiles := make([][]quad, len(blobs))
	vec.For(len(blobs), func(i int) { rectangles[i], tiles[i] = m.straightParts(blobs[i]) })
	found := m.lattices(slices.Concat(tiles...))
	for _, q := range slices.Concat(rectangles...) {
		if !isOneOfMany(q, blobs) {
			found = append(found, fixture{quad: q, margin: edgeReach + shadowFraction*q.width()})
		}
	}
	slices.SortStableFunc(found, func(a, b fixture) int { return cmp.Compare(b.area(), a.area()) })
	var outermost []fixture
	for _, f := range found {
		if !slices.ContainsFunc(outermost, func(o fixture) bool { return o.contains(f.centre()) }) {
			outermost = append(outermost, f)
		}
	}
	return outermost
}

// straightParts outlines a blob at rising contrasts, since a shadow or a faint rim may hide its shape at the floor.
func (m *contrastMap) straightParts(blob region) (rectangles, tiles []quad) {
	const (
		sidePerFixture = 12   // a card or a label that can be read is at least this part of the image's side
		aboveRinging   = 3    // times the floor, which clears what compression leaves round a hard edge
		sameThing      = 0.8  // of the area; a smaller rectangle is one printed on the first
		ringingReach   = 4    // pixels; half a JPEG block
		aboveCorners   = 0.65 // of its contrast; where two squares meet at a corner there is half
	)
	whole := blob.moments().form()
	if whole.misfit < ellipseMisfit {
		return nil, nil
	}
	shortest := math.Sqrt(float64(m.rows*m.cols)) / sidePerFixture
	contrasts := []float64{max(m.floor, aboveCorners*m.quantile(blob, 0.75))}
	if whole.length > shortest {
		contrasts = append(contrasts, m.floor, aboveRinging*m.floor, max(m.floor, m.median(blob)/2))
		slices.Sort(contrasts)
	}
	for _, contrast := range slices.Compact(contrasts) {
		var found, finer []quad
		for _, part := range m.within(blob, contrast).components(minArea) {
			if q, isTile := tileOf(part); isTile && m.median(part) > aboveRinging*m.floor {
				found = append(found, q)
			}
			if f := part.moments().form(); f.length < shortest || f.misfit < ellipseMisfit {
				continue
			}
			if q, isRectangle := m.rectangleOf(part); isRectangle {
				finer = append(finer, q)
			}
		}
		if len(found) >= len(tiles) {
			tiles = found
		}
		if len(rectangles) == 0 || len(finer) == 1 && finer[0].grown(ringingReach).area() > sameThing*rectangles[0].area() {
			rectangles = finer
		}
	}
	return rectangles, tiles
}

// isOneOfMany reports whether a rectangle has the size of several other blobs, as a pellet or a blunt kernel has.
func isOneOfMany(q quad, blobs []region) bool {
	const (
		sameSize = 1.5 // a ratio of areas
		many     = 4
	)
	alike := 0
	for _, g := range blobs {
		if size := float64(g.area()) / q.area(); size < sameSize && size > 1/sameSize && g.moments().form().misfit < ovalMisfit {
			alike++
		}
	}
	return alike >= many
}

// colourAt is that of the image's pixel nearest to p.
func (s scene) colourAt(p point, channels []int) (c colour) {
	var value [1]float32
	for i, b := range channels {
		s.read(value[:], b, min(max(int(p.x), 0), s.Cols-1), min(max(int(p.y), 0), s.Rows-1))
		c[i] = float64(value[0])
	}
	return c
}

// palette is the colours of a fixture, commonest first.
type palette struct {
	inks []ink
	// tolerance is the distance within which two colours are one.
	tolerance float64
}

type ink struct {
	colour   colour
	fraction float64
}

func (s scene) paletteOf(q quad, channels []int, floor float64) palette {
	const (
		along        = 41 // primes, so as not to fall in step with the patches
		across       = 23
		stepsInRange = 10    // tells a card's greys apart
		minFraction  = 0.015 // half of what a patch has on a card of 24
	)
	var samples []colour
	p := palette{tolerance: 2 * floor}
	for i := range along * across {
		c := s.colourAt(q.at((float64(i%along)+0.5)/along, (float64(i/along)+0.5)/across), channels)
		if finite(float32(c.distance(colour{}))) {
			samples = append(samples, c)
			p.tolerance = max(p.tolerance, c.distance(samples[0])/stepsInRange)
		}
	}
	for _, c := range samples {
		i := slices.IndexFunc(p.inks, func(k ink) bool { return k.colour.distance(c) < p.tolerance })
		if i < 0 {
			i = len(p.inks)
			p.inks = append(p.inks, ink{colour: c})
		}
		p.inks[i].fraction += 1 / float64(len(samples))
	}
	p.inks = slices.DeleteFunc(p.inks, func(k ink) bool { return k.fraction < minFraction })
	slices.SortStableFunc(p.inks, func(a, b ink) int { return cmp.Compare(b.fraction, a.fraction) })
	return p
}

// blends counts the inks that are no blend of the commonest and the one most unlike it.
// It also returns the fraction that is nearer the latter.
func (p palette) blends() (others int, second float64) {
	if len(p.inks) == 0 {
		return 0, 0
	}
	first := p.inks[0].colour
	last := slices.MaxFunc(p.inks, func(a, b ink) int { return cmp.Compare(a.colour.distance(first), b.colour.distance(first)) }).colour
	for _, k := range p.inks {
		if k.colour.distance(first)+k.colour.distance(last) > first.distance(last)+p.tolerance/2 {
			others++
		}
		if k.colour.distance(last) < k.colour.distance(first) {
			second += k.fraction
		}
	}
	return others, second
}

// slender is the length over width from which a fixture is a strip or a ruler.
const slender = 3.5

// kindOf names a fixture by its shape and its colours.
func kindOf(f fixture, p palette) record.Fixture {
	const (
		cardInks  = 5    // print on paper has hardly any but blends
		stripPart = 0.33 // a strip's second colour has about half, and a ruler's ticks far less
	)
	others, second := p.blends()
	long := f.length() > slender*f.width()
	switch {
	case others >= cardInks && !long:
		return record.ColourCard
	case long && (f.tiled || second > stripPart):
		return record.ScaleStrip
	case long:
		return record.Ruler
	case f.tiled:
		return record.ColourCard
	}
	return record.PaperLabel
}
