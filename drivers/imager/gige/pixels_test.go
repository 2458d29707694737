package gige

import (
	"slices"
	"testing"
)

// The bytes are worked out from the makers' tables of bits, and not by the simulator.
func TestPackedFormats(t *testing.T) {
	for format, c := range map[uint32]struct {
		data []byte
		want []uint16
	}{
		Mono12Packed: {[]byte{0xAB, 0x3C, 0x12, 0xFE, 0x0D}, []uint16{0xABC, 0x123, 0xFED}},
		Mono10Packed: {[]byte{0xFF, 0x12, 0x01}, []uint16{0x3FE, 0x005}},
		Mono12p:      {[]byte{0xBC, 0x3A, 0x12, 0xED, 0x0F}, []uint16{0xABC, 0x123, 0xFED}},
		Mono10p:      {[]byte{0x01, 0x0A, 0x30, 0x00, 0xFF}, []uint16{0x201, 0x002, 0x003, 0x3FC}},
	} {
		layout := Layout{Rows: 1, Cols: len(c.want), Format: format}
		if got := layout.unpack(c.data); layout.size() != len(c.data) || !slices.Equal(got, c.want) {
			t.Errorf("%#x gives %x from %d bytes", format, got, layout.size())
		}
	}
}

func TestOnlyEvidenceTurnsTheByteOrder(t *testing.T) {
	for name, pixels := range map[string][]uint16{
		"black": {0, 0, 0, 0}, "eight bits": {0x1000, 0xF000, 0x2000, 0xE000}, "dark": {0x640, 0x650, 0x630, 0x660},
		"stripes": {0x1230, 0xE470, 0x11C0, 0xE510},
	} {
		got := slices.Clone(pixels)
		new(byteOrder).mend(got)
		if !slices.Equal(got, pixels) {
			t.Errorf("%s became %x", name, got)
		}
	}
}
