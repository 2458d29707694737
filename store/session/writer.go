package session

import (
	"bufio"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"io"
)

// Writer writes one session file. Its first error sticks.
type Writer struct {
	out     *bufio.Writer
	size    int64
	scratch []byte
	err     error
}

// NewWriter begins a session file. A header's version is set as it is written.
func NewWriter(out io.Writer, header Header) *Writer {
	w := &Writer{out: bufio.NewWriterSize(out, 1<<16)}
	w.put([]byte(magic))
	w.Write(Item{Header: &header})
	return w
}

// Write appends an item. An error is reported by Flush.
func (w *Writer) Write(item Item) {
	switch {
	case item.Header != nil:
		header := *item.Header
		header.Version, header.HasImages = Version, len(header.Images) > 0
		text, err := json.Marshal(header)
		w.record(kindHeader, text, err)
		w.cubes(header.Images)
	case item.Event != nil:
		w.frameCubes(item.Event.Frame)
		var err error
		w.scratch, err = appendEvent(w.scratch[:0], *item.Event)
		w.record(kindEvent, w.scratch, err)
	case item.Result != nil:
		w.record(kindResult, item.Result, nil)
	default:
		w.record(kindModel, item.Model, nil)
	}
}

func (w *Writer) record(kind byte, payload []byte, err error) {
	if len(payload) > maxPayload {
		err = fmt.Errorf("a record of %d bytes is above the limit of %d", len(payload), maxPayload)
	}
	if w.err == nil {
		w.err = err
	}
	head := [headLength]byte{kind}
	binary.LittleEndian.PutUint32(head[1:], uint32(len(payload)))
	binary.LittleEndian.PutUint32(head[5:], checksum(kind, payload))
	w.put(head[:])
	w.put(payload)
}

func checksum(kind byte, payload []byte) uint32 {
	return crc32.Update(uint32(kind), castagnoli, payload)
}

func (w *Writer) put(data []byte) {
	if w.err == nil {
		_, w.err = w.out.Write(data)
		w.size += int64(len(data))
	}
}

// Size is the number of bytes written so far.
func (w *Writer) Size() int64 { return w.size }

// Flush hands on what is buffered, and returns the first error of any call.
func (w *Writer) Flush() error {
	if w.err == nil {
		w.err = w.out.Flush()
	}
	return w.err
}
