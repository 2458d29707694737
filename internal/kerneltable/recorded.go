package kerneltable

import (
	"math"

	"spectrad/internal/spectrum"
)

// Recorded stands for a tray that a station pictured, and gives its kernels the column "declared".
func Recorded(name, declared string) Image {
	column := spectrum.Column{Name: "declared", Text: []string{declared}, Numbers: []float64{math.NaN()}}
	return Image{Path: name, Name: name, labels: &spectrum.Table{Columns: []spectrum.Column{column}}}
}
