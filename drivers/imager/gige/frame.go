package gige

import (
	"fmt"
	"slices"
)

// The types of stream packet.
const (
	leader  = 1
	trailer = 2
	payload = 3
)

const (
	// networkHeaders are the IP and UDP headers, which the packet size includes.
	networkHeaders = 28
	plainHeader    = 8
	extendedHeader = 20
	leaderLength   = 36
)

// packet is one datagram of a stream.
type packet struct {
	// frame is the low 16 bits of the frame's number, and block is all of an extended one.
	frame        uint16
	block        uint64
	kind, number int
	extended     bool
	failed       bool
	body         []byte
}

func parsePacket(data []byte) (p packet, ok bool) {
	if len(data) < plainHeader {
		return p, false
	}
	p = packet{
		failed:   data[0]&0x80 != 0,
		frame:    be.Uint16(data[2:]),
		kind:     int(data[4] & 0x7F),
		extended: data[4]&0x80 != 0,
		number:   int(be.Uint32(data[4:]) & 0xFFFFFF),
		body:     data[plainHeader:],
	}
	if !p.extended {
		return p, true
	}
	if len(data) < extendedHeader {
		return p, false
	}
	p.block = be.Uint64(data[8:])
	p.frame = uint16(p.block)
	p.number = int(be.Uint32(data[16:]) & 0x7FFFFFFF)
	p.body = data[extendedHeader:]
	return p, true
}

// assembly gathers the packets of one frame, in any order.
type assembly struct {
	layout   Layout
	id       uint16
	block    uint64
	extended bool
	// stride is the number of bytes in each payload packet but the last.
	stride int
	data   []byte
	// have says for the leader and each payload packet whether it has come.
	have    []bool
	missing int
	// stamp is the leader's reading of the camera's clock.
	stamp uint64
}

// begin readies the assembly, and its buffers, for the frame that a packet belongs to.
func (a *assembly) begin(p packet, packetSize int) {
	a.id = p.frame
	a.block = p.block
	a.extended = p.extended
	a.stamp = 0
	a.stride = packetSize - networkHeaders - plainHeader
	if p.extended {
		a.stride -= extendedHeader - plainHeader
	}
	size := a.layout.size()
	a.missing = 1 + (size+a.stride-1)/a.stride
	a.data = slices.Grow(a.data[:0], size)[:size]
	a.have = slices.Grow(a.have[:0], a.missing)[:a.missing]
	clear(a.have)
}

// add takes a packet of this frame. One that is short, or has no place in it, stays missing.
func (a *assembly) add(p packet) error {
	if p.failed || p.number >= len(a.have) || a.have[p.number] {
		return nil
	}
	switch {
	case p.kind == leader && p.number == 0 && len(p.body) >= leaderLength:
		got := Layout{Format: be.Uint32(p.body[12:]), Cols: int(be.Uint32(p.body[16:])), Rows: int(be.Uint32(p.body[20:]))}
		if padding := be.Uint16(p.body[32:]); got != a.layout || padding != 0 {
			return fmt.Errorf("the camera sent %d × %d pixels of format %#08x with rows padded by %d bytes, "+
				"but is set to %d × %d of format %#08x: close any other program that changes its settings",
				got.Cols, got.Rows, got.Format, padding, a.layout.Cols, a.layout.Rows, a.layout.Format)
		}
		a.stamp = be.Uint64(p.body[4:])
	case p.kind == payload && p.number > 0:
		place := a.data[(p.number-1)*a.stride:]
		if len(p.body) < min(a.stride, len(place)) || len(p.body) > a.stride {
			return nil
		}
		copy(place, p.body)
	default:
		return nil
	}
	a.have[p.number] = true
	a.missing--
	return nil
}

// gaps returns the first and last number of the first few runs of missing packets.
func (a *assembly) gaps(most int) (runs [][2]uint32) {
	for i, have := range a.have {
		last := len(runs) - 1
		switch {
		case have:
		case last >= 0 && runs[last][1] == uint32(i-1):
			runs[last][1]++
		case len(runs) == most:
			return runs
		default:
			runs = append(runs, [2]uint32{uint32(i), uint32(i)})
		}
	}
	return runs
}

// resendRequest asks for a run of packets on stream channel 0. An extended id comes last, and leaves the short one's place empty.
func (a *assembly) resendRequest(gap [2]uint32) (flags byte, request []byte) {
	request = be.AppendUint32(make([]byte, 4), gap[0])
	request = be.AppendUint32(request, gap[1])
	if a.extended {
		return extendedIDs, be.AppendUint64(request, a.block)
	}
	be.PutUint16(request[2:], a.id)
	return 0, request
}
