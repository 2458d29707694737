package imaging

import (
	"math"
	"slices"
)

// across is p turned a quarter clockwise on the screen, which is inward from an outline that runs along p.
func (p point) across() point { return point{-p.y, p.x} }

// line passes through a place in a direction of unit length.
type line struct{ through, along point }

// inside is how far p lies on the line's inner side.
func (l line) inside(p point) float64 { return p.minus(l.through).dot(l.along.across()) }

func (l line) meets(o line) point {
	return l.through.plus(l.along.times(o.through.minus(l.through).cross(o.along) / l.along.cross(o.along)))
}

// quad is a rectangle, perhaps seen at a slant. Its corners run clockwise, and its first side is a long one.
type quad [4]point

func newQuad(corners [4]point) quad {
	if q := quad(corners); q.length() >= q.width() {
		return q
	}
	return quad{corners[1], corners[2], corners[3], corners[0]}
}

func (q quad) side(i int) point { return q[(i+1)%4].minus(q[i]) }
func (q quad) length() float64  { return (q.side(0).length() + q.side(2).length()) / 2 }
func (q quad) width() float64   { return (q.side(1).length() + q.side(3).length()) / 2 }
func (q quad) area() float64    { return contour(q[:]).area() }
func (q quad) centre() point    { return q.at(0.5, 0.5) }

// slant is the greater difference between opposite sides, as a fraction, beyond what blur explains.
func (q quad) slant() float64 {
	differ := func(i int) float64 {
		return (math.Abs(q.side(i).length()-q.side(i+2).length()) - 2*edgeReach) / q.side(i).length()
	}
	return max(differ(0), differ(1))
}

// at takes fractions of the length and the width.
func (q quad) at(u, v float64) point {
	near := q[0].plus(q.side(0).times(u))
	far := q[3].minus(q.side(2).times(u))
	return near.plus(far.minus(near).times(v))
}

func (q quad) grown(margin float64) quad {
	u := margin / q.length()
	v := margin / q.width()
	return quad{q.at(-u, -v), q.at(1+u, -v), q.at(1+u, 1+v), q.at(-u, 1+v)}
}

func (q quad) contains(p point) bool {
	for i := range q {
		if q.side(i).cross(p.minus(q[i])) < 0 {
			return false
		}
	}
	return true
}

// extent returns the least and the greatest of the points' places along a direction.
func extent(points []point, along point) (from, to float64) {
	from, to = math.Inf(1), math.Inf(-1)
	for _, p := range points {
		from, to = min(from, p.dot(along)), max(to, p.dot(along))
	}
	return from, to
}

// boxAlong is the least rectangle round the points that has a side in the given direction.
func boxAlong(points []point, along point) quad {
	left, right := extent(points, along)
	top, bottom := extent(points, along.across())
	at := func(u, v float64) point { return along.times(u).plus(along.across().times(v)) }
	return newQuad([4]point{at(left, top), at(right, top), at(right, bottom), at(left, bottom)})
}

// leastBox is the rectangle of least area round a convex outline, which lies along one of its edges (Freeman and Shapira 1975).
func (r contour) leastBox() quad {
	best := boxAlong(r, point{1, 0})
	for i, p := range r {
		if box := boxAlong(r, r.at(i+1).minus(p).unit()); box.area() > 0 && box.area() < best.area() {
			best = box
		}
	}
	return best
}

// reaches reports whether the outline comes as near a corner as a made thing's does.
func (r contour) reaches(corner point, width float64) bool {
	const (
		blurredGap = 1.25 // pixels
		roundedGap = 0.08 // of the width; a blunt grain's round end leaves 0.21
	)
	return slices.ContainsFunc(r, func(p point) bool { return p.minus(corner).length() < blurredGap+roundedGap*width })
}

// sideFinder looks for straight sides in an outline that ticks may dent and kernels lean on.
type sideFinder struct {
	// points are a sample of the outline's, in order, and spacing is the length that each stands for.
	points             []point
	spacing, tolerance float64
}

func (f sideFinder) support(l line) int {
	n := 0
	for _, p := range f.points {
		if math.Abs(l.inside(p)) < f.tolerance {
			n++
		}
	}
	return n
}

// best returns the chord that most points lie on, of those that span so many points and are
// allowed. It is sample consensus (Fischler and Bolles 1981) with even samples.
func (f sideFinder) best(allowed func(line) bool, spans ...int) (best line, support int) {
	for _, span := range spans {
		for i := 0; i < len(f.points); i += max(1, span/2) {
			l := line{f.points[i], f.points[(i+span)%len(f.points)].minus(f.points[i]).unit()}
			if !allowed(l) {
				continue
			}
			if n := f.support(l); n > support {
				best = l
				support = n
			}
		}
	}
	return best, support
}

// refined fits the line to the points near it, by total least squares.
func (f sideFinder) refined(l line) line {
	const rounds = 3 // each takes in points that the last one's tilt left out
	for range rounds {
		var m moments
		for _, p := range f.points {
			if math.Abs(l.inside(p)) < f.tolerance {
				m = m.plus(moments{1, p.x, p.y, p.x * p.x, p.x * p.y, p.y * p.y})
			}
		}
		if m.area < 2 {
			break
		}
		l = line{m.centre(), m.longAxis().times(math.Copysign(1, m.longAxis().dot(l.along)))}
	}
	return l
}

