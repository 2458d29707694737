package imaging

import (
	"math"
	"slices"
)

// tileOf returns the rectangle that a small blob fills, as a patch of a card or a square of a strip does.
func tileOf(g region) (q quad, found bool) {
	const (
		minMisfit   = 0.028 // a rectangle has 0.047, less what blur takes off its corners
		minFill     = 0.87  // of its box; an ellipse has 0.79
		minSide     = 6     // pixels
		maxAspect   = 6
		squarish    = 2.6 // a blunt grain that is no longer is too oval to pass
		minBarWidth = 20  // pixels; the corners of a longer, narrower tile cannot be told from a blunt grain's
	)
	f := g.moments().form()
	if f.misfit < minMisfit || f.misfit > ovalMisfit || f.width < minSide || f.length > maxAspect*f.width {
		return quad{}, false
	}
	if f.length > squarish*f.width && f.width < minBarWidth {
		return quad{}, false
	}
	outline := g.contours()[0]
	q = outline.hull().leastBox()
	rounded := slices.ContainsFunc(q[:], func(corner point) bool { return !outline.reaches(corner, q.width()) })
	return q, !rounded && f.area > minFill*q.area()
}

// groups returns the sets of indices below n that links join, in order.
func groups(n int, linked func(a, b int) bool) [][]int {
	var all [][]int
	taken := make([]bool, n)
	for first := range n {
		if taken[first] {
			continue
		}
		taken[first] = true
		group := []int{first}
		for next := 0; next < len(group); next++ {
			for other := first + 1; other < n; other++ {
				if !taken[other] && linked(group[next], other) {
					taken[other] = true
					group = append(group, other)
				}
			}
		}
		all = append(all, group)
	}
	return all
}

// trueness is how far printed tiles stray from one size and one line, as a fraction of
// their width. Seeds that were laid out by hand stray more.
const trueness = 0.12

func nearlyEqual(a, b, width float64) bool { return math.Abs(a-b) < 1+trueness*width }

// offset is how far another tile lies along this one and across it.
func (q quad) offset(other quad) (along, across float64) {
	apart := other.centre().minus(q.centre())
	return math.Abs(apart.dot(q.side(0).unit())), math.Abs(apart.dot(q.side(1).unit()))
}

// adjoins reports whether two tiles are alike, and neighbours in a row or corner to corner.
func (q quad) adjoins(other quad) bool {
	const (
		farthest = 2.8  // in tiles, which passes over one that has the tray's colour
		maxTilt  = 0.14 // the sine of 8°
	)
	along, across := q.offset(other)
	if along > farthest*q.length() || across > farthest*q.width() {
		return false
	}
	tilt := min(math.Abs(q.side(0).unit().dot(other.side(0).unit())), math.Abs(q.side(0).unit().cross(other.side(0).unit())))
	alike := tilt < maxTilt && nearlyEqual(q.length(), other.length(), q.length()) && nearlyEqual(q.width(), other.width(), q.width())
	inRow := nearlyEqual(min(along, across), 0, q.width())
	diagonal := nearlyEqual(along, q.length(), 2*q.length()) && nearlyEqual(across, q.width(), 2*q.width())
	return alike && (inRow || diagonal)
}

// lattices finds the cards and strips of which only the tiles show, as the rest has the tray's colour.
func (m *contrastMap) lattices(tiles []quad) []fixture {
	const (
		minTiles = 3
		maxTiles = 2000 // bounds the work, and is more than any card has
	)
	tiles = tiles[:min(len(tiles), maxTiles)]
	var found []fixture
	for _, group := range groups(len(tiles), func(a, b int) bool { return tiles[a].adjoins(tiles[b]) }) {
		if len(group) < minTiles {
			continue
		}
		var members []quad
		for _, i := range group {
			members = append(members, tiles[i])
		}
		found = append(found, m.lattice(members))
	}
	return found
}

// latticeAxis takes the direction from the tiles' places, which give it far better than one tile's sides.
func latticeAxis(tiles []quad) point {
	const aligned = 0.995 // the cosine of 6°
	rough := tiles[0].side(0).unit()
	sum := rough
	for i, a := range tiles {
		for _, b := range tiles[:i] {
			apart := b.centre().minus(a.centre())
			for range 4 {
				if apart.unit().dot(rough) > aligned {
					sum = sum.plus(apart)
				}
				apart = apart.across()
			}
		}
	}
	return sum.unit()
}

// ranks returns the places along an axis at which tiles lie, and the least step between two, or 0 if there is one place.
func ranks(tiles []quad, axis point, size float64) (places []float64, pitch float64) {
	for _, t := range tiles {
		places = append(places, t.centre().dot(axis))
	}
	slices.Sort(places)
	places = slices.CompactFunc(places, func(a, b float64) bool { return math.Abs(a-b) < size/2 })
	for i := 1; i < len(places); i++ {
		if step := places[i] - places[i-1]; pitch == 0 || step < pitch {
			pitch = step
		}
	}
	return places, pitch
}

// lattice outlines the tiles, with the further rows of patches that were too dim to be outlined.
func (m *contrastMap) lattice(tiles []quad) fixture {
	const (
		maxRows   = 12  // that are added on one side
		alternate = 1.7 // in tiles; at a greater pitch, every second one is unseen
	)
	var corners []point
	for _, t := range tiles {
		corners = append(corners, t[:]...)
	}
	f := fixture{tiled: true, margin: edgeReach}
	axis := latticeAxis(tiles)
	for range 4 {
		axis = axis.across()
		from, to := extent(tiles[0][:], axis)
		places, pitch := ranks(tiles, axis, to-from)
		if pitch == 0 {
			continue
		}
		beside, _ := ranks(tiles, axis.across(), tiles[0].width())
		last := places[len(places)-1]
		switch {
		case pitch <= alternate*(to-from):
			f.margin = max(f.margin, edgeReach+pitch-(to-from))
		case m.patchesAt(tiles[0], axis, last-pitch/2, beside) != nil:
			pitch /= 2
		default:
			f.unmeasured = "its end may have the tray's colour"
		}
		for row := 1.0; row <= maxRows; row++ {
			patches := m.patchesAt(tiles[0], axis, last+row*pitch, beside)
			if 2*len(patches) < len(beside) {
				break
			}
			for _, p := range patches {
				corners = append(corners, p[:]...)
			}
		}
	}
	f.quad = boxAlong(corners, axis)
	return f
}

// patchesAt returns the cells of a row that are evenly filled, out to their corners.
func (m *contrastMap) patchesAt(like quad, axis point, place float64, beside []float64) []quad {
	const inset = 0.15 // of a tile, which keeps off its blurred edge and outside an ellipse's flank
	var patches []quad
	for _, across := range beside {
		shift := axis.times(place).plus(axis.across().times(across)).minus(like.centre())
		cell := quad{like[0].plus(shift), like[1].plus(shift), like[2].plus(shift), like[3].plus(shift)}
		low, high := unseen, level(0)
		for i := range 9 {
			p := cell.at(inset+float64(i%3)*(0.5-inset), inset+float64(i/3)*(0.5-inset))
			if l := m.at(int(p.x), int(p.y)); l != unseen {
				low, high = min(low, l), max(high, l)
			}
		}
		if low >= levelOf(m.floor) && low != unseen && high-low < halved {
			patches = append(patches, cell)
		}
	}
	return patches
}
