package imaging

import (
	"math"
	"slices"

	"spectrad/internal/vec"
)

// level is a pixel's contrast with the background: the top 16 bits of its
// square as a float32. That keeps any range in two bytes, and in order.
type level uint16

const (
	// halved is what a level loses when its contrast halves.
	halved level = 2 << 8
	// unseen marks a pixel without a value, such as one outside the lit field.
	unseen level = math.MaxUint16
)

func levelOfSquare(square float32) level { return level(math.Float32bits(square) >> 15) }

func levelOf(contrast float64) level { return levelOfSquare(float32(contrast * contrast)) }

func (l level) contrast() float64 { return math.Sqrt(float64(math.Float32frombits(uint32(l) << 15))) }

// contrastMap says how much each pixel differs from the background.
type contrastMap struct {
	rows, cols int
	levels     []level
	// floor is the contrast below which nothing can be told from the background.
	floor float64
	// shortest is the scene's, and blur is how many pixels blurring may have added to a size.
	shortest, blur float64
	// screened is the scene's, and glossy is set if many kernels have glare on them.
	screened, glossy bool
	// hasFixtures is set if some pixels are unseen because a fixture lies there.
	hasFixtures bool
	// hadGlow is set once soft light has been taken out.
	hadGlow bool
}

// stripRows is how many rows make one job for a core.
const stripRows = 32

func inStrips(rows int, work func(strip, from, to int)) {
	vec.For((rows+stripRows-1)/stripRows, func(i int) { work(i, i*stripRows, min(rows, (i+1)*stripRows)) })
}

// newContrastMap takes each row's squared contrasts from squares, which gets
// two more rows to work in. It finds dst and sums cleared.
func newContrastMap(s scene, floor float64, squares func(dst, values, sums []float32, y int)) *contrastMap {
	m := &contrastMap{rows: s.Rows, cols: s.Cols, levels: make([]level, s.Rows*s.Cols), floor: floor, shortest: s.shortest}
	m.screened = s.screened
	if s.blurred {
		m.blur = 2 // a pixel on either side
	}
	inStrips(s.Rows, func(_, from, to int) {
		row := make([]float32, s.Cols)
		values := make([]float32, s.Cols)
		sums := make([]float32, s.Cols)
		for y := from; y < to; y++ {
			clear(row)
			clear(sums)
			squares(row, values, sums, y)
			storeLevels(m.row(y), row)
		}
	})
	return m
}

// storeLevels bridges a few missing pixels, so that a dead column cuts no kernel in two.
func storeLevels(levels []level, squares []float32) {
	const longestGap = 3 // pixels; a longer gap is no dead column, but a place that was not seen
	missing := 0
	for x, square := range squares[:len(levels)] {
		if finite(square) {
			levels[x] = levelOfSquare(square)
			missing = 0
			continue
		}
		missing++
		if missing <= longestGap && x > 0 {
			levels[x] = levels[x-1]
		} else {
			levels[x] = unseen
		}
	}
}

func (m *contrastMap) row(y int) []level { return m.levels[y*m.cols:][:m.cols] }

// at is unseen outside the image.
func (m *contrastMap) at(x, y int) level {
	if x < 0 || y < 0 || x >= m.cols || y >= m.rows {
		return unseen
	}
	return m.levels[y*m.cols+x]
}

// floor allows for noise, for coarse samples, and for stains and errors of the
// fit, which grow with the background's brightness.
func (s scene) floor(g *background, channels []int) float64 {
	const (
		quantisationSteps = 8     // above the banding and the compression artefacts of an 8-bit picture
		stainFraction     = 0.04  // of the background's brightness
		minFloor          = 1e-15 // for a black image free of noise; its square is still a normal float32
	)
	return max(g.noise, quantisationSteps*s.quantisationStep(channels[0]), stainFraction*g.at(point{0.5, 0.5}).distance(colour{}), minFloor)
}

