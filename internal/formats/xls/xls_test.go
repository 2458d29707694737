package xls

import (
	"encoding/binary"
	"fmt"
	"slices"
	"testing"
)

func recordOf(kind uint16, fields ...any) []byte {
	var body []byte
	for _, field := range fields {
		if text, ok := field.(string); ok {
			field = []byte(text)
		}
		body, _ = binary.Append(body, binary.LittleEndian, field)
	}
	head, _ := binary.Append(nil, binary.LittleEndian, []uint16{kind, uint16(len(body))})
	return append(head, body...)
}

func cellOf(kind, row, column, style uint16, fields ...any) []byte {
	return recordOf(kind, append([]any{[]uint16{row, column, style}}, fields...)...)
}

func TestCells(t *testing.T) {
	begin := recordOf(recordBOF, uint16(0x600))
	end := recordOf(recordEOF)
	globals := slices.Concat(begin,
		recordOf(recordFormat, []uint16{164, 8}, "\x00[Red]0.0"), recordOf(recordXF, []uint16{0, 164}), recordOf(recordXF, []uint16{0, 14}),
		// The first string has a run of formatting. The second goes on in wide characters in the next record.
		recordOf(recordSST, []uint32{2, 2}, uint16(2), "\x08", uint16(1), "id", uint32(0), uint16(3), "\x00a"),
		recordOf(recordContinue, "\x01", []uint16{'紫', '檀'}),
		end)
	cells := slices.Concat(begin,
		cellOf(recordLabelSST, 0, 0, 0, uint32(0)), cellOf(recordLabelSST, 0, 1, 0, uint32(1)),
		cellOf(recordMulRK, 1, 0, 0, int32(-1234<<2|3), uint16(0), uint32(0x3ff80000), uint16(1)),
		cellOf(recordNumber, 2, 0, 1, 45355.0), cellOf(recordBoolErr, 2, 1, 0, "\x2a\x01"),
		begin, cellOf(recordNumber, 0, 0, 0, 9.0), end, // a chart
		cellOf(recordFormula, 3, 0, 0, 0.25), cellOf(recordFormula, 3, 1, 0, []uint16{0, 0, 0, 0xffff}),
		recordOf(recordString, uint16(3), "\x00oak"),
		end)
	b := &Book{stream: slices.Concat(globals, cells), offsets: []int64{int64(len(globals))}, dateFormats: map[int]bool{}}
	if err := eachRecord(b.stream, 0, b.takeGlobal); err != nil {
		t.Fatal(err)
	}
	rows, err := b.Rows(0)
	if got := fmt.Sprint(rows); err != nil || got != "[[id a紫檀] [-12.34 1.5] [2024-03-04 #N/A] [0.25 oak]]" {
		t.Errorf("got %s, %v", got, err)
	}
}
