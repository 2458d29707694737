package database

import (
	"context"
	"iter"
	"slices"
	"strconv"
	"strings"
	"time"

	"spectrad/internal/record"
	"spectrad/internal/spectrum"
)

// Filter picks archived results as a station's does its own. From and To hold for the seqs of every store.
type Filter struct {
	record.Filter
	Station string
}

// conditions is a WHERE clause in the making.
type conditions struct {
	terms []string
	args  []any
}

// add takes a term with a ? for each argument.
func (c *conditions) add(term string, args ...any) {
	for _, arg := range args {
		c.args = append(c.args, arg)
		term = strings.Replace(term, "?", "$"+strconv.Itoa(len(c.args)), 1)
	}
	c.terms = append(c.terms, term)
}

func (c *conditions) addIf(given bool, term string, arg any) {
	if given {
		c.add(term, arg)
	}
}

// literal is the pattern, for LIKE with ESCAPE '!', of a text itself.
func literal(s string) string {
	return strings.NewReplacer("!", "!!", "%", "!%", "_", "!_").Replace(clean(s))
}

func (c *conditions) contains(column, part string) {
	c.add(column+` LIKE ? ESCAPE '!'`, "%"+literal(part)+"%")
}

// judgedBy takes the beginning of a model's id, its name, or "name@version".
func (c *conditions) judgedBy(model string) {
	id := literal(spectrum.Fold(model)) + "%"
	c.add(`(model LIKE ? ESCAPE '!' OR makers LIKE ? ESCAPE '!' OR makers LIKE ? ESCAPE '!')`,
		id, "%"+idMark+id, "%"+literal(marked(modelMark, model))+"%")
}

// oneOf demands that one of some columns has one of some values, if there are any.
func oneOf[Text ~string](c *conditions, values []Text, columns ...string) {
	if len(values) == 0 {
		return
	}
	var args []any
	var terms []string
	for _, column := range columns {
		for _, value := range values {
			terms = append(terms, column+" = ?")
			args = append(args, text(value))
		}
	}
	c.add("("+strings.Join(terms, " OR ")+")", args...)
}

func (f Filter) conditions() *conditions {
	c := &conditions{terms: []string{"true"}}
	c.addIf(f.Station != "", "station = ?", clean(f.Station))
	c.addIf(f.Sample != "", "sample_key = ?", short(spectrum.Fold(f.Sample)))
	c.addIf(f.Instrument != "", "lower(instrument) = ?", clean(spectrum.Fold(f.Instrument)))
	c.addIf(f.From > 0, "seq >= ?", min(f.From, maxSeq))
	c.addIf(f.To > 0, "seq <= ?", min(f.To, maxSeq))
	c.addIf(timestamp(f.Since) != nil, "time >= ?", timestamp(f.Since))
	c.addIf(timestamp(f.Until) != nil, "time < ?", timestamp(f.Until))
	oneOf(c, f.Statuses, "status")
	oneOf(c, f.Verdicts, "verdict", "conformity")
	if f.Product != "" {
		c.contains("words", marked(productMark, f.Product))
	}
	if f.Model != "" {
		c.judgedBy(f.Model)
	}
	if f.Operator != "" {
		c.contains("makers", marked(operatorMark, f.Operator))
	}
	for _, field := range f.Attached {
		c.contains("words", marked(fieldMark, field))
	}
	for word := range strings.FieldsSeq(strings.Join(f.Words, " ")) {
		c.contains("words", spectrum.Fold(word))
	}
	return c
}

func (c *conditions) query(columns, order string, limit uint64) string {
	return "SELECT " + columns + " FROM results WHERE " + strings.Join(c.terms, " AND ") + " ORDER BY " + order +
		" LIMIT " + strconv.FormatUint(min(limit, maxSeq), 10)
}

// Search returns the latest results that a filter picks, up to a limit and newest first, as they were published.
// A sample, a station and a time are found by an index; for the rest it reads back in time until it has enough.
func (db *DB) Search(ctx context.Context, filter Filter, limit uint64) (results [][]byte, err error) {
	c := filter.conditions()
	var result []byte
	err = db.read(ctx, func(t *transaction) error {
		return t.each(c.query("published", "time DESC, seq DESC", limit), c.args, []any{&result}, func() { results = append(results, result) })
	})
	return results, err
}

// pageResults are read in one transaction, so that a slow reader holds none open.
const pageResults = 256

// Results yields all that a filter picks, as they were published, by station, store and seq. They go by time
// if it has a sample, a time or Last, since that is the order of the index that finds those.
func (db *DB) Results(ctx context.Context, filter Filter) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		var after resultKey
		for {
			page, err := db.page(ctx, filter, &after)
			if err != nil {
				yield(nil, err)
				return
			}
			for _, result := range page {
				if !yield(result, nil) {
					return
				}
			}
			if len(page) < pageResults || filter.Last > 0 {
				return
			}
		}
	}
}

type resultKey struct {
	storeKey
	seq  int64
	time time.Time
}

// page moves a key on to the last result that it returns.
func (db *DB) page(ctx context.Context, filter Filter, after *resultKey) (page [][]byte, err error) {
	if filter.Last > 0 {
		page, err = db.Search(ctx, filter, filter.Last)
		slices.Reverse(page)
		return page, err
	}
	c := filter.conditions()
	order := "station, store, seq"
	byTime := filter.Sample != "" || !filter.Since.IsZero() || !filter.Until.IsZero()
	if byTime {
		order = "time, " + order
	}
	switch {
	case after.seq == 0:
	case byTime:
		c.add("time >= ?", timestamp(after.time))
		c.add("(time, station, store, seq) > (?, ?, ?, ?)", timestamp(after.time), after.station, after.store, after.seq)
	case filter.Station != "":
		c.add("(store, seq) > (?, ?)", after.store, after.seq)
	default:
		c.add("(station, store, seq) > (?, ?, ?)", after.station, after.store, after.seq)
	}
	var result []byte
	err = db.read(ctx, func(t *transaction) error {
		return t.each(c.query("time, station, store, seq, published", order, pageResults), c.args,
			[]any{scannedTime{&after.time}, &after.station, &after.store, &after.seq, &result}, func() { page = append(page, result) })
	})
	return page, err
}
