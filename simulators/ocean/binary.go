package ocean

import (
	"bytes"
	"encoding/binary"
	"time"

	"spectrad/simulators"
)

// An STS or a Spark has 14 bits, where the others have 16.
const (
	binaryHighest = 16383
	binaryScale   = 4
)

const rawSpectrum = 0x00101100

// The error numbers of the binary protocol.
const (
	unknownMessage = 2
	invalidData    = 6
	doesNotExist   = 12
)

// head opens each message of the binary protocol.
type head struct {
	Start, Version, Flags, Error uint16
	Type, Regarding              uint32
	_                            [6]byte
	Checksum, ImmediateLength    byte
	Immediate                    [16]byte
	Remaining                    uint32
}

var foot = append(make([]byte, 16), 0xC5, 0xC4, 0xC3, 0xC2)

func wrap(h head, data []byte) []byte {
	h.Start = 0xC0C1
	h.Version = 0x1100
	h.Flags |= 1 // a response
	if len(data) <= len(h.Immediate) {
		h.ImmediateLength = byte(copy(h.Immediate[:], data))
		data = nil
	}
	h.Remaining = uint32(len(data) + len(foot))
	message, _ := binary.Append(nil, binary.LittleEndian, h) // it has a fixed size
	return append(append(message, data...), foot...)
}

// executeBinary answers a message, after any spectrum that was asked for earlier. The caller holds the lock.
func (u *Unit) executeBinary(message []byte) {
	if u.owed > 0 {
		u.deferred = append(u.deferred, bytes.Clone(message))
		return
	}
	var request head
	_, err := binary.Decode(message, binary.LittleEndian, &request)
	if err != nil || request.Start != 0xC0C1 || !bytes.HasSuffix(message, foot) {
		return
	}
	if request.Type == rawSpectrum {
		u.request()
		return
	}
	data, failure := u.answer(request.Type, binary.LittleEndian.Uint32(request.Immediate[:]))
	reply := head{Type: request.Type, Regarding: request.Regarding, Error: failure}
	switch {
	case failure != 0:
		reply.Flags = 8
	case request.Flags&4 != 0:
		reply.Flags = 2
	case data == nil:
		return
	}
	u.queue(repliesIn, wrap(reply, data))
}

func (u *Unit) executeDeferred() {
	messages := u.deferred
	u.deferred = nil
	for _, message := range messages {
		u.execute(message)
	}
}

func (u *Unit) answer(kind, argument uint32) (data []byte, failure uint16) {
	linearity := []float64{1, -droop * binaryScale}
	switch kind {
	case 0x00000100:
		return []byte(u.serial()), 0
	case 0x00110010:
		if argument < 10 || argument > 85e6 {
			return nil, invalidData
		}
		u.exposure = time.Duration(argument) * time.Microsecond
	case 0x00110110:
		u.waitsForTrigger = argument != 0
	case 0x00110410:
		u.lampLine = argument == 1
	case 0x00180100:
		return []byte{byte(len(u.model.fit))}, 0
	case 0x00180101:
		return term(u.model.fit[:], argument)
	case 0x00181100:
		if u.view.Has(blank) {
			return nil, doesNotExist
		}
		return []byte{byte(len(linearity))}, 0
	case 0x00181101:
		return term(linearity, argument)
	default:
		return nil, unknownMessage
	}
	return nil, 0
}

func term(terms []float64, n uint32) (data []byte, failure uint16) {
	if n >= uint32(len(terms)) {
		return nil, doesNotExist
	}
	data, _ = binary.Append(nil, binary.LittleEndian, float32(terms[n])) // it has a fixed size
	return data, 0
}

func encodeBinary(shot simulators.Shot, counts []float64) []byte {
	scaled := make([]float64, len(counts))
	for i, c := range counts {
		scaled[i] = c / binaryScale
		if !shot.Has(blank) {
			scaled[i] *= simulators.FullScale / float64(fullWell)
		}
	}
	return wrap(head{Type: rawSpectrum}, shot.Words(scaled, binaryHighest, 0))
}
