// Package spa reads the spectra and groups that Thermo's OMNIC saves. Thermo
// publishes no layout: this one agrees with public readers on real files.
package spa

import (
	"bytes"
	"errors"
	"fmt"
	"time"

	"spectrad/internal/formats/decode"
	"spectrad/internal/spectrum"
)

// The directory lists sections, each by key, offset and length.
const (
	atCount     = 294
	atDirectory = 304
	entrySize   = 16

	keyHeader = 2
	keyValues = 3
	// keyTitle is the name of a spectrum in a group.
	keyTitle  = 107
	titleSize = 256
)

// The time of the scan is at atTaken, in seconds since the epoch.
const atTaken = 296

var epoch = time.Date(1899, time.December, 31, 0, 0, 0, 0, time.UTC)

// Offsets in the spectrum's header.
const (
	atPoints   = 4
	atXCode    = 8
	atYCode    = 12
	atFirst    = 16
	atLast     = 20
	atScans    = 36
	headerSize = 40
)

// The codes of axes that belong to other kinds of measurement.
const (
	xDataPoints     = 2
	xRamanShift     = 32
	yRamanIntensity = 31
)

var (
	xUnits      = map[byte]decode.Unit{1: decode.Wavenumbers, 3: decode.Nanometres, 4: decode.Micrometres}
	yQuantities = map[byte]spectrum.Quantity{
		11: spectrum.ReflectancePercent, 12: spectrum.Absorbance, 15: spectrum.Counts, 16: spectrum.TransmittancePercent,
		17: spectrum.Absorbance, 20: spectrum.KubelkaMunk, 26: spectrum.Other,
	}
)

// Is reports whether a binary file that starts with head is from OMNIC.
func Is(head []byte) bool { return bytes.HasPrefix(head, []byte("Spectral Data File")) }

// Parse reads a spectrum (.spa) or a group of them (.spg), and leaves any interferograms.
func Parse(data decode.Bytes) (*decode.File, error) {
	byKey, err := sections(data)
	if err != nil {
		return nil, err
	}
	headers := byKey[keyHeader]
	values := byKey[keyValues]
	titles := byKey[keyTitle]
	if len(headers) == 1 && len(values) > 1 {
		values = values[len(values)-1:]
	}
	if len(headers) == 0 {
		return nil, errors.New("this OMNIC file holds no spectrum")
	}
	file := new(decode.File)
	for i, header := range headers {
		var own decode.Bytes
		if len(values) == len(headers) {
			own = values[i]
		}
		t, err := readSpectrum(header, own)
		if err != nil {
			return nil, err
		}
		if len(titles) == len(headers) && len(headers) > 1 {
			t.Rows[0].Name = titles[i][:min(len(titles[i]), titleSize)].Text()
		}
		file.Tables = append(file.Tables, t)
	}
	if seconds := data.U32(atTaken); seconds != 0 {
		file.Taken = epoch.Add(time.Duration(seconds) * time.Second)
	}
	return file, nil
}

func readSpectrum(header, values decode.Bytes) (*spectrum.Table, error) {
	header, err := header.Part("the spectrum's header", 0, headerSize)
	if err != nil {
		return nil, err
	}
	unit, known := xUnits[header[atXCode]]
	switch {
	case header[atXCode] == xRamanShift || header[atYCode] == yRamanIntensity:
		return nil, decode.Foreign("a Raman spectrum")
	case header[atXCode] == xDataPoints:
		return nil, decode.Foreign("an interferogram")
	case !known:
		return nil, decode.Foreign(fmt.Sprintf("an OMNIC file whose axis has the unit code %d", header[atXCode]))
	}
	points := header.U32(atPoints)
	if err := decode.CheckChannels(points); err != nil {
		return nil, err
	}
	if values, err = values.Part("the spectrum", 0, 4*points); err != nil {
		return nil, err
	}
	axis := unit.Span(header.F32(atFirst), header.F32(atLast), int(points))
	row := spectrum.Row{Y: values.Values(4, decode.Bytes.F32, 1), Scans: int(header.U32(atScans))}
	return &spectrum.Table{Axis: axis, Quantity: yQuantities[header[atYCode]], Rows: []spectrum.Row{row}}, nil
}

// sections returns the sections with each key in their order, having checked that all are there.
func sections(data decode.Bytes) (map[byte][]decode.Bytes, error) {
	start, err := data.Part("the header", 0, atDirectory)
	if err != nil {
		return nil, err
	}
	directory, err := data.Part("the directory", atDirectory, start.U16(atCount)*entrySize)
	if err != nil {
		return nil, err
	}
	byKey := map[byte][]decode.Bytes{}
	room := len(data)
	for ; len(directory) > 0; directory = directory[entrySize:] {
		key := directory[0]
		section, err := data.Part(fmt.Sprint("section ", key), directory.U32(2), directory.U32(6))
		if err != nil {
			return nil, err
		}
		if key == keyValues {
			room -= len(section)
		}
		if room < 0 {
			return nil, errors.New("the file is damaged: its spectra overlap")
		}
		byKey[key] = append(byKey[key], section)
	}
	return byKey, nil
}
