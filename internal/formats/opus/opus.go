// Package opus reads Bruker OPUS files. Bruker publishes no layout: this one
// agrees with public readers on real files.
package opus

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"spectrad/internal/formats/decode"
	"spectrad/internal/spectrum"
)

// Kinds of data.
const (
	singleBeam    = 1
	interferogram = 2
	raman         = 10
)

// quantities lists the kinds of data that are spectra.
var quantities = map[int64]spectrum.Quantity{
	singleBeam: spectrum.Counts,
	4:          spectrum.Absorbance,
	5:          spectrum.Transmittance,
	6:          spectrum.KubelkaMunk,
	11:         spectrum.Other, // emission
	12:         spectrum.Reflectance,
	15:         spectrum.Absorbance,    // −log(reflectance)
	16:         spectrum.Other,         // ATR units: absorbance weighted by wavenumber
	17:         spectrum.Other,         // photoacoustic
	18:         spectrum.Transmittance, // the result of arithmetic on transmittance
	19:         spectrum.Absorbance,    // the result of arithmetic on absorbance
}

var xUnits = map[string]decode.Unit{"WN": decode.Wavenumbers, "MI": decode.Micrometres, "NM": decode.Nanometres}

// Is reports whether a file that starts with head is an OPUS file.
func Is(head []byte) bool { return bytes.HasPrefix(head, []byte("\n\n\xfe\xfe")) }

// Parse reads the file's final result. Without one it gives the sample's
// single beam, or else the background's.
func Parse(data decode.Bytes) (*decode.File, error) {
	blocks, err := readDirectory(data)
	if err != nil {
		return nil, err
	}
	result, err := finalResult(blocks)
	if err != nil {
		return nil, err
	}
	status := last(blocks, func(b block) bool { return b.blockType == result.blockType|dataStatus<<4 }).readParameters()
	y, err := values(result, status)
	if err != nil {
		return nil, err
	}
	unit, known := xUnits[status.texts["DXU"]]
	if !known {
		return nil, decode.Foreign(fmt.Sprintf("an OPUS file whose axis has the unit %q", status.texts["DXU"]))
	}
	quantity := quantities[result.data()]
	if result.derivative() {
		quantity = spectrum.Other
	}
	background := result.channel() == referenceChannel
	settings := func(kind int64) parameters {
		return last(blocks, func(b block) bool {
			return b.parameters() == kind && (b.channel() == referenceChannel) == background
		}).readParameters()
	}
	scan := settings(acquisition).numbers
	identity := settings(instrument).texts
	row := spectrum.Row{Y: y, Scans: int(scan["NSS"])}
	if background {
		row.Scans = int(scan["NSR"])
	}
	file := decode.Single(unit.Span(status.numbers["FXV"], status.numbers["LXV"], len(y)), quantity, row)
	file.Background = background
	file.Taken = status.taken()
	if !file.Taken.IsZero() {
		file.Measurement = fmt.Sprintln(identity["SRN"], status.texts["DAT"], status.texts["TIM"], background)
	}
	file.Setup = spectrum.Setup{
		Instrument: identity["INS"], Serial: identity["SRN"], Accessory: settings(optics).texts["ACC"], Resolution: scan["RES"],
	}
	return file, nil
}

// dateLayouts are those of different versions of OPUS.
var dateLayouts = []string{"2/1/2006", "2006/1/2", "2.1.2006", "2006-1-2"}

// taken returns the time of a data block, or zero.
func (p parameters) taken() time.Time {
	// Fractions of a second and a time zone follow the time.
	clock, _, _ := strings.Cut(p.texts["TIM"], " ")
	for _, layout := range dateLayouts {
		if taken, err := time.Parse(layout+" 15:04:05", p.texts["DAT"]+" "+clock); err == nil {
			return taken.Truncate(time.Second)
		}
	}
	return time.Time{}
}

func finalResult(blocks []block) (block, error) {
	const series = 2
	has := func(wanted func(block) bool) bool { return slices.ContainsFunc(blocks, wanted) }
	switch {
	case has(func(b block) bool { return b.data() == raman }):
		return block{}, decode.Foreign("a Raman spectrum")
	case has(func(b block) bool { return b.extension() == series && quantities[b.data()] != "" }):
		return block{}, errors.New("this is an OPUS series or map; extract its spectra to single files in OPUS")
	}
	for _, channel := range []int64{ratioChannel, sampleChannel, referenceChannel} {
		for _, asMeasured := range []bool{false, true} {
			found := last(blocks, func(b block) bool {
				return b.parameters() == 0 && b.extension() == 0 && quantities[b.data()] != "" &&
					b.channel() == channel && b.asMeasured() == asMeasured
			})
			if found.body != nil {
				return found, nil
			}
		}
	}
	if has(func(b block) bool { return b.data() == interferogram }) {
		return block{}, decode.Foreign("an interferogram")
	}
	return block{}, errors.New("this OPUS file holds no spectrum")
}

// values reads as many points as the status declares. The block is often longer.
func values(result block, status parameters) ([]float64, error) {
	const integers = 2
	points, ok := status.numbers["NPT"]
	if !ok {
		return nil, errors.New("the file is cut short or damaged: its spectrum has no description")
	}
	if err := decode.CheckChannels(int64(points)); err != nil {
		return nil, err
	}
	part, err := result.body.Part("the spectrum", 0, 4*int64(points))
	if err != nil {
		return nil, err
	}
	read := decode.Bytes.F32
	if status.numbers["DPF"] == integers {
		read = decode.Bytes.I32
	}
	scale, ok := status.numbers["CSF"]
	if !ok {
		scale = 1
	}
	y := part.Values(4, read, scale)
	// A block that is laid out otherwise than we think gives wild numbers, which the declared range exposes.
	low, high := status.numbers["MNY"], status.numbers["MXY"]
	if slack := math.Abs(low) + math.Abs(high); slack > 0 && (slices.Min(y) < low-slack || slices.Max(y) > high+slack) {
		return nil, fmt.Errorf("the values reach from %.4g to %.4g, but the file declares %.4g to %.4g; export it from OPUS as JCAMP-DX",
			slices.Min(y), slices.Max(y), low, high)
	}
	return y, nil
}
