// Package micronir reads the .sam files of VIAVI's MicroNIR. VIAVI publishes
// no layout: this one follows a public description, and agrees with a real file.
package micronir

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"strings"

	"spectrad/internal/formats/decode"
	"spectrad/internal/spectrum"
)

// Is reports whether a file that starts with head is from a MicroNIR.
func Is(head []byte) bool { return bytes.HasPrefix(head, []byte("\x04MNIR")) }

// fields reads a file from its start. It keeps the first fault in err, and gives zeros after that.
type fields struct {
	rest decode.Bytes
	err  error
}

// fixed takes a part of the header.
func (f *fields) fixed(size int64) decode.Bytes {
	part, err := f.rest.Part("the header", 0, size)
	if err != nil {
		f.err = err
		return make([]byte, size)
	}
	f.rest = f.rest[size:]
	return part
}

// text reads a string as .NET writes one: its length in groups of seven bits, and then UTF-8.
func (f *fields) text() string {
	size, used := binary.Uvarint(f.rest)
	if used <= 0 || size > uint64(len(f.rest)-used) {
		f.err = errors.New("the file is cut short or damaged: a text runs past its end")
		return ""
	}
	text := f.fixed(int64(used) + int64(size))[used:]
	return strings.ToValidUTF8(strings.TrimSpace(string(text)), "\uFFFD")
}

// Parse reads the spectrum, and leaves the detector's raw counts that follow it. No known field states the quantity.
func Parse(data decode.Bytes) (*decode.File, error) {
	f := fields{rest: data}
	f.text() // the signature
	version := f.text()
	sizes := f.fixed(20)
	name := f.text()
	f.text() // a note
	f.text() // the serial number
	scan := f.fixed(36)
	f.text() // the operator
	if f.err != nil {
		return nil, f.err
	}
	channels := sizes.U32(4)
	pixels := sizes.U32(8)
	if err := decode.CheckChannels(channels); err != nil {
		return nil, err
	}
	// Another layout would shift the values, so the length must be exact.
	if want := 8 * (channels + pixels); int64(len(f.rest)) != want {
		return nil, fmt.Errorf("this MicroNIR file (version %.20q) is cut short, or laid out in an unknown way: "+
			"it has %d bytes of values and not %d; export it as CSV", version, len(f.rest), want)
	}
	axis := decode.Nanometres.Span(decode.AsTyped(scan.F64(8)), decode.AsTyped(scan.F64(16)), int(channels))
	return decode.Single(axis, "", spectrum.Row{Name: name, Y: f.rest[:8*channels].Values(8, decode.Bytes.F64, 1)}), nil
}
