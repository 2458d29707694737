package mqtt

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"

	"github.com/eclipse/paho.golang/packets"
)

// MaxMessage is the largest payload that an Intake reads whole. It is above the largest result.
const MaxMessage = maxIncoming

// maxFrame adds room for the longest topic, a packet's id and some properties.
const maxFrame = MaxMessage + 1<<17

var errMalformedPacket = errors.New("the broker sent a malformed packet")

// frame is a control packet of either version (section 2 of each standard).
type frame struct {
	kind, flags byte
	// body has at most maxFrame bytes. skipped counts those that followed.
	body    []byte
	skipped int
}

// readFrame passes over the end of a packet that is too large. Either library would hold it whole or hang up, and
// a broker sends it again on each new connection until it is acknowledged.
func readFrame(in *bufio.Reader) (frame, error) {
	first, err := in.ReadByte()
	if err != nil {
		return frame{}, err
	}
	size, err := readLength(in)
	if err != nil {
		return frame{}, err
	}
	f := frame{kind: first >> 4, flags: first & 0x0f, body: make([]byte, min(size, maxFrame))}
	if _, err := io.ReadFull(in, f.body); err != nil {
		return frame{}, err
	}
	f.skipped, err = in.Discard(size - len(f.body))
	return f, err
}

// readLength reads a variable byte integer, which has at most 28 bits.
func readLength(in io.ByteReader) (int, error) {
	length, err := binary.ReadUvarint(in)
	if err != nil {
		return 0, err
	}
	if length >= 1<<28 {
		return 0, errMalformedPacket
	}
	return int(length), nil
}

// Message is one that an Intake has received.
type Message struct {
	Topic string
	// Payload is only the beginning if Size is above MaxMessage.
	Payload  []byte
	Size     int
	Retained bool
	// id is zero for a message that needs no acknowledgement.
	id uint16
}

// The flags of a PUBLISH.
const (
	retainFlag = 0b0001
	qosFlags   = 0b0110
)

// message reads a PUBLISH, which in MQTT 5 has properties before its payload.
func (f frame) message(version byte) (Message, error) {
	rest := bytes.NewBuffer(f.body)
	m := Message{Retained: f.flags&retainFlag != 0}
	length, ok := readUint16(rest)
	if !ok || int(length) > rest.Len() {
		return m, errMalformedPacket
	}
	m.Topic = string(rest.Next(int(length)))
	if f.flags&qosFlags != 0 {
		m.id, ok = readUint16(rest)
		if !ok {
			return m, errMalformedPacket
		}
	}
	unread := 0
	if version == protocol5 {
		properties, err := readLength(rest)
		if err != nil || properties > rest.Len()+f.skipped {
			return m, errMalformedPacket
		}
		unread = properties - len(rest.Next(properties))
	}
	m.Payload = rest.Bytes()
	m.Size = len(m.Payload) + f.skipped - unread
	if f.skipped > 0 {
		// Also if it is the properties that are too large.
		m.Size = max(m.Size, MaxMessage+1)
	}
	return m, nil
}

func readUint16(from *bytes.Buffer) (uint16, bool) {
	if from.Len() < 2 {
		return 0, false
	}
	return binary.BigEndian.Uint16(from.Next(2)), true
}

// appendPuback appends an acknowledgement, whose short form is the same in both versions.
func appendPuback(to []byte, id uint16) []byte {
	return binary.BigEndian.AppendUint16(append(to, packets.PUBACK<<4, 2), id)
}
