package asd

import (
	"fmt"

	"spectrad/internal/record"
	"spectrad/internal/spectrum"
)

// The detectors, by rising wavelength.
const (
	vnir = iota
	swir1
	swir2
)

// detectors has each one's name, the prefix of its settings, its bit in an instrument's
// type, and the channels that it has in a spectrum unless all three are there.
var detectors = [3]struct {
	name, prefix  string
	bit, channels int
}{
	vnir:  {"VNIR", "V", 1, 701},
	swir1: {"SWIR1", "S1", 4, 801},
	swir2: {"SWIR2", "S2", 8, 701},
}

// build says which detectors an instrument has. The zero value has all.
type build struct{ lacks [3]bool }

func buildOf(kind int) (build, error) {
	if kind == 0 || kind&^fullRange != 0 {
		return build{}, fmt.Errorf("the instrument is of type %d, for which the maker documents no spectrum", kind)
	}
	var b build
	for d, detector := range detectors {
		b.lacks[d] = kind&detector.bit == 0
	}
	return b, nil
}

func (b build) present() []int {
	var present []int
	for d, lacking := range b.lacks {
		if !lacking {
			present = append(present, d)
		}
	}
	return present
}

func (b build) kind() (kind int) {
	for _, d := range b.present() {
		kind |= detectors[d].bit
	}
	return kind
}

// channels is the number of values in a spectrum.
func (b build) channels() (n int) {
	if b.kind() == fullRange {
		return channels
	}
	for _, d := range b.present() {
		n += detectors[d].channels
	}
	return n
}

func (b build) acquire() command {
	return command{text: "A,1,1", reply: headerSize + 4*b.channels(), abortable: true}
}

func (b build) optimise() command {
	mask := 0
	for _, d := range b.present() {
		mask |= 1 << d
	}
	return command{text: fmt.Sprintf("OPT,%d", mask), reply: optimiseSize, abortable: true}
}

// span is a detector's first and last wavelength, in nm. Its channels are 1 nm apart.
type span struct{ first, last float64 }

func (s span) channels() int { return int(s.last-s.first) + 1 }

// calibration is what the driver needs of the instrument's settings.
type calibration struct {
	build
	serial, darkOffset float64
	spans              [3]span
}

// layout returns the device, and for each of its channels the place in a spectrum.
//
// The maker documents how many values a spectrum has, but their wavelengths only for the full range. So the
// spans must account for the values, one detector after the other. Only a lone detector may leave some over.
func (c calibration) layout(options Options) (device record.Device, places []int, err error) {
	device = record.Device{Model: "ASD FieldSpec", FullScale: fullScale, Axis: spectrum.Axis{Unit: spectrum.Nanometre}}
	place := 0
	covered := 0.0
	for _, d := range c.present() {
		s := c.spans[d]
		if s.first <= 0 || s.last <= max(s.first, covered) || s.last-s.first >= channels {
			return record.Device{}, nil, c.misfit()
		}
		from := len(places)
		for i := range s.channels() {
			// Where two overlap, the lower detector holds.
			if nm := s.first + float64(i); nm > covered {
				device.Axis.X = append(device.Axis.X, nm)
				places = append(places, place+i)
			}
		}
		place += s.channels()
		covered = s.last
		device.Detectors = append(device.Detectors, c.describe(d, from, len(places), options))
	}
	if place > c.channels() || (place < c.channels() && len(c.present()) > 1) {
		return record.Device{}, nil, c.misfit()
	}
	return device, places, nil
}

func (c calibration) describe(d, from, to int, options Options) record.Detector {
	// SWIR values come dark-subtracted, although the header's flag says that they do not.
	detector := record.Detector{Name: detectors[d].name, From: from, To: to, SelfDark: d != vnir}
	if d != vnir {
		return detector
	}
	detector.DarkOffset = c.darkOffset
	detector.DriftWeight = 1
	if options.AddDrift {
		detector.DriftWeight = -1
	}
	return detector
}

func (c calibration) misfit() error {
	text := "its calibration gives"
	for _, d := range c.present() {
		text += fmt.Sprintf(" %s %g–%g nm,", detectors[d].name, c.spans[d].first, c.spans[d].last)
	}
	return fmt.Errorf("%s which does not fit %d channels 1 nm apart; send us what `spectrad check --capture` records", text, c.channels())
}
