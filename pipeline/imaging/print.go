package imaging

import (
	"slices"

	"spectrad/internal/record"
	"spectrad/internal/vec"
)

// kernelMisfit is above most kernels', and below that of a straight stroke, which is a rectangle.
const kernelMisfit = 0.035

// mark is a blob that may be print.
type mark struct {
	region
	form
	centre    point
	thickness float64
	// A glyph is a bent or branching stroke, and a bar a straight one, such as a ruler's tick.
	glyph, bar bool
}

func (m *contrastMap) newMark(g region) mark {
	const (
		glyphMisfit    = 0.15 // more than two kernels that touch
		glyphThickness = 0.4  // of its width
		barAspect      = 7    // more than long rice
		inkContrast    = 4    // times the floor; a weave or a stain has less
	)
	sums := g.moments()
	k := mark{region: g, form: sums.form(), centre: sums.centre(), thickness: g.thickness()}
	bent := k.misfit > glyphMisfit && k.thickness < glyphThickness*k.width
	straight := k.misfit > kernelMisfit && k.length > barAspect*k.width
	if !bent && !straight || m.median(g) < inkContrast*m.floor {
		return k
	}
	k.glyph = bent
	k.bar = !bent
	return k
}

// isOvals reports whether a blob is mostly kernels, going by the pieces between its notches.
func isOvals(g region) bool {
	const kernelAspect = 6
	area := 0.0
	for _, part := range cutAtNotches(newBlob(g)) {
		if f := part.moments().form(); f.misfit < kernelMisfit && f.length < kernelAspect*f.width && f.area >= minArea {
			area += f.area
		}
	}
	return 2*area > float64(g.area())
}

// withoutPrint takes out the writing and the ticks on a label or a ruler that has the
// tray's own colour. They are strokes, thinner than the kernels, that lie together.
func (m *contrastMap) withoutPrint(blobs []region) (rest []region, found []fixture) {
	const (
		maxMarks = 2000 // bounds the work; more is no label
		spacing  = 4    // in their lengths, which reaches from one of a ruler's figures to the next
		penPart  = 0.8  // of a kernel's thickness; a cluster is never thinner than its members
	)
	marks := make([]mark, len(blobs))
	vec.For(len(blobs), func(i int) { marks[i] = m.newMark(blobs[i]) })
	solid := slices.DeleteFunc(slices.Clone(marks), func(k mark) bool { return k.bar || k.misfit > kernelMisfit })
	if len(solid) == 0 {
		solid = slices.DeleteFunc(slices.Clone(marks), func(k mark) bool { return k.glyph || k.bar })
	}
	kernel := weightedMedian(solid, func(k mark) float64 { return k.thickness }, func(k mark) float64 { return k.form.area })
	thin := slices.DeleteFunc(marks, func(k mark) bool { return k.thickness >= penPart*kernel || k.length > longestOutline*kernel })
	if len(thin) > maxMarks || !slices.ContainsFunc(thin, func(k mark) bool { return k.glyph || k.bar }) {
		return blobs, nil
	}
	thin = slices.DeleteFunc(thin, func(k mark) bool { return isOvals(k.region) })
	near := func(a, b int) bool {
		return thin[a].centre.minus(thin[b].centre).length() < spacing*min(thin[a].length, thin[b].length)
	}
	printed := map[run]bool{}
	for _, group := range groups(len(thin), near) {
		var members []mark
		for _, i := range group {
			members = append(members, thin[i])
		}
		f, isPrint := printOf(members)
		if !isPrint {
			continue
		}
		for _, k := range members {
			printed[k.region[0]] = true
		}
		found = append(found, f)
	}
	for _, g := range blobs {
		// Letters that run together are thicker than the pen.
		amid := slices.ContainsFunc(found, func(f fixture) bool { return f.grown(edgeReach).contains(g.moments().centre()) })
		if printed[g[0]] || amid && (g.thickness() < penPart*kernel || !isOvals(g)) {
			m.erase(g)
		} else {
			rest = append(rest, g)
		}
	}
	return rest, found
}

// printOf outlines marks that are print: letters side by side, or figures or ticks in a row.
func printOf(marks []mark) (f fixture, isPrint bool) {
	const (
		minLetters    = 3
		minCovered    = 0.3 // of the box, by the letters' own; scraps and bitten kernels lie wider apart
		minBars       = 8
		minFigures    = 4
		letterSpacing = 1.2 // in their lengths, from centre to centre
	)
	var glyphs, bars, adjacent int
	var pixels []run
	var covered float64
	for _, k := range marks {
		pixels = append(pixels, k.region...)
		covered += k.length * k.width
		beside := func(o mark) bool {
			return o.centre != k.centre && o.centre.minus(k.centre).length() < letterSpacing*min(o.length, k.length)
		}
		switch {
		case k.bar:
			bars++
		case k.glyph:
			glyphs++
			if slices.ContainsFunc(marks, beside) {
				adjacent++
			}
		}
	}
	f = printedOn(newRegion(pixels))
	letters := adjacent >= minLetters && covered > minCovered*f.area()
	ticks := bars >= minBars && (f.length() > slender*f.width() || covered > minCovered*f.area())
	figures := glyphs >= minFigures && f.kind == record.Ruler
	return f, letters || ticks || figures
}

func printedOn(strokes region) fixture {
	const rulerAspect = 2 * slender // a line of writing is slender too
	f := fixture{
		quad: boxAlong(slices.Concat(strokes.contours()...), strokes.moments().longAxis()),
		kind: record.PaperLabel, unmeasured: "its edges do not show against the tray",
	}
	if f.length() > rulerAspect*f.width() {
		f.kind = record.Ruler
	}
	return f
}