// contrastWith measures each pixel's distance in colour from the background at its place.
func (s scene) contrastWith(g *background, channels []int) *contrastMap {
	shade := g.shadows()
	return newContrastMap(s, s.floor(g, channels), func(squares, values, along []float32, y int) {
		var line [nodes]colour
		for i := range line {
			line[i] = g.at(point{float64(i) / (nodes - 1), (float64(y) + 0.5) / float64(s.Rows)})
		}
		for c, b := range channels {
			s.readRow(values, b, y)
			for i := range nodes - 1 {
				from, to := i*s.Cols/(nodes-1), (i+1)*s.Cols/(nodes-1)
				addSquares(squares[from:to], values[from:to], float32(line[i][c]), float32(line[i+1][c]))
			}
			shade.project(along, values, c)
		}
		shade.discount(squares, along)
	})
}

// addSquares takes a ramp from values, and adds the squares of what is left.
// The ramp rises once in four pixels, which is far finer than any shading.
func addSquares(squares, values []float32, first, last float32) {
	step := 4 * (last - first) / float32(len(values))
	ramp := first + step/2
	for len(values) >= 4 && len(squares) >= 4 {
		a := values[0] - ramp
		b := values[1] - ramp
		c := values[2] - ramp
		d := values[3] - ramp
		values[0] = a
		values[1] = b
		values[2] = c
		values[3] = d
		squares[0] += a * a
		squares[1] += b * b
		squares[2] += c * c
		squares[3] += d * d
		values = values[4:]
		squares = squares[4:]
		ramp += step
	}
	for x, v := range values {
		v -= last
		values[x] = v
		squares[x] += v * v
	}
}

// edgeReach is how many pixels a lens takes to get from a kernel's rim to its full contrast.
const edgeReach = 2

// above returns the pixels with at least the given contrast.
func (m *contrastMap) above(contrast float64) region {
	strips := make([]region, (m.rows+stripRows-1)/stripRows)
	inStrips(m.rows, func(strip, from, to int) {
		for y := from; y < to; y++ {
			strips[strip] = m.appendAbove(strips[strip], run{Y: int32(y), To: int32(m.cols)}, levelOf(contrast))
		}
	})
	return slices.Concat(strips...)
}

// within returns the pixels of g with at least the given contrast.
func (m *contrastMap) within(g region, contrast float64) region {
	var strong region
	for _, r := range g {
		strong = m.appendAbove(strong, r, levelOf(contrast))
	}
	return strong
}

func (m *contrastMap) appendAbove(g region, r run, least level) region {
	row := m.row(int(r.Y))[:r.To]
	// Levels below least wrap round, so one comparison leaves out both them and the unseen.
	span := unseen - least
	for x := int(r.From); x < len(row); x++ {
		if row[x]-least >= span {
			continue
		}
		from := x
		for x < len(row) && row[x]-least < span {
			x++
		}
		g = append(g, run{Y: r.Y, From: int32(from), To: int32(x)})
	}
	return g
}

// outlined returns the pixels of g that have at least the given contrast, less
// those at an edge that fall short of half their own kernel's. So dark and
// bright kernels alike end where they really end.
func (m *contrastMap) outlined(g region, contrast float64) region {
	least := levelOf(contrast)
	var strong region
	kept := make(region, 0, len(g))
	for _, whole := range g {
		strong = m.appendAbove(strong[:0], whole, least)
		for _, r := range strong {
			row := m.row(int(r.Y))
			for x := r.From; x <= r.To; x++ {
				// Well above the threshold, a pixel is within a kernel whatever lies beside it.
				if x < r.To && (row[x] >= least+halved || !m.fringe(int(x), int(r.Y), least)) {
					continue
				}
				if x > r.From {
					kept = append(kept, run{Y: r.Y, From: r.From, To: x})
				}
				r.From = x + 1
			}
		}
	}
	return kept
}

