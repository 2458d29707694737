package imaging

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/jpeg"
	"io"
	"math"
	"math/rand/v2"
	"testing"

	"spectrad/internal/formats/photo"
	"spectrad/internal/record"
	"spectrad/internal/spectrum"
)

var (
	darkTray  = colour{36, 37, 39}
	blueTray  = colour{40, 90, 150}
	whiteTray = colour{236, 237, 238}
	paper     = colour{238, 238, 238}
	toner     = colour{15, 15, 15}
	ivory     = colour{225, 220, 205}
	brown     = colour{90, 60, 35}
	lamp      = colour{255, 255, 255}
)

const (
	canvasCols = 480
	canvasRows = 360
)

// canvas is a photograph in the making.
type canvas []colour

func newCanvas(tray colour) canvas {
	c := make(canvas, canvasCols*canvasRows)
	for i := range c {
		c[i] = tray
	}
	return c
}

// brush gives the colour and the opacity at a place, measured from the middle of what it draws.
type brush func(u, v float64) (colour, float64)

func (c canvas) draw(at point, angle, reach float64, b brush) {
	sin, cos := math.Sincos(angle)
	for y := max(0, int(at.y-reach)); y < min(canvasRows, int(at.y+reach)); y++ {
		for x := max(0, int(at.x-reach)); x < min(canvasCols, int(at.x+reach)); x++ {
			d := point{float64(x) + 0.5, float64(y) + 0.5}.minus(at)
			paint, opacity := b(d.x*cos+d.y*sin, d.y*cos-d.x*sin)
			paint.add(-1, &c[y*canvasCols+x])
			c[y*canvasCols+x].add(min(1, max(0, opacity)), &paint)
		}
	}
}

func seed(paint colour, length, width float64) brush {
	return func(u, v float64) (colour, float64) {
		return paint, 0.5 + (1-math.Hypot(2*u/length, 2*v/width))*width/2
	}
}

func light(sigma, strength float64) brush {
	return func(u, v float64) (colour, float64) { return lamp, strength * math.Exp(-(u*u+v*v)/(2*sigma*sigma)) }
}

// printed is a rectangle, whose pattern is measured from its corner.
func printed(length, width float64, pattern func(u, v int) colour) brush {
	return func(u, v float64) (colour, float64) {
		return pattern(int(max(0, u+length/2)), int(max(0, v+width/2))), 0.5 + min(length/2-math.Abs(u), width/2-math.Abs(v))
	}
}

func inkedIf(inked bool) colour {
	if inked {
		return toner
	}
	return paper
}

// row lays n seeds along the bottom of the picture.
func (c canvas) row(n int, b brush) canvas {
	for i := range n {
		c.draw(point{float64(30 + 46*(i%10)), float64(325 - 45*(i/10))}, float64(i), 25, b)
	}
	return c
}

func (c canvas) photograph(t *testing.T) *spectrum.Cube {
	t.Helper()
	picture := image.NewRGBA(image.Rect(0, 0, canvasCols, canvasRows))
	for i, v := range c {
		picture.SetRGBA(i%canvasCols, i/canvasCols, color.RGBA{uint8(v[0]), uint8(v[1]), uint8(v[2]), 255})
	}
	var file bytes.Buffer
	if err := jpeg.Encode(&file, picture, &jpeg.Options{Quality: 80}); err != nil {
		t.Fatal(err)
	}
	cube, err := photo.Read(io.NewSectionReader(bytes.NewReader(file.Bytes()), 0, int64(file.Len())))
	if err != nil {
		t.Fatal(err)
	}
	return cube
}

// Each spans 200 pixels.
var fixtureBrushes = map[record.Fixture]brush{
	record.ColourCard: printed(220, 150, func(u, v int) colour {
		if u < 10 || v < 10 || u >= 210 || v >= 140 || (u-10)%35 >= 25 || (v-10)%35 >= 25 {
			return colour{32, 33, 35}
		}
		patch := (u-10)/35 + (v-10)/35*6
		return colour{float64(70 + 80*(patch%3)), float64(60 + 55*(patch/3%4)), float64(50 + 45*(patch%5))}
	}),
	record.ScaleStrip: printed(200, 40, func(u, v int) colour { return inkedIf((min(u, 199)/25+min(v, 39)/20)%2 == 0) }),
	record.Ruler:      printed(200, 40, func(u, v int) colour { return inkedIf(v < 20 && u%8 > 5 && u < 195) }),
	record.PaperLabel: printed(200, 70, func(u, v int) colour {
		letter := u > 20 && u < 180 && v > 20 && v < 45 && u%22 < 16
		return inkedIf(letter && (u%22 < 3 || (v-21)%10 < 3))
	}),
}

