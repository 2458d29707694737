package imaging

import (
	"image"
	"math"
	"slices"

	"spectrad/internal/record"
)

// isGlow reports whether much of a blob is a wide, faint skirt, as a lamp's reflection is, or the bloom round bright kernels.
func (m *contrastMap) isGlow(g region) bool {
	const (
		skirtContrast   = 0.4           // of the peak
		skirtPart       = 0.35          // of the area; a Gaussian has three quarters, or about half if its top is blown out
		minBreadth      = 3 * edgeReach // pixels
		softOutline     = 0.75          // kernels may lie on the rest
		wideGlow        = 0.02          // of the image; it may have many kernels along its rim
		softWideOutline = 0.33
		minGlowArea     = 400 // pixels; less has no room for such a skirt
	)
	area := g.area()
	if area < minGlowArea {
		return false
	}
	peak := m.quantile(g, 0.95)
	if m.quantile(g, skirtPart) > skirtContrast*peak {
		return false
	}
	// A kernel with glare on it, or a shadow beside it, has a steep edge on some side.
	outline := g.contours()[0]
	places := evenlySpaced(len(outline), samplesPerPiece)
	soft := 0.0
	for _, i := range places {
		inward := outline.at(i + minBreadth).minus(outline.at(i - minBreadth)).unit().across()
		p := outline[i].plus(inward.times(minBreadth))
		if m.at(int(p.x), int(p.y)) < levelOf(skirtContrast*peak) {
			soft++
		}
	}
	soft /= float64(len(places))
	if float64(area) > wideGlow*float64(m.rows*m.cols) {
		return soft > softWideOutline
	}
	return soft > softOutline && float64(area) > minBreadth*outline.length()
}

// window is a part of the image, with a value for each pixel of it.
type window struct {
	image.Rectangle
	// planes are the channels, smoothed.
	planes [][]float32
}

func (w window) index(x, y int) int { return (y-w.Min.Y)*w.Dx() + x - w.Min.X }

func (s scene) window(box image.Rectangle, channels []int) window {
	w := window{Rectangle: box}
	s.blurred = true
	row := make([]float32, s.Cols)
	for _, b := range channels {
		plane := make([]float32, 0, box.Dx()*box.Dy())
		for y := box.Min.Y; y < box.Max.Y; y++ {
			s.readRow(row, b, y)
			plane = append(plane, row[box.Min.X:box.Max.X]...)
		}
		w.planes = append(w.planes, plane)
	}
	return w
}

// isSmooth reports whether the second differences at a pixel stay below the floor. A slope has none, and an edge has.
func (w window) isSmooth(x, y, reach int, floor float64) bool {
	dx := min(reach, x-w.Min.X, w.Max.X-1-x)
	dy := min(reach, y-w.Min.Y, w.Max.Y-1-y) * w.Dx()
	i := w.index(x, y)
	var squares float32
	for _, p := range w.planes {
		across := p[i-dx] + p[i+dx] - 2*p[i]
		down := p[i-dy] + p[i+dy] - 2*p[i]
		squares += across*across + down*down
	}
	return float64(squares) < floor*floor
}

// lit marks the tray: all outside the blob, and what can be reached from there without crossing an edge.
func (w window) lit(g region, reach int, floorAt func(image.Point) float64) []bool {
	tray := slices.Repeat([]bool{true}, w.Dx()*w.Dy())
	for _, r := range g {
		clear(tray[w.index(int(r.From), int(r.Y)):][:r.Len()])
	}
	// The holes of a blob may be glare on a kernel, so the flood starts from its outer side only.
	var queue []image.Point
	enter := func(p image.Point) {
		if p.In(w.Rectangle) && !tray[w.index(p.X, p.Y)] && w.isSmooth(p.X, p.Y, reach, floorAt(p)) {
			tray[w.index(p.X, p.Y)] = true
			queue = append(queue, p)
		}
	}
	for _, p := range g.contours()[0] {
		enter(image.Pt(int(p.x-0.25), int(p.y-0.25)))
		enter(image.Pt(int(p.x+0.25), int(p.y+0.25)))
	}
	for len(queue) > 0 {
		p := queue[0]
		queue = queue[1:]
		enter(p.Add(image.Pt(1, 0)))
		enter(p.Add(image.Pt(-1, 0)))
		enter(p.Add(image.Pt(0, 1)))
		enter(p.Add(image.Pt(0, -1)))
	}
	return tray
}

// beneath estimates the tray's colour under a pixel from the nearest tray on its four sides, by inverse distance (Shepard 1968).
func (w window) beneath(tray []bool, at image.Point, farthest int) (c colour, found bool) {
	var sum colour
	total := 0.0
	for _, step := range [...]image.Point{{1, 0}, {-1, 0}, {0, 1}, {0, -1}} {
		p := at
		for distance := 1; distance <= farthest; distance++ {
			p = p.Add(step)
			if !p.In(w.Rectangle) {
				break
			}
			if i := w.index(p.X, p.Y); tray[i] {
				for b, plane := range w.planes {
					sum[b] += float64(plane[i]) / float64(distance)
				}
				total += 1 / float64(distance)
				break
			}
		}
	}
	c.add(1/total, &sum)
	return c, total > 0
}

// removeGlow takes the soft light out of a blob, and gives what has edges its contrast
// with the tray just round it. It returns the bright part of the light.
func (s scene) removeGlow(m *contrastMap, g region, channels []int) region {
	const (
		sidePerReach = 500 // a lens's edge widens with the number of pixels
		// Where the sensor saturates, the slope ends in a kink that is no edge. Both are fractions of the peak.
		blownOut     = 0.85
		kink         = 0.12
		reachPerSpan = 64 // bounds the search for the tray from within an object
	)
	reach := max(edgeReach, int(math.Sqrt(float64(s.Rows*s.Cols)))/sidePerReach)
	w := s.window(g.bounds().Inset(-reach).Intersect(image.Rect(0, 0, s.Cols, s.Rows)), channels)
	peak := m.quantile(g, 1)
	tray := w.lit(g, reach, func(p image.Point) float64 {
		if m.at(p.X, p.Y) > levelOf(blownOut*peak) {
			return max(m.floor, kink*peak)
		}
		return m.floor
	})
	half := levelOf(m.quantile(g, 0.95) / 2)
	var bright []run
	for _, r := range g {
		y := int(r.Y)
		row := m.row(y)
		for x := int(r.From); x < int(r.To); x++ {
			if tray[w.index(x, y)] {
				if row[x] >= half {
					bright = append(bright, run{Y: r.Y, From: int32(x), To: int32(x + 1)})
				}
				row[x] = 0
				continue
			}
			if under, found := w.beneath(tray, image.Pt(x, y), reachPerSpan*reach); found {
				row[x] = min(levelOf(s.colourAt(point{float64(x), float64(y)}, channels).distance(under)), unseen-1)
			}
		}
	}
	return newRegion(bright)
}

// removeGlows lists those that were bright.
func (s scene) removeGlows(m *contrastMap, blobs []region, channels []int) (glows []fixture) {
	const brightPart = 20 // a glow is worth reporting if this part of it is over half its peak
	for _, g := range blobs {
		if !m.isGlow(g) {
			continue
		}
		m.hadGlow = true
		if bright := s.removeGlow(m, g, channels); brightPart*bright.area() > g.area() {
			glows = append(glows, fixture{quad: boxAlong(slices.Concat(bright.contours()...), point{1, 0}), kind: record.Reflection})
		}
	}
	return glows
}