// fringe reports whether a pixel lies near the background, and has under half the contrast of a neighbour.
func (m *contrastMap) fringe(x, y int, least level) bool {
	low, high := unseen, level(0)
	for i := range 9 {
		if l := m.at(x+(i%3-1)*edgeReach, y+(i/3-1)*edgeReach); l != unseen {
			low, high = min(low, l), max(high, l)
		}
	}
	return low < least && m.at(x, y)+halved < high
}

// samplesPerPiece is how many rows, or points of the outline, stand for a piece. It keeps the work the same at any size.
const samplesPerPiece = 24

// median returns the usual contrast within g.
func (m *contrastMap) median(g region) float64 { return m.quantile(g, 0.5) }

// quantile returns the contrast that a fraction of g falls short of.
func (m *contrastMap) quantile(g region, fraction float64) float64 {
	const samplesPerRow = 8 // about, on the middle row
	levels := make([]level, 0, 2*samplesPerPiece*samplesPerRow)
	step := int32(1 + g[len(g)/2].Len()/samplesPerRow)
	for _, i := range evenlySpaced(len(g), samplesPerPiece) {
		for x := g[i].From; x < g[i].To; x += step {
			levels = append(levels, m.at(int(x), int(g[i].Y)))
		}
	}
	return ranked(levels, min(int(fraction*float64(len(levels))), len(levels)-1)).contrast()
}

// ranked returns the level that sorting would put at an index. It is radix selection, a byte at a time.
func ranked(levels []level, index int) level {
	var found, known level
	for _, shift := range [...]int{8, 0} {
		var counts [256]int32
		for _, l := range levels {
			if l&known == found {
				counts[uint8(l>>shift)]++
			}
		}
		digit := 0
		for index >= int(counts[digit]) {
			index -= int(counts[digit])
			digit++
		}
		found |= level(digit) << shift
		known |= 0xff << shift
	}
	return found
}

// hidden counts the points of an outline beyond which the image does not reach.
func (m *contrastMap) hidden(outline contour) int {
	// The points lie on the edges of pixels, so a quarter either way gives the pixels on both sides.
	n := 0
	for _, p := range outline {
		if m.at(int(math.Floor(p.x-0.25)), int(math.Floor(p.y-0.25))) == unseen || m.at(int(p.x+0.25), int(p.y+0.25)) == unseen {
			n++
		}
	}
	return n
}

func (m *contrastMap) reachesBorder(g region) bool {
	box := g.bounds()
	return box.Min.X == 0 || box.Min.Y == 0 || box.Max.X == m.cols || box.Max.Y == m.rows
}

// edgeSharpness is the fraction of a piece's outline across which half its contrast is lost at once.
func (m *contrastMap) edgeSharpness(p piece) float64 {
	const widthPerEdge = 8 // a large kernel is rounded, and takes this part of its width to reach its contrast
	reach := max(edgeReach, p.width/widthPerEdge)
	steep := 0.0
	places := evenlySpaced(len(p.outline), samplesPerPiece)
	for _, i := range places {
		along := p.outline.at(i + 2).minus(p.outline.at(i - 2)).unit()
		outward := point{along.y, -along.x}.times(reach)
		in := p.outline[i].minus(outward)
		out := p.outline[i].plus(outward)
		if m.at(int(in.x), int(in.y)).contrast()-m.at(int(out.x), int(out.y)).contrast() > p.contrast/2 {
			steep++
		}
	}
	return steep / float64(len(places))
}

// erase takes g and its blurred rim out of the map.
func (m *contrastMap) erase(g region) {
	for _, r := range g {
		for y := max(int(r.Y)-edgeReach, 0); y <= min(int(r.Y)+edgeReach, m.rows-1); y++ {
			clear(m.row(y)[max(int(r.From)-edgeReach, 0):min(int(r.To)+edgeReach, m.cols)])
		}
	}
}
