package imaging

import (
	"math"
	"slices"

	"spectrad/internal/vec"
)

// raise gives the pixels of g at least the given contrast.
func (m *contrastMap) raise(g region, contrast float64) {
	least := levelOf(contrast)
	for _, r := range g {
		row := m.row(int(r.Y))[r.From:r.To]
		for x, l := range row {
			row[x] = max(l, least)
		}
	}
}

// coverGlare gives glare the contrast of the kernel that it lies on, and reports whether there was any. Between a dark
// kernel and its highlight lies the tray's own colour, which would bite into it or part it.
func (s scene) coverGlare(m *contrastMap, g *background, visible region, blobs []region) bool {
	const (
		darkTray      = 100 // of 255; no kernel that shows against it is darker
		blobsPerGlare = 10  // on a white tray, most glare cannot be seen
		minCoreArea   = 4   // pixels
	)
	centre := g.at(point{0.5, 0.5})
	covered := 0
	if s.SRGB && slices.Max(centre[:]) > darkTray {
		covered = s.coverHighlights(m, g, s.blownOut(visible).components(minCoreArea))
	}
	bites := make([]region, len(blobs))
	vec.For(len(blobs), func(i int) { bites[i] = m.biteIn(blobs[i]) })
	for i, bite := range bites {
		if len(bite) > 0 {
			m.raise(bite, m.quantile(blobs[i], 0.75))
			covered++
		}
	}
	m.glossy = blobsPerGlare*covered > len(blobs)
	return covered > 0
}

// blownOut returns the pixels of g that are white in every band of a photograph.
func (s scene) blownOut(g region) region {
	const white = 215 // of 255, which allows for compression and a lens that darkens the corners
	var runs []run
	values := make([]float32, s.Cols)
	darkest := make([]float32, s.Cols)
	for _, r := range g {
		s.read(darkest[:r.Len()], 0, int(r.From), int(r.Y))
		for b := 1; b < len(s.Bands); b++ {
			s.read(values[:r.Len()], b, int(r.From), int(r.Y))
			for x, v := range values[:r.Len()] {
				darkest[x] = min(darkest[x], v)
			}
		}
		for x, v := range darkest[:r.Len()] {
			if v >= white {
				runs = append(runs, run{Y: r.Y, From: r.From + int32(x), To: r.From + int32(x) + 1})
			}
		}
	}
	return newRegion(runs)
}

// highlight is a white core with a dark body beside it.
type highlight struct {
	// hull goes round both, and contrast is the body's.
	hull     contour
	contrast float64
	// surrounded is the fraction of directions in which the body lies.
	surrounded float64
	// certain is set if it cannot be a white kernel among dark ones.
	certain bool
}

// coverHighlights returns how many cores were certainly glare.
func (s scene) coverHighlights(m *contrastMap, g *background, cores []region) (certain int) {
	const (
		atTheTip   = 0.2 // of the directions; one round neighbour takes up less
		glossyPart = 4   // if this part of the cores is glare, so are the doubtful ones
	)
	highlights := make([]highlight, len(cores))
	vec.For(len(cores), func(i int) { highlights[i] = s.highlightAt(m, g, cores[i]) })
	for _, h := range highlights {
		if h.certain {
			certain++
		}
	}
	for _, h := range highlights {
		if h.certain || glossyPart*certain > len(cores) && h.surrounded > atTheTip {
			m.raise(h.hull.fill(), h.contrast)
		}
	}
	return certain
}

func (s scene) highlightAt(m *contrastMap, g *background, core region) highlight {
	const (
		rays         = 24
		atTheEdge    = 0.375 // of the rays, if the core fades into the body, as a white kernel does not into its neighbour
		minFade      = 0.3   // of the core's width
		enclosed     = 0.9   // of the rays, which is enough for a body that is no mere shadow
		aboveShadow  = 3     // times the floor
		faintestBody = 4     // a body has at least this part of the core's contrast
		minCoreWidth = 2.5   // pixels; a thinner line is what sharpening leaves beside an edge
	)
	sums := core.moments()
	centre := sums.centre()
	f := sums.form()
	if f.width < minCoreWidth || f.misfit > 2*ovalMisfit {
		return highlight{}
	}
	tray := g.at(point{centre.x / float64(s.Cols), centre.y / float64(s.Rows)})
	least := max(aboveShadow*m.floor, m.median(core)/faintestBody)
	outline := core.contours()[0]
	var body contour
	var contrasts, fades []float64
	for ray := range rays {
		sin, cos := math.Sincos(2 * math.Pi * float64(ray) / rays)
		along := point{cos, sin}
		_, edge := extent(outline, along)
		p, contrast := s.darkestOn(m, line{centre, along}, edge-centre.dot(along)+edgeReach+f.width, tray)
		if contrast >= least {
			body = append(body, p)
			contrasts = append(contrasts, contrast)
			fades = append(fades, p.dot(along)-edge)
		}
	}
	if len(body) == 0 {
		return highlight{}
	}
	h := highlight{hull: slices.Concat(outline, body).hull(), contrast: quantile(contrasts, 0.5), surrounded: float64(len(body)) / rays}
	fading := h.surrounded >= atTheEdge && quantile(fades, 0.5) >= minFade*f.width
	h.certain = fading || h.surrounded >= enclosed && h.contrast > m.median(core)/2
	return h
}

