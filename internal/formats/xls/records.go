package xls

import (
	"errors"
	"unicode/utf16"

	"spectrad/internal/formats/decode"
)

var errDamaged = errors.New("the workbook is cut short or damaged")

// The kinds of record, by their names in [MS-XLS].
const (
	recordFormula    = 0x006
	recordEOF        = 0x00a
	recordDate1904   = 0x022
	recordFilePass   = 0x02f
	recordContinue   = 0x03c
	recordBoundSheet = 0x085
	recordMulRK      = 0x0bd
	recordRString    = 0x0d6
	recordXF         = 0x0e0
	recordSST        = 0x0fc
	recordLabelSST   = 0x0fd
	recordNumber     = 0x203
	recordLabel      = 0x204
	recordBoolErr    = 0x205
	recordString     = 0x207
	recordRK         = 0x27e
	recordFormat     = 0x41e
	recordBOF        = 0x809
)

// record reads a record's fields in order. Past its end it gives zeros, and sets short.
type record struct {
	kind int
	body decode.Bytes
	// more are the Continue records that follow it.
	more  []decode.Bytes
	short bool
}

// eachRecord visits the records of the substream that starts at offset, but not those of a chart within it.
func eachRecord(stream decode.Bytes, offset int64, visit func(*record) error) error {
	depth := 0
	for {
		r, next, err := readRecord(stream, offset)
		if err != nil || (depth == 0 && r.kind != recordBOF) {
			return errDamaged
		}
		offset = next
		switch r.kind {
		case recordBOF:
			depth++
		case recordEOF:
			depth--
		}
		if depth == 0 {
			return nil
		}
		if depth > 1 {
			continue
		}
		if err := visit(r); err != nil {
			return err
		}
		if r.short {
			return errDamaged
		}
	}
}

func readRecord(stream decode.Bytes, offset int64) (r *record, next int64, err error) {
	const headSize = 4
	for {
		head, err := stream.Part("a record", offset, headSize)
		continues := err == nil && head.U16(0) == recordContinue
		if r != nil && !continues {
			return r, offset, nil
		}
		if err != nil {
			return nil, 0, err
		}
		body, err := stream.Part("a record", offset+headSize, head.U16(2))
		if err != nil {
			return nil, 0, err
		}
		offset += headSize + int64(len(body))
		if r == nil {
			r = &record{kind: int(head.U16(0)), body: body}
		} else {
			r.more = append(r.more, body)
		}
	}
}

// advance moves on to the next Continue record if this part is used up.
func (r *record) advance() bool {
	if len(r.body) > 0 || len(r.more) == 0 {
		return false
	}
	r.body = r.more[0]
	r.more = r.more[1:]
	return true
}

// take returns a field of at most eight bytes.
func (r *record) take(n int) decode.Bytes {
	r.advance()
	if len(r.body) < n {
		r.short = true
		return make([]byte, n)
	}
	field := r.body[:n]
	r.body = r.body[n:]
	return field
}

func (r *record) u8() int    { return int(r.take(1)[0]) }
func (r *record) u16() int   { return int(r.take(2).U16(0)) }
func (r *record) u32() int64 { return r.take(4).U32(0) }

func (r *record) skip(n int64) {
	for ; n > 0 && !r.short; n-- {
		r.take(1)
	}
}

// text reads a string of so many characters. Excel 95 keeps it in a code page, and it is returned as those bytes.
func (r *record) text(length int, unicode bool) string {
	const (
		wide     = 1 << 0
		phonetic = 1 << 2
		rich     = 1 << 3
		runSize  = 4
	)
	if !unicode {
		var text []byte
		for len(text) < length && !r.short {
			text = append(text, byte(r.u8()))
		}
		return string(text)
	}
	flags := r.u8()
	var trailer int64
	if flags&rich != 0 {
		trailer += runSize * int64(r.u16())
	}
	if flags&phonetic != 0 {
		trailer += r.u32()
	}
	var units []uint16
	for len(units) < length && !r.short {
		// Where a string runs on into the next record, the width of its characters is stated again.
		if r.advance() {
			flags = r.u8()
		}
		if flags&wide != 0 {
			units = append(units, uint16(r.u16()))
		} else {
			units = append(units, uint16(r.u8()))
		}
	}
	r.skip(trailer)
	return string(utf16.Decode(units))
}
