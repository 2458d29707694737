package gige

import (
	"encoding/binary"
	"math/bits"
)

// The codes of the monochrome pixel formats (GenICam Pixel Format Naming Convention). Bits 16 to 23 give a pixel's size on the wire.
const (
	Mono8  = 0x01080001
	Mono10 = 0x01100003
	Mono12 = 0x01100005
	Mono16 = 0x01100007
	// These put the high bits of two pixels in the first and the third byte, and their low bits in the halves of the second.
	Mono10Packed = 0x010C0004
	Mono12Packed = 0x010C0006
	// These are a stream of bits without gaps, the lowest first.
	Mono10p = 0x010A0046
	Mono12p = 0x010C0047
)

// Layout is the size and pixel format of a camera's frames.
type Layout struct {
	Rows, Cols int
	Format     uint32
}

func (l Layout) pixelBits() int { return int(l.Format >> 16 & 0xFF) }

func (l Layout) size() int { return (l.Rows*l.Cols*l.pixelBits() + 7) / 8 }

// unpack reads a whole frame's bytes.
func (l Layout) unpack(data []byte) []uint16 {
	pixels := make([]uint16, l.Rows*l.Cols)
	switch width := l.pixelBits(); l.Format {
	case Mono8:
		for i, v := range data {
			pixels[i] = uint16(v)
		}
	case Mono10Packed:
		unpackPairs(pixels, data, 2)
	case Mono12Packed:
		unpackPairs(pixels, data, 4)
	case Mono10p, Mono12p:
		for i := range pixels {
			at := i * width
			pixels[i] = binary.LittleEndian.Uint16(data[at/8:]) >> (at % 8) & (1<<width - 1)
		}
	default:
		for i := range pixels {
			pixels[i] = binary.LittleEndian.Uint16(data[2*i:])
		}
	}
	return pixels
}

func unpackPairs(pixels []uint16, data []byte, lowBits int) {
	for i := range pixels {
		pair := data[i/2*3:]
		second := i % 2
		pixels[i] = uint16(pair[2*second])<<lowBits | uint16(pair[1]>>(4*second))&(1<<lowBits-1)
	}
}

// byteOrder learns how a camera sends Mono16. The standard says little-endian, but a FLIR Blackfly
// sends big-endian, whatever its own setting says, and so do other makes. Read the wrong way round,
// the noise of the low bits lands in the high byte, and neighbours differ wildly.
type byteOrder struct{ known, big bool }

const (
	// wildStep is a mean difference between neighbours of two steps of the high byte. One count of
	// noise in a sensor of 12 bits gives eight times as much when it is read the wrong way round.
	wildStep = 512
	// clearRatio is how many times smoother the other order must be. The wrong one magnifies noise 256 times.
	clearRatio = 8
)

// mend puts a frame that was read as little-endian into the camera's order. The first frame with evidence decides for all.
func (o *byteOrder) mend(pixels []uint16) {
	if !o.known {
		o.learn(pixels)
	}
	if !o.big {
		return
	}
	for i, v := range pixels {
		pixels[i] = bits.ReverseBytes16(v)
	}
}

func (o *byteOrder) learn(pixels []uint16) {
	var little, big int64
	var firstBytes uint16
	for i := 1; i < len(pixels); i++ {
		little += step(pixels[i-1], pixels[i])
		big += step(bits.ReverseBytes16(pixels[i-1]), bits.ReverseBytes16(pixels[i]))
		firstBytes |= pixels[i] & 0xFF
	}
	// Eight bits in the high byte also look smooth the other way round.
	if firstBytes == 0 {
		return
	}
	rough := max(little, big)
	o.known = rough > wildStep*int64(len(pixels)) && rough > clearRatio*min(little, big)
	o.big = o.known && big < little
}

func step(a, b uint16) int64 { return int64(max(a, b) - min(a, b)) }
