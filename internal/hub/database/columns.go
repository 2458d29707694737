package database

import (
	"database/sql/driver"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgtype"
)

// These make any value fit for a column of either database, so that no message can fail a batch.

// maxKey bounds a text in a key or an index. PostgreSQL takes about 2,700 bytes for all of an entry.
const maxKey = 512

// clean replaces what PostgreSQL refuses in a text.
func clean(s string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(s, "\uFFFD"), "\x00", "\uFFFD")
}

func short(s string) string { return clean(s[:min(len(s), maxKey)]) }

// text is NULL if it is empty.
func text[Text ~string](s Text) any {
	if s == "" {
		return nil
	}
	return clean(string(s))
}

// timeLayout has a fixed width, so that SQLite's texts sort as the times do.
const timeLayout = "2006-01-02T15:04:05.000Z"

// timestamp is NULL for the zero time, and for one that the layout cannot hold.
func timestamp(at time.Time) any {
	at = at.UTC()
	if at.IsZero() || at.Year() < 1 || at.Year() > 9999 {
		return nil
	}
	return storedTime{at.Truncate(time.Millisecond)}
}

// storedTime is a text to SQLite, and a time to PostgreSQL.
type storedTime struct{ at time.Time }

func (s storedTime) String() string { return s.at.Format(timeLayout) }

func (s storedTime) Value() (driver.Value, error) { return s.String(), nil }

func (s storedTime) TimestamptzValue() (pgtype.Timestamptz, error) {
	return pgtype.Timestamptz{Time: s.at, Valid: true}, nil
}

// scannedTime reads a timestamp, which SQLite gives as text. NULL is the zero time.
type scannedTime struct{ into *time.Time }

func (s scannedTime) Scan(value any) (err error) {
	switch value := value.(type) {
	case nil:
		*s.into = time.Time{}
	case time.Time:
		*s.into = value.UTC()
	case string:
		*s.into, err = time.Parse(time.RFC3339, value)
	default:
		err = fmt.Errorf("%v is no time", value)
	}
	return err
}

// number is a field of JSON that stays NULL unless it is a finite number. A plain pointer would be left at a zero.
type number struct {
	value float64
	valid bool
}

func (n *number) UnmarshalJSON(text []byte) error {
	value, err := strconv.ParseFloat(string(text), 64)
	*n = number{value: value, valid: err == nil}
	return nil
}

func (n number) real() any {
	if !n.valid {
		return nil
	}
	return n.value
}

func (n number) whole() any {
	if !n.valid || n.value < 0 || n.value > maxSeq {
		return nil
	}
	return int64(n.value)
}

// unlessZero is for a figure that a status leaves out when it is not known.
func unlessZero(value float64) any { return number{value: value, valid: value != 0}.real() }
