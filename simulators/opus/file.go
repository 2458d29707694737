package opus

import (
	"encoding/binary"
	"math"
	"time"

	"spectrad/internal/spectrum"
)

// Types of block. The bits from 2 give the channel, those from 4 the kind of parameters, and those from 10 the kind of data.
const (
	referenceBeam = 0x040b
	transmittance = 0x140f
	reflectance   = 0x300f

	statusOf      = 0x10
	instrument    = 0x20
	acquisition   = 0x30
	referenceSide = 0x08
)

const resolution = 4.0 // cm-1

var order = binary.LittleEndian

// file is an OPUS file with one spectrum.
type file struct {
	kind   uint32
	axis   spectrum.Axis
	values []float64
	// points is how many values it declares.
	points int
	scans  int
	serial string
}

// parameters are a block of values with three-letter names.
type parameters []byte

func (p parameters) with(name string, kind uint16, value []byte) parameters {
	p = append(p, name+"\x00"...)
	p = order.AppendUint16(p, kind)
	p = order.AppendUint16(p, uint16(len(value)/2))
	return append(p, value...)
}

func (p parameters) integer(name string, n int) parameters {
	return p.with(name, 0, order.AppendUint32(nil, uint32(n)))
}

func (p parameters) float(name string, x float64) parameters {
	return p.with(name, 1, order.AppendUint64(nil, math.Float64bits(x)))
}

func (p parameters) text(name, text string) parameters {
	return p.with(name, 2, append([]byte(text), make([]byte, 4-len(text)%4)...))
}

func (p parameters) end() []byte { return p.with("END", 0, nil) }

func (f file) encode(now time.Time) []byte {
	var data []byte
	for _, v := range f.values {
		data = order.AppendUint32(data, math.Float32bits(float32(v)))
	}
	status := parameters{}.integer("DPF", 1).integer("NPT", f.points).float("FXV", f.axis.X[0]).float("LXV", f.axis.X[f.axis.Len()-1]).
		float("CSF", 1).text("DXU", "WN").text("DAT", now.UTC().Format("02/01/2006")).text("TIM", now.UTC().Format("15:04:05.000")+" (GMT+0)")
	var side uint32
	scans := "NSS"
	if f.kind == referenceBeam {
		side = referenceSide
		scans = "NSR"
	}
	return assemble([]block{
		{f.kind, data},
		{f.kind | statusOf, status.end()},
		{instrument | side, parameters{}.text("INS", "Simulated FT-IR").text("SRN", f.serial).end()},
		{acquisition | side, parameters{}.integer(scans, f.scans).float("RES", resolution).end()},
	})
}

type block struct {
	kind uint32
	body []byte
}

// assemble puts a header and a directory before the blocks.
func assemble(blocks []block) []byte {
	const (
		version    = 920622
		headerSize = 24
		entrySize  = 12
	)
	head := order.AppendUint64([]byte("\n\n\xfe\xfe"), math.Float64bits(version))
	for _, n := range []int{headerSize, len(blocks), len(blocks)} {
		head = order.AppendUint32(head, uint32(n))
	}
	var bodies []byte
	for _, b := range blocks {
		head = order.AppendUint32(head, b.kind)
		head = order.AppendUint32(head, uint32(len(b.body)/4))
		head = order.AppendUint32(head, uint32(headerSize+entrySize*len(blocks)+len(bodies)))
		bodies = append(bodies, b.body...)
	}
	return append(head, bodies...)
}
