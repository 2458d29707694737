package report

import (
	"strconv"

	"spectrad/internal/formats/plot"
)

// pageWidth is that of the page's text, in CSS pixels.
const pageWidth = 960

// Layouts of charts: across the page, half of it, and one of many small ones.
var (
	wide  = layout(pageWidth, 340)
	half  = layout(470, 400)
	short = layout(470, 260)
	small = withoutLabels(layout(230, 110))
)

// padding keeps marks off a chart's frame, as a fraction of each axis.
const padding = 0.05

// layout leaves room for ticks and labels. The ticks' texts do not touch, and even a small chart has a few.
func layout(width, height float64) plot.Layout {
	const (
		xSpacing     = 68
		ySpacing     = 44
		minIntervals = 3.75
	)
	return plot.Layout{
		Width: width, Height: height, Left: 68, Right: 16, Bottom: 46, Grain: 3,
		XIntervals: max(minIntervals, width/xSpacing), YIntervals: max(minIntervals, height/ySpacing),
	}
}

func withoutLabels(l plot.Layout) plot.Layout {
	l.Left = 40
	l.Bottom = 20
	return l
}

func newChart(title string, l plot.Layout, xLabel string, x plot.Extent, yLabel string, y plot.Extent) *plot.Chart {
	return plot.New(shorten(title), l, shorten(xLabel), x, shorten(yLabel), y)
}

// Marks, as paths relative to their centre. With the style sheet's ten colours they tell sixty classes apart.
const (
	colours = 10
	circle  = "m-3.5,0a3.5,3.5 0 1 0 7,0a3.5,3.5 0 1 0-7,0"
	ring    = "m-7,0a7,7 0 1 0 14,0a7,7 0 1 0-14,0"
)

var shapes = []string{
	circle, "m0-4.5 4.5,8h-9z", "m-3-3h6v6h-6z", "m0-5 4,5-4,5-4-5z", "m0,4.5 4.5-8h-9z",
	"m-1.5-4.5h3v3h3v3h-3v3h-3v-3h-3v-3h3z",
}

// A key is how one class is drawn.
type key struct {
	Number        int
	Label         string
	Colour, Shape string
}

func (r *Report) key(class int) key {
	if len(r.Classes) == 0 {
		return key{Number: 1, Colour: "c0", Shape: circle}
	}
	return keyAt(class, r.Classes[class].Label)
}

// keyAt gives the colour and the shape for a place in a legend, from 0.
func keyAt(place int, label string) key {
	return key{Number: place + 1, Label: label, Colour: "c" + strconv.Itoa(place%colours), Shape: shapes[place/colours%len(shapes)]}
}
