// Package photo reads PNG, JPEG, BMP and TIFF pictures as cubes of three bands,
// and a TIFF's pages or samples as a band each.
package photo

import (
	"bufio"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	_ "image/jpeg" // registers the format
	_ "image/png"  // registers the format
	"io"

	_ "golang.org/x/image/bmp"  // registers the format
	_ "golang.org/x/image/tiff" // registers the format

	"spectrad/internal/spectrum"
)

// Read decodes a picture or a stack, and turns it as its orientation says.
func Read(file *io.SectionReader) (*spectrum.Cube, error) {
	cube, err := readAsStored(file)
	if err != nil {
		return nil, err
	}
	orient(cube, orientationOf(file))
	return cube, nil
}

func readAsStored(file *io.SectionReader) (*spectrum.Cube, error) {
	tiff := openContainer(file)
	if tiff == nil {
		return readPicture(file)
	}
	pages, err := tiff.pages()
	if err != nil {
		return nil, err
	}
	if len(pages) == 1 && pages[0].isPicture() && pages[0].offset == tiff.first {
		return readPicture(file)
	}
	return readStack(pages)
}

// markAsPhotograph takes three bands of 8 or 16 bits for red, green and blue, from 0 to 255.
func markAsPhotograph(cube *spectrum.Cube) {
	cube.Quantity = spectrum.Other
	cube.SRGB = true
	// The dominant wavelengths of the sRGB primaries.
	cube.Axis = spectrum.Axis{Unit: spectrum.Nanometre, X: []float64{611, 549, 464}}
	for b, band := range cube.Bands {
		if band.U16 != nil {
			cube.Bands[b].Gain = 1.0 / 257
		}
	}
}

// readPicture gives a grey picture three equal bands, and makes what is transparent black.
func readPicture(file *io.SectionReader) (*spectrum.Cube, error) {
	picture, err := Decode(file, func(rows, cols int) error { return spectrum.CheckCubeSize(rows, cols, 3, 2) })
	if err != nil {
		return nil, err
	}
	cube := &spectrum.Cube{Rows: picture.Bounds().Dy(), Cols: picture.Bounds().Dx()}
	switch picture.ColorModel() {
	case color.Gray16Model, color.RGBA64Model, color.NRGBA64Model:
		cube.Bands = deepBands(picture)
	default:
		cube.Bands = byteBands(picture)
	}
	markAsPhotograph(cube)
	return cube, nil
}

// Decode reads a picture once check has accepted the size that its header claims.
func Decode(file *io.SectionReader, check func(rows, cols int) error) (image.Image, error) {
	open := func() io.Reader { return bufio.NewReader(io.NewSectionReader(file, 0, file.Size())) }
	config, _, err := image.DecodeConfig(open())
	if err != nil {
		return nil, fmt.Errorf("not a readable PNG, JPEG, BMP or TIFF picture: %w", err)
	}
	if err := check(config.Height, config.Width); err != nil {
		return nil, err
	}
	picture, format, err := image.Decode(open())
	if err != nil {
		return nil, fmt.Errorf("the %s picture is damaged or of a kind that is not supported: %w", format, err)
	}
	return picture, check(picture.Bounds().Dy(), picture.Bounds().Dx())
}

func byteBands(picture image.Image) []spectrum.Band {
	box := picture.Bounds()
	bands := make([]spectrum.Band, 3)
	for b := range bands {
		bands[b] = spectrum.Band{U8: make([]uint8, box.Dx()*box.Dy()), Gain: 1}
	}
	row := image.NewRGBA(image.Rect(0, 0, box.Dx(), 1))
	for y := range box.Dy() {
		draw.Draw(row, row.Rect, picture, box.Min.Add(image.Pt(0, y)), draw.Src)
		for b, band := range bands {
			for x := range box.Dx() {
				band.U8[y*box.Dx()+x] = row.Pix[4*x+b]
			}
		}
	}
	return bands
}

func deepBands(picture image.Image) []spectrum.Band {
	box := picture.Bounds()
	bands := make([]spectrum.Band, 3)
	for b := range bands {
		bands[b] = spectrum.Band{U16: make([]uint16, box.Dx()*box.Dy())}
	}
	for i := range bands[0].U16 {
		r, g, b, _ := picture.At(box.Min.X+i%box.Dx(), box.Min.Y+i/box.Dx()).RGBA()
		bands[0].U16[i] = uint16(r)
		bands[1].U16[i] = uint16(g)
		bands[2].U16[i] = uint16(b)
	}
	return bands
}
