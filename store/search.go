package store

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"time"

	bolt "go.etcd.io/bbolt"

	"spectrad/internal/record"
	"spectrad/internal/spectrum"
)

// The catalogue has a short line for each result: its time in milliseconds, and
// then its searchable fields. Reading that from end to end finds any part of a
// name under any mix of filters, even after the clock has jumped, and costs a
// commit one page where an index for each field would cost several.
var catalogueBucket = []byte("catalogue") // seq → line

// searchStretch is how many lines are read in one transaction.
const searchStretch = 1 << 16

// Marks set off the fields that are matched whole. Folded text holds none of them.
const (
	instrumentMark = "\t"
	statusMark     = "\v"
	verdictMark    = "\f"
	textMark       = "\n"
)

func field(mark, value string) string { return mark + spectrum.Fold(value) + mark }

// catalogue leaves a result that it cannot read to be found by its number alone.
func catalogue(tx *bolt.Tx, entry Entry) error {
	lines := tx.Bucket(catalogueBucket)
	lines.FillPercent = 1
	var r struct {
		Time                                                       time.Time
		Status, Verdict, Sample, Label, Declared, Consignment, Lot string
	}
	_ = json.Unmarshal(entry.JSON, &r)
	line := binary.BigEndian.AppendUint64(nil, uint64(r.Time.UnixMilli()))
	line = append(line, field(instrumentMark, entry.Instrument)+field(statusMark, r.Status)+field(verdictMark, r.Verdict)...)
	for _, text := range []string{r.Sample, r.Label, r.Declared, r.Consignment, r.Lot} {
		if text != "" {
			line = append(line, textMark+spectrum.Fold(text)...)
		}
	}
	return lines.Put(seqKey(entry.Seq), line)
}

// Query picks results. A field that is left empty lets all through.
type Query struct {
	// Text is words, each a part of the sample's name, label, declaration, consignment or lot.
	Text       string
	Instrument string
	Status     record.Status
	Verdict    record.Verdict
	// Since is included, and Until is not.
	Since, Until time.Time
	// Before is a seq that all results must precede.
	Before uint64
}

func (q Query) matcher() func(line []byte) bool {
	var fields, words [][]byte
	for mark, value := range map[string]string{instrumentMark: q.Instrument, statusMark: string(q.Status), verdictMark: string(q.Verdict)} {
		if value != "" {
			fields = append(fields, []byte(field(mark, value)))
		}
	}
	for word := range strings.FieldsSeq(q.Text) {
		words = append(words, []byte(spectrum.Fold(word)))
	}
	since, until := q.Since.UnixMilli(), int64(math.MaxInt64)
	if !q.Until.IsZero() {
		until = q.Until.UnixMilli()
	}
	return func(line []byte) bool {
		if len(line) < 8 {
			return false
		}
		at := int64(binary.BigEndian.Uint64(line))
		whole, texts, _ := bytes.Cut(line[8:], []byte(textMark))
		return at >= since && at < until && containsAll(whole, fields) && containsAll(texts, words)
	}
}

func containsAll(text []byte, parts [][]byte) bool {
	for _, part := range parts {
		if !bytes.Contains(text, part) {
			return false
		}
	}
	return true
}

// Search returns up to limit of the results that a query picks, newest first.
func (s *Store) Search(ctx context.Context, query Query, limit int) (found []Entry, err error) {
	matches, before := query.matcher(), query.Before
	if before == 0 || before > s.Last() {
		before = s.Last() + 1
	}
	stretch := func(tx *bolt.Tx) error {
		lines, results := tx.Bucket(catalogueBucket), tx.Bucket(resultsBucket)
		cursor := lines.Cursor()
		key, line := seekBefore(cursor, seqKey(before))
		for n := 0; len(key) == 8; key, line = cursor.Prev() {
			if n++; n > searchStretch || len(found) == limit {
				return nil
			}
			if before = binary.BigEndian.Uint64(key); !matches(line) {
				continue
			}
			if value := results.Get(key); value != nil {
				entry, err := decode(key, value)
				if err != nil {
					return err
				}
				found = append(found, entry)
			}
		}
		before = 0
		return nil
	}
	for before > 0 && len(found) < limit && ctx.Err() == nil {
		if err := s.view(stretch); err != nil {
			return nil, fmt.Errorf("searching the store %s: %w", s.db.Path(), err)
		}
	}
	return found, ctx.Err()
}
