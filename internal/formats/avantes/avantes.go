// Package avantes reads the binary files of AvaSoft 6 to 8, which hold raw signals. It follows the
// layout that the lightr package describes, and has met no real file. Exports are text, which package table reads.
package avantes

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"spectrad/internal/formats/decode"
	"spectrad/internal/spectrum"
)

var errUnknownMode = errors.New("this AvaSoft file holds no scope, absorbance, transmittance or reflectance spectrum, " +
	"or has lost its extension; export it as text")

// oldLayout says where the fields of an old file are, which are all single-precision numbers.
type oldLayout struct{ coefficients, pixels, values int }

// oldLayouts are by the version that a file starts with.
var oldLayouts = map[float64]oldLayout{60: {1, 15, 19}, 70: {74, 79, 100}}

// Is reports whether a binary file that starts with head is from AvaSoft.
func Is(head []byte) bool {
	return bytes.HasPrefix(head, []byte("AVS8")) || (len(head) >= 4 && oldLayouts[decode.Bytes(head).F32(0)] != oldLayout{})
}

// Parse computes what AvaSoft shows. Only the extension of the name says what that is in an old file.
func Parse(name string, data decode.Bytes) (*decode.File, error) {
	extension := strings.ToLower(filepath.Ext(name))
	if bytes.HasPrefix(data, []byte("AVS8")) {
		return parseNew(extension, data)
	}
	return parseOld(extension, data)
}

var oldQuantities = map[string]spectrum.Quantity{
	".roh": spectrum.Counts, ".abs": spectrum.Absorbance, ".trm": spectrum.TransmittancePercent,
}

func parseOld(extension string, data decode.Bytes) (*decode.File, error) {
	if extension == ".drk" || extension == ".ref" {
		return nil, errors.New("this is AvaSoft's dark or white reference, and no sample")
	}
	quantity := oldQuantities[extension]
	if quantity == "" || !Is(data) {
		return nil, errUnknownMode
	}
	layout := oldLayouts[data.F32(0)]
	header, err := data.Part("the header", 0, 4*int64(layout.values))
	if err != nil {
		return nil, err
	}
	fields := header.Values(4, decode.Bytes.F32, 1)
	first := fields[layout.pixels]
	points := int64(max(0, min(fields[layout.pixels+1]-first+1, decode.MaxChannels+1)))
	if err := decode.CheckChannels(points); err != nil {
		return nil, err
	}
	// Each pixel of a ratio has its sample, reference and dark together.
	signals := 3
	if quantity == spectrum.Counts {
		signals = 1
	}
	body, err := data.Part("the spectrum", int64(len(header)), 4*int64(signals)*points)
	if err != nil {
		return nil, err
	}
	y := body.Values(4*signals, decode.Bytes.F32, 1)
	if quantity != spectrum.Counts {
		signal := func(i int) []float64 {
			return body.Values(4*signals, func(b decode.Bytes, at int) float64 { return b.F32(at + 4*i) }, 1)
		}
		if y, err = decode.Ratio(y, signal(2), signal(1), quantity); err != nil {
			return nil, err
		}
	}
	const terms = 5
	x := make([]float64, points)
	for i := range x {
		for k := terms - 1; k >= 0; k-- {
			x[i] = float64(x[i]*(first+float64(i))) + fields[layout.coefficients+k]
		}
	}
	return decode.Single(decode.Nanometres.Axis(x), quantity, spectrum.Row{Y: y}), nil
}

// A new file has a part for each spectrometer. These are offsets in its header.
const (
	atMode         = 5
	atFirstPixel   = 83
	atLastPixel    = 85
	atScans        = 95
	partHeaderSize = 322
	trailerSize    = 10
)

// newModes are by extension, since public descriptions differ on the numbers of the other modes.
var newModes = map[string]struct {
	number   byte
	quantity spectrum.Quantity
}{
	".raw8": {0, spectrum.Counts}, ".abs8": {1, spectrum.Absorbance}, ".rwd8": {2, spectrum.Counts},
	".trm8": {3, spectrum.TransmittancePercent}, ".rfl8": {4, spectrum.ReflectancePercent},
}

func parseNew(extension string, data decode.Bytes) (*decode.File, error) {
	const atCount = 5
	start, err := data.Part("the header", 0, atCount+1)
	if err != nil {
		return nil, err
	}
	if start[atCount] == 0 {
		return nil, errors.New("this AvaSoft file holds no spectrum")
	}
	file := new(decode.File)
	rest := data[len(start):]
	for range start[atCount] {
		t, size, err := readPart(extension, rest)
		if err != nil {
			return nil, err
		}
		file.Tables = append(file.Tables, t)
		rest = rest[size:]
	}
	return file, nil
}

func readPart(extension string, data decode.Bytes) (t *spectrum.Table, size int, err error) {
	mode, known := newModes[extension]
	if !known {
		return nil, 0, errUnknownMode
	}
	header, err := data.Part("the header", 0, partHeaderSize)
	if err != nil {
		return nil, 0, err
	}
	// Transmittance and reflectance are one computation.
	isPercent := mode.number >= 3 && (header[atMode] == 3 || header[atMode] == 4)
	if header[atMode] != mode.number && !isPercent {
		return nil, 0, fmt.Errorf("the file ends in %s, but was measured in another mode; export it as text", extension)
	}
	points := header.U16(atLastPixel) - header.U16(atFirstPixel) + 1
	if err := decode.CheckChannels(points); err != nil {
		return nil, 0, err
	}
	body, err := data.Part("the spectrum", partHeaderSize, 4*4*points+trailerSize)
	if err != nil {
		return nil, 0, err
	}
	array := func(i int64) []float64 { return body[4*i*points:][:4*points].Values(4, decode.Bytes.F32, 1) }
	y := array(1)
	dark := array(2)
	if extension == ".rwd8" {
		for i := range y {
			y[i] -= dark[i]
		}
	}
	if mode.quantity != spectrum.Counts {
		if y, err = decode.Ratio(y, dark, array(3), mode.quantity); err != nil {
			return nil, 0, err
		}
	}
	row := spectrum.Row{Y: y, Scans: int(header.U32(atScans))}
	return decode.Single(decode.Nanometres.Axis(array(0)), mode.quantity, row).Tables[0], partHeaderSize + len(body), nil
}
