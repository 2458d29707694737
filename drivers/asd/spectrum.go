package asd

import (
	"encoding/binary"
	"fmt"
	"math"

	"spectrad/drivers/internal/detector"
	"spectrad/internal/record"
)

// Positions in a spectrum's header, in 32-bit words.
const (
	wordType          = 10
	wordIndex         = 16
	wordVNIRSaturated = 20
	wordShutter       = 21
	wordDrift         = 22

	// Each SWIR detector has a block of its own.
	wordSWIR      = 32
	swirWords     = 16
	swirAlarm     = 0
	swirSaturated = 4
	swirGain      = 8
	swirOffset    = 9
)

// scan is a decoded reply to an acquire command.
type scan struct {
	frame    record.Frame
	exposure exposure
	closed   bool
}

// decodeScan reads a whole reply whose status is good, and keeps the values at some places.
func decodeScan(reply []byte, b build, places []int) (scan, error) {
	if kind := word(reply, wordType); kind != b.kind() {
		return scan{}, fmt.Errorf("the spectrum is marked as of instrument type %d, not %d", kind, b.kind())
	}
	s := scan{exposure: exposure{build: b}}
	if !b.lacks[vnir] {
		s.readVNIR(reply)
	}
	for i, swir := range detectors[swir1:] {
		if b.lacks[swir1+i] {
			continue
		}
		name := swir.name
		block := reply[4*(wordSWIR+i*swirWords):]
		s.exposure.swir[i] = word(block, swirGain)
		s.exposure.swir[2+i] = word(block, swirOffset)
		if word(block, swirSaturated) != 0 {
			s.frame.Saturated = append(s.frame.Saturated, name)
		}
		if word(block, swirAlarm) != 0 {
			alarm := record.Problemf(record.CoolerFault,
				"the %s cooler is not holding its temperature; let the instrument warm up, and keep its vents clear", name)
			s.frame.SetAlarm(alarm.With(record.Figures{"detector": name}))
		}
	}
	if err := s.exposure.validate(); err != nil {
		return scan{}, fmt.Errorf("the spectrum's header is damaged: %w", err)
	}
	s.frame.Exposure = s.exposure.record()
	s.frame.Values = make([]float64, len(places))
	for i, place := range places {
		v := float64(math.Float32frombits(binary.BigEndian.Uint32(reply[headerSize+4*place:])))
		// The wire has no checksum, but bytes that have slipped read as absurd
		// numbers. The margin allows for overshoot in the instrument's interpolation.
		if !(math.Abs(v) <= 2*fullScale) {
			return scan{}, fmt.Errorf("the spectrum is damaged: channel %d reads %g counts", i, v)
		}
		s.frame.Values[i] = v
	}
	return s, detector.CheckWidth(s.frame.Values)
}

func (s *scan) readVNIR(reply []byte) {
	s.exposure.index = word(reply, wordIndex)
	s.closed = word(reply, wordShutter) != 0
	s.frame.DarkLevel = new(float64(word(reply, wordDrift)))
	if word(reply, wordVNIRSaturated) != 0 {
		s.frame.Saturated = []string{detectors[vnir].name}
	}
}
