package imager

import (
	"encoding/binary"
	"slices"
	"strings"
	"time"

	"spectrad/simulators"
)

// The ways in which makes of camera differ. Those that change the description count from power-up.
var (
	bigEndian    = simulators.Fault{Name: "big-endian", Lasting: true}
	packed       = simulators.Fault{Name: "packed", Lasting: true}
	burstTrigger = simulators.Fault{Name: "burst-trigger", Lasting: true}
	rawGain      = simulators.Fault{Name: "raw-gain", Lasting: true}
	littleEndian = simulators.Fault{Name: "little-endian", Lasting: true}
	spacedURL    = simulators.Fault{Name: "spaced-url", Lasting: true}
	earlyLeader  = simulators.Fault{Name: "early-leader", Lasting: true}
	leaderAhead  = simulators.Fault{Name: "leader-ahead", Lasting: true}
	deadTime     = simulators.Fault{Name: "dead-time", Lasting: true}
)

// recovery is how long after a frame a camera with dead time ignores triggers.
const recovery = 25 * time.Millisecond

const (
	mono8        = 0x01080001
	mono12       = 0x01100005
	mono16       = 0x01100007
	mono10Packed = 0x010C0004
	mono12Packed = 0x010C0006
	mono10p      = 0x010A0046
	mono12p      = 0x010C0047
)

const mono12Entry = `<EnumEntry Name="Mono12"><Value>0x01100005</Value></EnumEntry>`

// rewrites are pairs of what the description says, and what a make says instead.
var rewrites = map[simulators.Fault][]string{
	bigEndian: {
		mono12Entry, `<EnumEntry Name="Mono16"><Value>0x01100007</Value></EnumEntry>`,
		`<EnumEntry Name="Mono12Packed"><Value>0x010C0006</Value></EnumEntry>`, "",
	},
	packed: {
		mono12Entry, `<EnumEntry Name="Mono10Packed"><Value>0x010C0004</Value></EnumEntry>` +
			`<EnumEntry Name="Mono10p"><Value>0x010A0046</Value></EnumEntry><EnumEntry Name="Mono12p"><Value>0x010C0047</Value></EnumEntry>`,
	},
	burstTrigger: {
		`<EnumEntry Name="FrameStart"><Value>0</Value></EnumEntry><Value>0</Value>`,
		`<EnumEntry Name="LineStart"><Value>1</Value></EnumEntry><EnumEntry Name="FrameBurstStart"><Value>0</Value></EnumEntry><Value>1</Value>`,
	},
	rawGain: {
		`<Float Name="Gain"><Value>6</Value><Min>0</Min><Max>24</Max></Float>`,
		`<Integer Name="GainRaw"><Value>300</Value><Min>136</Min><Max>542</Max></Integer>`,
	},
	littleEndian: {
		"BigEndian", "LittleEndian", "<Bit>0</Bit>", "<Bit>31</Bit>", "<LSB>31</LSB><MSB>28</MSB>", "<LSB>0</LSB><MSB>3</MSB>",
	},
}

func (c *camera) describe() string {
	text := description
	for fault, pairs := range rewrites {
		if c.has(fault) {
			text = strings.NewReplacer(pairs...).Replace(text)
		}
	}
	return text
}

// native turns a feature's register between the network's byte order, in which the commands for
// registers carry it, and the camera's own, in which the commands for memory do.
func (c *camera) native(at uint32, word []byte) []byte {
	word = slices.Clone(word)
	if c.has(littleEndian) && at >= atWidth && at < atDescription {
		slices.Reverse(word)
	}
	return word
}

// encodePixels puts counts of 12 bits into a pixel format. Mono16 is big-endian, since only that make offers it.
func encodePixels(counts []uint16, format uint32) []byte {
	out := make([]byte, 0, 2*len(counts))
	switch format {
	case mono12:
		for _, v := range counts {
			out = binary.LittleEndian.AppendUint16(out, v)
		}
	case mono16:
		for _, v := range counts {
			out = binary.BigEndian.AppendUint16(out, v<<4)
		}
	case mono10Packed, mono12Packed:
		for pair := range slices.Chunk(counts, 2) {
			a := pair[0]
			b := pair[len(pair)-1]
			low := byte(a&15 | b&15<<4)
			if format == mono10Packed {
				low = low >> 2 & 0x33
			}
			out = append(out, byte(a>>4), low, byte(b>>4))
		}
		out = out[:(3*len(counts)+1)/2]
	case mono10p, mono12p:
		depth := int(format >> 16 & 0xFF)
		out = out[:(depth*len(counts)+7)/8]
		for bit := range depth * len(counts) {
			out[bit/8] |= byte(counts[bit/depth]>>(12-depth+bit%depth)&1) << (bit % 8)
		}
	default:
		for _, v := range counts {
			out = append(out, byte(v>>4))
		}
	}
	return out
}
