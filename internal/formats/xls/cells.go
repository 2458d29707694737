package xls

import (
	"math"
	"strconv"
	"strings"
	"time"
)

// maxColumns is the format's own limit. It has at most 65,536 rows.
const maxColumns = 256

// sheet collects the cells of a worksheet.
type sheet struct {
	*Book
	rows [][]string
	// formula is the cell whose text the next String record holds.
	formula place
}

type place struct{ row, column int }

// Rows returns the cells of visible sheet i as text. Numbers are as stored, and dates in ISO 8601.
func (b *Book) Rows(i int) ([][]string, error) {
	s := sheet{Book: b}
	if err := eachRecord(b.stream, b.offsets[i], s.take); err != nil {
		return nil, err
	}
	return s.rows, nil
}

func (s *sheet) set(at place, text string) error {
	if at.column >= maxColumns {
		return errDamaged
	}
	for len(s.rows) <= at.row {
		s.rows = append(s.rows, nil)
	}
	for len(s.rows[at.row]) <= at.column {
		s.rows[at.row] = append(s.rows[at.row], "")
	}
	s.rows[at.row][at.column] = text
	return nil
}

func (s *sheet) take(r *record) error {
	switch r.kind {
	case recordString:
		return s.set(s.formula, r.text(r.u16(), s.unicode))
	case recordMulRK:
		return s.takeRun(r)
	case recordNumber, recordRK, recordLabel, recordRString, recordLabelSST, recordBoolErr, recordFormula:
		at := place{row: r.u16(), column: r.u16()}
		if r.kind == recordFormula {
			s.formula = at
		}
		return s.set(at, s.cell(r))
	}
	return nil
}

// takeRun reads neighbouring numbers of one row.
func (s *sheet) takeRun(r *record) error {
	const cellSize = 6
	at := place{row: r.u16(), column: r.u16()}
	for ; len(r.body) > cellSize; at.column++ {
		style := r.u16()
		if err := s.set(at, s.number(packed(r.u32()), style)); err != nil {
			return err
		}
	}
	return nil
}

func (s *sheet) cell(r *record) string {
	style := r.u16()
	switch r.kind {
	case recordNumber:
		return s.number(r.take(8).F64(0), style)
	case recordRK:
		return s.number(packed(r.u32()), style)
	case recordLabelSST:
		index := r.u32()
		if index >= int64(len(s.strings)) {
			r.short = true
			return ""
		}
		return s.strings[index]
	case recordBoolErr:
		value := r.take(2)
		return truthOrError(value[0], value[1] != 0)
	case recordFormula:
		return s.result(r, style)
	}
	return r.text(r.u16(), s.unicode)
}

func (s *sheet) result(r *record, style int) string {
	const (
		noNumber  = 0xffff
		isTruth   = 1
		isAnError = 2
	)
	value := r.take(8)
	switch {
	case value.U16(6) != noNumber:
		return s.number(value.F64(0), style)
	case value[0] == isTruth || value[0] == isAnError:
		return truthOrError(value[2], value[0] == isAnError)
	}
	return ""
}

var errorTexts = map[byte]string{
	0x00: "#NULL!", 0x07: "#DIV/0!", 0x0f: "#VALUE!", 0x17: "#REF!", 0x1d: "#NAME?", 0x24: "#NUM!", 0x2a: "#N/A",
}

func truthOrError(value byte, isError bool) string {
	if isError {
		return errorTexts[value]
	}
	return strings.ToUpper(strconv.FormatBool(value != 0))
}

// packed reads an RkNumber: an integer or the upper bits of a float, perhaps in hundredths.
func packed(bits int64) float64 {
	const (
		hundredths = 1 << 0
		integer    = 1 << 1
	)
	v := math.Float64frombits(uint64(bits&^(hundredths|integer)) << 32)
	if bits&integer != 0 {
		v = float64(int32(bits) >> 2)
	}
	if bits&hundredths != 0 {
		return v / 100
	}
	return v
}

func (s *sheet) number(v float64, style int) string {
	const (
		lastDay       = 2_958_465 // 31 December 9999
		secondsPerDay = 24 * 60 * 60
	)
	if style >= len(s.styles) || !s.showsDate(s.styles[style]) || !(v >= 0 && v <= lastDay) {
		return strconv.FormatFloat(v, 'g', -1, 64)
	}
	epoch := time.Date(1899, time.December, 30, 0, 0, 0, 0, time.UTC)
	if s.from1904 {
		epoch = time.Date(1904, time.January, 1, 0, 0, 0, 0, time.UTC)
	}
	moment := time.Unix(epoch.Unix()+int64(math.Round(v*secondsPerDay)), 0).UTC()
	if v < 1 {
		return moment.Format(time.TimeOnly)
	}
	return strings.TrimSuffix(moment.Format(time.DateTime), " 00:00:00")
}

// showsDate knows the built-in formats of dates and times, those of East Asia among them.
func (b *Book) showsDate(format int) bool {
	if isDate, defined := b.dateFormats[format]; defined {
		return isDate
	}
	return (format >= 14 && format <= 22) || (format >= 27 && format <= 36) ||
		(format >= 45 && format <= 47) || (format >= 50 && format <= 58)
}
