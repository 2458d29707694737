package imaging

import (
	"image/color"
	"testing"

	"spectrad/internal/record"
)

func TestOverlayOutlinesInTheColourOfTheAnswer(t *testing.T) {
	cube := drawn(900, 0, ellipse)
	found := find(t, cube, Settings{})
	for want, entry := range map[color.RGBA]record.Kernel{
		classColours[0]: {Status: record.OK, Label: "long white"},
		unnamedColour:   {Status: record.Unknown},
		faultyColour:    {Status: record.BadScan, Border: true},
	} {
		picture, err := found.Overlay(cube, Settings{}, []record.Kernel{entry})
		if err != nil {
			t.Fatal(err)
		}
		// The picture is five times the cube's size, and the ellipse begins at column 40.
		if got := picture.At(200, 497); got != want || picture.At(150, 497) == want || picture.Bounds().Dx() != 1000 {
			t.Errorf("%s is outlined in %v, want %v", entry.Status, got, want)
		}
	}
}