// sides returns four lines round the outline. Where none is found, one touches the outline's farthest point.
func (f sideFinder) sides(outline contour) (sides [4]line, found bool) {
	const (
		firstSupport = 0.1  // of the outline; a square's side has 0.25, less what dents and neighbours add
		sideSupport  = 0.25 // of the extent along it
		squareness   = 0.96 // the cosine of 16°, which allows for a camera held at a slant
		coarseSpans  = 16   // chords round the outline
		fineSpan     = 4    // points, for the end of a ruler
	)
	coarse := len(f.points)/coarseSpans + 1
	first, support := f.best(func(line) bool { return true }, coarse)
	if float64(support) < firstSupport*float64(len(f.points)) {
		return sides, false
	}
	along := f.refined(first).along
	for i := range sides {
		outermost, innermost := extent(outline, along.across())
		faces := func(l line) bool {
			return l.along.dot(along) > squareness && l.through.dot(along.across()) < (outermost+2*innermost)/3
		}
		l, support := f.best(faces, coarse, fineSpan)
		from, to := extent(outline, along)
		sides[i] = line{along.across().times(outermost), along}
		cut := len(f.points) < int(float64(len(outline))/f.spacing)
		if support > fineSpan && (!cut || float64(support)*f.spacing > sideSupport*(to-from)) {
			sides[i] = f.refined(l)
		}
		along = along.across()
	}
	return sides, true
}

// rectangleOf returns the rectangle that a blob is, apart from what leans on it and what the border hides.
func (m *contrastMap) rectangleOf(g region) (q quad, found bool) {
	const (
		sampledPoints = 768
		roughness     = 1.25  // pixels, for the grid and for compression
		bowing        = 0.003 // of the length, for a lens's distortion
		minWidth      = 12    // pixels; anything narrower has no corners to speak of
		maxSlant      = 0.25  // more is a wedge
		minEnclosed   = 0.9   // ticks take less out of a ruler than notches do out of a cluster
		minFill       = 0.5   // less is a frame, round things that are to be counted
	)
	outline := g.contours()[0]
	sampled := evenlySpaced(len(outline), sampledPoints)
	f := sideFinder{spacing: float64(len(outline)) / float64(len(sampled)), tolerance: roughness + bowing*g.moments().form().length}
	for _, i := range sampled {
		if m.hidden(outline[i:i+1]) == 0 {
			f.points = append(f.points, outline[i])
		}
	}
	sides, found := f.sides(outline)
	if !found {
		return quad{}, false
	}
	for i, side := range sides {
		q[i] = sides[(i+3)%4].meets(side)
	}
	q = newQuad(q)
	if !(q.width() >= minWidth && q.area() > 0) || q.slant() > maxSlant || !m.follows(outline, q, f.tolerance) {
		return quad{}, false
	}
	within := m.pixelsOf(q)
	fills := func(g region, fraction float64) bool {
		return float64(within.intersect(g).area()) > fraction*float64(within.area())
	}
	return q, fills(g, minFill) && fills(outline.fill(), minEnclosed) && !isOvals(g)
}

// follows reports whether the outline runs along the quad's sides and into its corners, where the image shows them.
func (m *contrastMap) follows(outline contour, q quad, tolerance float64) bool {
	const (
		minCovered   = 0.6 // of the stretches that are shown; kernels may lean on the rest
		smallCovered = 0.8
		sidePerSmall = 6
		minShown     = 4 // stretches; with fewer, the side is out of the image
	)
	// A few kernels can lie in a rough rectangle by chance, so a small one must be whole and true.
	small := q.length() < math.Sqrt(float64(m.rows*m.cols))/sidePerSmall
	sidesShown := 0
	cornersMissed := 0
	for i, corner := range q {
		shown, followed := m.stretchesOf(outline, corner, q.side(i), tolerance)
		if shown < minShown {
			continue
		}
		if followed < minCovered*shown || small && followed < smallCovered*shown {
			return false
		}
		sidesShown++
		if m.shows(corner) && !outline.reaches(corner, q.width()) {
			cornersMissed++
		}
	}
	if small {
		return sidesShown == 4 && cornersMissed == 0
	}
	return sidesShown >= 2 && cornersMissed <= sidesShown/4
}

// stretchesOf counts the stretches of a side that the image shows, and those of them that the outline follows.
func (m *contrastMap) stretchesOf(outline contour, corner, span point, tolerance float64) (shown, followed float64) {
	const stretches = 16
	side := line{corner, span.unit()}
	var covered [stretches]bool
	for _, p := range outline {
		at := stretches * p.minus(corner).dot(side.along) / span.length()
		if at >= 0 && at < stretches && math.Abs(side.inside(p)) < tolerance {
			covered[int(at)] = true
		}
	}
	for at, isCovered := range covered {
		if !m.shows(corner.plus(span.times((float64(at) + 0.5) / stretches))) {
			continue
		}
		shown++
		if isCovered {
			followed++
		}
	}
	return shown, followed
}

// shows reports whether a place lies clear of the image's border.
func (m *contrastMap) shows(p point) bool {
	return p.x > edgeReach && p.y > edgeReach && p.x < float64(m.cols-edgeReach) && p.y < float64(m.rows-edgeReach)
}

// pixelsOf returns those of the quad that lie in the image.
func (m *contrastMap) pixelsOf(q quad) region {
	var g region
	for _, r := range contour(q[:]).fill() {
		r.From, r.To = max(r.From, 0), min(r.To, int32(m.cols))
		if r.Y >= 0 && int(r.Y) < m.rows && r.From < r.To {
			g = append(g, r)
		}
	}
	return g
}
