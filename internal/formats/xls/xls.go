// Package xls reads the cells of workbooks from Excel 95 to 2003, after
// Microsoft's [MS-XLS]: Excel Binary File Format. A formula gives its saved result.
package xls

import (
	"errors"
	"fmt"
	"regexp"

	"spectrad/internal/formats/compound"
	"spectrad/internal/formats/decode"
)

// maxSheets bounds the work, since a damaged workbook can list one sheet many times.
const maxSheets = 256

var errPassword = errors.New("the workbook has a password; save it without one")

// Book is an open workbook.
type Book struct {
	stream decode.Bytes
	// unicode is set from Excel 97 on.
	unicode bool
	// The visible worksheets have names, and start at these offsets.
	names   []string
	offsets []int64
	strings []string
	// styles has the number format of each style, and dateFormats the formats of the user's that show a date.
	styles      []int
	dateFormats map[int]bool
	from1904    bool
}

// Open reads what the sheets share.
func Open(data []byte) (*Book, error) {
	streams, err := compound.Streams(data, "Workbook", "Book", "EncryptedPackage")
	if err != nil {
		return nil, fmt.Errorf("this starts like an .xls workbook, or a JASCO or Shimadzu file, but %w", err)
	}
	b := &Book{stream: streams["Workbook"], dateFormats: map[int]bool{}}
	if b.stream == nil {
		b.stream = streams["Book"]
	}
	if streams["EncryptedPackage"] != nil {
		return nil, errPassword
	}
	if b.stream == nil {
		return nil, errors.New("this is no Excel workbook, but perhaps a Shimadzu .spc file or a Word document; export the spectra as text")
	}
	if err := eachRecord(b.stream, 0, b.takeGlobal); err != nil {
		return nil, err
	}
	if len(b.names) > maxSheets {
		return nil, fmt.Errorf("the workbook has more than %d visible sheets", maxSheets)
	}
	return b, nil
}

// Sheets returns the names of the visible worksheets.
func (b *Book) Sheets() []string { return b.names }

// A number format shows a date if it has one of these letters outside its literal text and its colours.
var (
	literal    = regexp.MustCompile(`"[^"]*"|\[[^\]]*\]|[\\_*].`)
	dateLetter = regexp.MustCompile(`(?i)[ydh]`)
)

func (b *Book) takeGlobal(r *record) error {
	const excel97 = 0x600
	switch r.kind {
	case recordBOF:
		b.unicode = r.u16() >= excel97
	case recordFilePass:
		return errPassword
	case recordDate1904:
		b.from1904 = r.u16() == 1
	case recordXF:
		r.skip(2)
		b.styles = append(b.styles, r.u16())
	case recordFormat:
		id := r.u16()
		length := r.u8()
		if b.unicode {
			length |= r.u8() << 8
		}
		b.dateFormats[id] = dateLetter.MatchString(literal.ReplaceAllString(r.text(length, b.unicode), ""))
	case recordBoundSheet:
		offset := r.u32()
		hiddenOrChart := r.u16() != 0
		name := r.text(r.u8(), b.unicode)
		if !hiddenOrChart {
			b.names = append(b.names, name)
			b.offsets = append(b.offsets, offset)
		}
	case recordSST:
		r.skip(4)
		for count := r.u32(); count > 0 && len(r.body)+len(r.more) > 0 && !r.short; count-- {
			b.strings = append(b.strings, r.text(r.u16(), true))
		}
	}
	return nil
}