func TestFixturesAreSetAsideAndSetTheScale(t *testing.T) {
	for kind, fixture := range fixtureBrushes {
		for i, tray := range []colour{darkTray, blueTray, whiteTray} {
			t.Run(fmt.Sprint(kind, i), func(t *testing.T) {
				t.Parallel()
				kernels := []int{1, 20, 7}[i]
				c := newCanvas(tray).row(kernels, seed([]colour{ivory, ivory, brown}[i], 30, 16))
				c.draw(point{200 + 40*float64(i), 130}, []float64{0.4, 0, -0.2}[i], 140, fixture)
				cube := c.photograph(t)
				found := find(t, cube, Settings{})
				if len(found.Kernels) != kernels || len(found.SetAside) != 1 {
					t.Fatalf("%d kernels of %d, and %v set aside", len(found.Kernels), kernels, found.SetAside)
				}
				if tray == whiteTray && kind != record.ColourCard && kind != record.ScaleStrip {
					return // the paper's ends do not show
				}
				scaled := find(t, cube, Settings{Known: KnownLength{Of: kind, MM: 50}})
				wantNear(t, "the scale", scaled.MMPerPixel, 0.25, 0.0025)
			})
		}
	}
}

func TestKernelsInRowsAreNoCard(t *testing.T) {
	capsule := func(u, v float64) (colour, float64) { return ivory, 6.5 - math.Hypot(max(0, math.Abs(u)-12), v) }
	c := newCanvas(darkTray)
	for i := range 24 {
		c.draw(point{float64(100 + 45*(i%6)), float64(100 + 24*(i/6))}, 0, 25, capsule)
	}
	if found := find(t, c.photograph(t), Settings{}); len(found.Kernels) != 24 || found.SetAside != nil {
		t.Errorf("%d kernels, and %v set aside", len(found.Kernels), found.SetAside)
	}
}

func TestStrayLightAndSparseTrays(t *testing.T) {
	glossy := func(offset float64) brush {
		return func(u, v float64) (colour, float64) {
			paint, opacity := seed(brown, 36, 30)(u, v)
			white, glare := light(5, 1.5)(u-offset, v)
			white.add(-1, &paint)
			paint.add(min(1, glare), &white)
			return paint, opacity
		}
	}
	reflection := newCanvas(darkTray)
	reflection.draw(point{240, 215}, 0, 250, light(45, 1.2))
	sheet := newCanvas(brown)
	sheet.draw(point{150, 300}, 0, 160, printed(290, 100, func(_, _ int) colour { return darkTray }))
	for name, c := range map[string]struct {
		canvas
		want int
	}{
		"glare in the middle": {newCanvas(whiteTray).row(12, glossy(2)), 12},
		"glare at the edge":   {newCanvas(colour{190, 190, 190}).row(12, glossy(9)), 12},
		"a lamp's reflection": {reflection.row(20, seed(ivory, 30, 12)), 20},
		"on a small sheet":    {sheet.row(5, seed(ivory, 30, 12)), 5},
	} {
		if found := find(t, c.photograph(t), Settings{}); len(found.Kernels) != c.want {
			t.Errorf("%s: %d kernels, want %d", name, len(found.Kernels), c.want)
		}
	}
}

func TestTwoGrainsOnALargeTray(t *testing.T) {
	cube := flat(&spectrum.Cube{Rows: 900, Cols: 1200, Axis: spectrum.BandAxis("", nil, 1), Bands: make([]spectrum.Band, 1)}, 100)
	paint(cube, 900, func(x, y float64) bool { return math.Hypot((math.Abs(x-600)-200)/10, (y-300)/4) < 1 })
	if found := find(t, cube, Settings{}); len(found.Kernels) != 2 {
		t.Errorf("%d kernels", len(found.Kernels))
	}
	if found := find(t, cube, Settings{Unscreened: true}); len(found.Kernels) != 0 {
		t.Errorf("%d kernels, where an old recording has none", len(found.Kernels))
	}
}

func TestPicturesThatCannotBeCounted(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	scattered := func(c canvas, n int, spread float64) canvas {
		for range n {
			at := point{240 + spread*random.NormFloat64(), 150 + spread*random.NormFloat64()}
			shade := 170 + 60*random.Float64()
			c.draw(at, random.Float64()*math.Pi, 25, seed(colour{shade, shade, shade}, 30, 16))
		}
		return c
	}
	for name, c := range map[string]canvas{
		"a heap":       scattered(newCanvas(darkTray).row(8, seed(ivory, 30, 16)), 150, 30),
		"out of focus": newCanvas(darkTray).row(8, light(7, 0.5)),
	} {
		if _, err := Find(c.photograph(t), Settings{}); record.CauseOf(err).Code != record.Uncountable {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
