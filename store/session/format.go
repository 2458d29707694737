// Package session reads and writes session files: all that one instrument's
// scheduler saw, with the models that judged it and the results.
//
// A file is the magic line and then records. It has one segment, or several if
// it is an excerpt, and each begins with a header. A record is a kind byte, the
// payload's length and its CRC-32C as little-endian uint32s, and the payload.
// Records are only ever appended, so a file that is cut off, or still being
// written, is whole up to its last complete record.
package session

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"hash/crc32"
	"math"
	"time"

	"spectrad/internal/record"
	"spectrad/internal/spectrum"
)

// Version is the format of the files that this build writes, and the newest that it reads.
const Version = 1

// Extension ends a session file's name.
const Extension = ".session"

const (
	magic      = "spectrad session\n"
	headLength = 9
	// maxPayload is above the largest frame or model.
	maxPayload = 1<<31 - 1
)

// The kinds of record.
const (
	kindHeader = 'H'
	kindModel  = 'M'
	kindEvent  = 'E'
	kindResult = 'R'
	// These two make up a group of cubes.
	kindCubes   = 'C'
	kindSamples = 'S'

	kinds = "HMERCS"
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// Header opens a segment, and makes it complete without any earlier one.
type Header struct {
	Version    int       `json:"version"`
	Build      string    `json:"build"`
	Station    string    `json:"station"`
	Store      string    `json:"store"`
	Instrument string    `json:"instrument"`
	Driver     string    `json:"driver"`
	Started    time.Time `json:"started"`
	// After is the store's last seq when the segment began.
	After uint64 `json:"after"`
	// Checkpoint is the scheduler's state, with its settings and references.
	Checkpoint json.RawMessage `json:"checkpoint"`
	// Images are the checkpoint's pictures. HasImages is set as they are written.
	Images    []*spectrum.Cube `json:"-"`
	HasImages bool             `json:"has_images,omitempty"`
}

// Item is a record after the first header. Exactly one field is set.
type Item struct {
	// Header begins another segment. The model stays as it is.
	Header *Header
	Event  *record.Event
	// Model is the model file that judges from here on. It is empty, not nil, for no model.
	Model []byte
	// Result is the JSON that was stored for the latest measurement without one.
	Result []byte
}

// appendEvent encodes an event as JSON. A frame's values follow a newline: a
// byte for their width, and then the narrowest form that loses nothing.
func appendEvent(out []byte, event record.Event) ([]byte, error) {
	text, err := json.Marshal(event)
	if err != nil {
		return nil, err
	}
	out = append(out, text...)
	if event.Frame == nil {
		return out, nil
	}
	width := narrowest(event.Frame.Values)
	out = append(out, '\n', width)
	for _, v := range event.Frame.Values {
		switch width {
		case 2:
			out = binary.LittleEndian.AppendUint16(out, uint16(v))
		case 4:
			out = binary.LittleEndian.AppendUint32(out, math.Float32bits(float32(v)))
		default:
			out = binary.LittleEndian.AppendUint64(out, math.Float64bits(v))
		}
	}
	return out, nil
}

func narrowest(values []float64) byte {
	width := byte(2)
	for _, v := range values {
		if float64(float32(v)) != v && !math.IsNaN(v) {
			return 8
		}
		if math.Signbit(v) || v > math.MaxUint16 || v != math.Trunc(v) {
			width = 4
		}
	}
	return width
}

func decodeEvent(payload []byte) (*record.Event, error) {
	text, packed, _ := bytes.Cut(payload, []byte("\n"))
	event := new(record.Event)
	if err := json.Unmarshal(text, event); err != nil || event.Frame == nil {
		return event, err
	}
	if len(packed) == 0 || (packed[0] != 2 && packed[0] != 4 && packed[0] != 8) || (len(packed)-1)%int(packed[0]) != 0 {
		return nil, errors.New("a frame's values are malformed")
	}
	width, packed := int(packed[0]), packed[1:]
	values := make([]float64, len(packed)/width)
	for i := range values {
		switch at := packed[i*width:]; width {
		case 2:
			values[i] = float64(binary.LittleEndian.Uint16(at))
		case 4:
			values[i] = float64(math.Float32frombits(binary.LittleEndian.Uint32(at)))
		default:
			values[i] = math.Float64frombits(binary.LittleEndian.Uint64(at))
		}
	}
	event.Frame.Values = values
	return event, nil
}