// darkestOn walks along a line to the first peak of contrast that is darker than a photograph's tray.
func (s scene) darkestOn(m *contrastMap, l line, length float64, tray colour) (at point, contrast float64) {
	var peak level
	for d := 0.0; d < length; d++ {
		p := l.through.plus(l.along.times(d))
		here := m.at(int(p.x), int(p.y))
		if here == unseen || peak > levelOf(m.floor) && here < peak {
			break
		}
		if c := s.colourAt(p, []int{0, 1, 2}); c[0]+c[1]+c[2] < tray[0]+tray[1]+tray[2] {
			at = point{math.Floor(p.x) + 0.5, math.Floor(p.y) + 0.5}
			peak = here
		}
	}
	return at, peak.contrast()
}

// biteIn returns the one deep, round hollow that keeps a blob from being an oval, if its contrast
// fades into that. Kernels that touch leave two hollows or more, and a kidney's is shallow and bare.
func (m *contrastMap) biteIn(blob region) region {
	const (
		hullMisfit    = 0.025 // below a rounded triangle's, which two kernels in a V have for a hull
		minBite       = 0.08  // of the hull
		soleBite      = 0.7   // of all that is hollow
		biteAspect    = 2.5
		biteMisfit    = 0.15
		fading        = 0.7  // the quantile of the hollow that is above the floor
		largestKernel = 0.25 // of the image; more is a dish
	)
	if blob.moments().form().misfit < ellipseMisfit {
		return nil
	}
	body := m.within(blob, max(m.floor, m.quantile(blob, 0.75)/2))
	if body.area() < 2*minArea || body.moments().form().misfit < misfitPerKernel {
		return nil
	}
	outline := slices.Concat(body.contours()...)
	hull := outline.hull().fill()
	if hull.moments().form().misfit > hullMisfit || float64(hull.area()) > largestKernel*float64(m.rows*m.cols) || m.hidden(outline) > 0 {
		return nil
	}
	hollow := hull.without(body)
	for _, bite := range hollow.components(int(minBite*float64(hull.area())) + 1) {
		f := bite.moments().form()
		round := f.misfit < biteMisfit && f.length < biteAspect*f.width
		if round && f.area > soleBite*float64(hollow.area()) && m.quantile(bite, fading) > m.floor {
			return bite
		}
	}
	return nil
}

// withGlareFilled fills the holes that glare leaves in kernels that touch, in the blobs and in the map.
func (m *contrastMap) withGlareFilled(blobs []region) []region {
	const holedMisfit = 0.04 // a hole that leaves less is small enough for withoutSpots
	changed := false
	for i, g := range blobs {
		if g.moments().form().misfit < holedMisfit || !g.hasHoles() {
			continue
		}
		if holes := m.glareIn(newBlob(g)); len(holes) > 0 {
			m.raise(holes, m.median(g))
			blobs[i] = newRegion(append(holes, g...))
			changed = true
		}
	}
	if !changed {
		return blobs
	}
	// The core of a highlight may have been a blob of its own.
	return newRegion(slices.Concat(blobs...)).components(minArea)
}

// glareIn returns the holes that are convex, where a gap between kernels has hollow sides and corners.
func (m *contrastMap) glareIn(b blob) region {
	const (
		convexMisfit = 0.035 // below a square's
		widestHole   = 6     // in thicknesses of the ring round it; more is the inside of a dish
		largestHole  = 0.02  // of the image, likewise
	)
	var holes []run
	for _, r := range b.contours[1:] {
		hole := r.fill()
		if len(hole) == 0 {
			continue
		}
		f := hole.moments().form()
		// A gap shows the bare tray, and glare fades into its kernel.
		glaring := f.misfit < convexMisfit && m.median(hole) > m.floor
		small := f.width < widestHole*b.thickness && f.area < largestHole*float64(m.rows*m.cols)
		if glaring && small && f.area >= minArea {
			holes = append(holes, hole...)
		}
	}
	return newRegion(holes)
}
