// Package jasco reads the .jws and .jrs files of JASCO's Spectra Manager. It follows the layout
// that JASCOFiles.jl describes, and has met no real file. Exports are text, which package table reads.
package jasco

import (
	"bytes"
	"errors"
	"fmt"

	"spectrad/internal/formats/compound"
	"spectrad/internal/formats/decode"
	"spectrad/internal/spectrum"
)

var errUnknownLayout = errors.New("this JASCO file has several channels, or is laid out in an unknown way; export it as text")

// Both kinds of file describe their spectrum alike. These are offsets in that description.
const (
	atPoints        = 0
	atFirst         = 4
	atStep          = 20
	atXCode         = 28
	atYCode         = 32
	descriptionSize = 36
)

const (
	xRamanShift = 0x10000101
	yBackground = 8
	yReference  = 9
)

var (
	xUnits      = map[int64]decode.Unit{0x10000100: decode.Wavenumbers, 0x10000103: decode.Nanometres}
	yQuantities = map[int64]spectrum.Quantity{
		0: spectrum.Transmittance, 2: spectrum.Reflectance, 3: spectrum.Absorbance,
		yBackground: spectrum.Counts, yReference: spectrum.Counts, 10: spectrum.Counts,
	}
)

// Is reports whether a binary file that starts with head is JASCO's flat kind.
func Is(head []byte) bool { return bytes.HasPrefix(head, []byte("L~S ")) }

// Parse reads the flat kind.
func Parse(data decode.Bytes) (*decode.File, error) {
	const (
		atDescription = 0x84
		headerSize    = 0x740
	)
	header, err := data.Part("the header", 0, headerSize)
	if err != nil {
		return nil, err
	}
	return read(header[atDescription:], data[headerSize:], nil)
}

// IsCompound reports whether a whole file is JASCO's other kind, which starts like an .xls workbook.
func IsCompound(data []byte) bool {
	if !compound.Is(data) {
		return false
	}
	streams, _ := compound.Streams(data, "DataInfo") // the reader of workbooks reports any damage
	return streams["DataInfo"] != nil
}

// ParseCompound reads that kind.
func ParseCompound(data decode.Bytes) (*decode.File, error) {
	const (
		knownVersion  = 3
		atChannels    = 12
		atDescription = 20
	)
	streams, err := compound.Streams(data, "DataInfo", "X-Data", "Y-Data")
	if err != nil {
		return nil, err
	}
	info := streams["DataInfo"]
	if len(info) < atDescription+descriptionSize || info.U32(0) != knownVersion || info.U32(atChannels) != 1 {
		return nil, errUnknownLayout
	}
	return read(info[atDescription:], streams["Y-Data"], streams["X-Data"])
}

// read takes the positions from the description, unless they are listed.
func read(description, values, positions decode.Bytes) (*decode.File, error) {
	xCode := description.U32(atXCode)
	yCode := description.U32(atYCode)
	if xCode == xRamanShift {
		return nil, decode.Foreign("a Raman spectrum")
	}
	unit, known := xUnits[xCode]
	if !known || yQuantities[yCode] == "" {
		return nil, decode.Foreign(fmt.Sprintf("a JASCO file of another measurement (codes %#x and %#x)", xCode, yCode))
	}
	points := description.U32(atPoints)
	if err := decode.CheckChannels(points); err != nil {
		return nil, err
	}
	if _, err := values.Part("the spectrum", 0, 4*points); err != nil {
		return nil, err
	}
	if int64(len(values)) != 4*points || (positions != nil && len(positions) != len(values)) {
		return nil, errUnknownLayout
	}
	// The stated last position is where the scan was meant to end, so the step counts.
	x := spectrum.Even("", description.F64(atFirst), description.F64(atStep), int(points)).X
	if positions != nil {
		x = positions.Values(4, decode.Bytes.F32, 1)
	}
	file := decode.Single(unit.Axis(x), yQuantities[yCode], spectrum.Row{Y: values.Values(4, decode.Bytes.F32, 1)})
	file.Background = yCode == yBackground || yCode == yReference
	return file, nil
}
