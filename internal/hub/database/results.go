package database

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"spectrad/internal/config"
	"spectrad/internal/connect/receipt"
	"spectrad/internal/record"
	"spectrad/internal/spectrum"
)

// The tables that a result has rows in.
var (
	resultsTable = table("results", `station store seq time instrument kind sample product model status code label declared verdict
		conformity consignment lot operator replaces sample_key words makers checksum published`)
	valuesTable = table("result_values", `station store seq name status value estimate low high unit conformity`)
	fieldsTable = table("result_fields", `station store seq name value`)
	lotsTable   = table("lot_summaries", `station store seq time instrument lot declared verdict kernels purity_limit
		purity purity_low purity_high mean mean_low mean_high replaces`)
	misnamedTable = table("misnamed_results", `station store seq checksum published`)
)

// storeKey names a store among those of all stations. Two stations that were cloned from one disk share an id.
type storeKey struct{ station, store string }

// result is a measurement or a lot's summary, as rows.
type result struct {
	storeKey
	seq, checksum int64
	row           Row
	// details are its rows in other tables.
	details []detail
}

type detail struct {
	table *Table
	row   Row
}

// published is what the tables take from a result. A field of another type, or of a later release, is only in its JSON.
type published struct {
	Station      string                    `json:"station"`
	Store        string                    `json:"store"`
	Seq          uint64                    `json:"seq"`
	Time         time.Time                 `json:"time"`
	Instrument   string                    `json:"instrument"`
	Kind         string                    `json:"kind"`
	Sample       string                    `json:"sample"`
	Product      string                    `json:"product"`
	Model        string                    `json:"model"`
	ModelName    string                    `json:"model_name"`
	ModelVersion string                    `json:"model_version"`
	Replaces     number                    `json:"replaces"`
	Code         string                    `json:"code"`
	Label        string                    `json:"label"`
	Declared     string                    `json:"declared"`
	Verdict      string                    `json:"verdict"`
	Consignment  string                    `json:"consignment"`
	Lot          string                    `json:"lot"`
	Operator     string                    `json:"operator"`
	Attached     map[string]string         `json:"attached"`
	Values       map[string]publishedValue `json:"values"`
	publishedValue
	// Omitted is set in the abridged copy of a result that comes whole in parts.
	Omitted []string `json:"omitted"`

	// These are a lot's.
	Count  number   `json:"count"`
	Limit  number   `json:"limit"`
	Models []string `json:"models"`
	Purity estimate `json:"purity"`
	Mean   estimate `json:"mean"`
}

type publishedValue struct {
	Status     string   `json:"status"`
	Unit       string   `json:"unit"`
	Conformity string   `json:"conformity"`
	Value      number   `json:"value"`
	Estimate   estimate `json:"estimate"`
}

type estimate struct {
	Value number `json:"value"`
	Low   number `json:"low"`
	High  number `json:"high"`
}

// decode tries the second version of encoding/json, which is strict, and twice as fast.
func (p *published) decode(text []byte) error {
	if json.Unmarshal(text, p, jsontext.AllowDuplicateNames(true)) == nil {
		return nil
	}
	*p = published{}
	return decodeLeniently(text, p)
}

func (m *Message) readResult() *record.Problem {
	var p published
	if err := p.decode(m.Payload); err != nil {
		return malformed(err.Error())
	}
	at := timestamp(p.Time)
	if p.Station == "" || !config.IsName(p.Store) || p.Seq == 0 || p.Seq > maxSeq || at == nil {
		return malformed("it needs a station, a store, a seq and a time")
	}
	if p.Omitted != nil {
		return m.checkStation(p.Station)
	}
	r := &result{storeKey: storeKey{station: m.station, store: p.Store}, seq: int64(p.Seq), checksum: int64(receipt.Checksum(m.Payload))}
	m.result = r
	if problem := m.checkStation(p.Station); problem != nil {
		r.row = Row{r.station, r.store, r.seq, r.checksum, string(m.Payload)}
		return problem
	}
	sampleKey := spectrum.Fold(p.Sample)
	r.row = Row{
		r.station, r.store, r.seq, at, text(p.Instrument), text(p.Kind), text(p.Sample), text(p.Product), text(p.Model), text(p.Status),
		text(p.Code), text(p.Label), text(p.Declared), text(p.Verdict), text(p.Conformity), text(p.Consignment), text(p.Lot), text(p.Operator),
		p.Replaces.whole(), text(short(sampleKey)), p.words(sampleKey), text(p.makers()), r.checksum, string(m.Payload),
	}
	r.addDetails(&p, at)
	return nil
}

func (r *result) addDetails(p *published, at any) {
	add := func(into *Table, columns ...any) {
		r.details = append(r.details, detail{table: into, row: append(slices.Clip(r.row[:3]), columns...)})
	}
	if p.Kind == record.LotKind {
		add(&lotsTable, at, text(p.Instrument), text(p.Lot), text(p.Declared), text(p.Verdict), p.Count.whole(), p.Limit.real(),
			p.Purity.Value.real(), p.Purity.Low.real(), p.Purity.High.real(),
			p.Mean.Value.real(), p.Mean.Low.real(), p.Mean.High.real(), p.Replaces.whole())
		return
	}
	if len(p.Values) == 0 && p.Estimate.Value.valid {
		// Older stations do not name their one value.
		p.Values = map[string]publishedValue{"": p.publishedValue}
	}
	for name, v := range p.Values {
		add(&valuesTable, short(name), text(v.Status), v.Value.real(),
			v.Estimate.Value.real(), v.Estimate.Low.real(), v.Estimate.High.real(), text(v.Unit), text(v.Conformity))
	}
	for name, value := range p.Attached {
		add(&fieldsTable, short(name), text(value))
	}
}

// Marks set off, in the column words, the parts that a search matches whole. Folded text holds none of them.
const (
	wordMark    = "\n"
	productMark = "\t"
	fieldMark   = "\v"
)

func (p *published) words(sampleKey string) string {
	words := sampleKey
	for _, name := range []string{p.Label, p.Declared, p.Consignment, p.Lot} {
		if name != "" {
			words += wordMark + spectrum.Fold(name)
		}
	}
	if p.Product != "" {
		words += marked(productMark, p.Product)
	}
	if len(p.Attached) == 0 {
		return clean(words)
	}
	all := []string{words}
	for _, name := range slices.Sorted(maps.Keys(p.Attached)) {
		all = append(all, marked(fieldMark, name+"="+p.Attached[name]))
	}
	return clean(strings.Join(all, ""))
}

// These do the same in the column makers.
const (
	idMark       = "\n"
	modelMark    = "\t"
	operatorMark = "\v"
)

// makers names the models and the person behind a result. They are kept out of words, as at a station.
func (p *published) makers() string {
	var makers string
	if len(p.Models) > 0 {
		makers = idMark + strings.Join(p.Models, idMark)
	}
	if p.ModelName != "" {
		makers += marked(modelMark, p.ModelName) + marked(modelMark, p.ModelName+"@"+p.ModelVersion)
	}
	if p.Operator != "" {
		makers += marked(operatorMark, p.Operator)
	}
	return makers
}

func marked(mark, name string) string { return mark + spectrum.Fold(name) + mark }

// Rows yields what a well-formed result adds to each table.
func (m Message) Rows(yield func(Table, Row) bool) {
	if m.result == nil || m.problem != nil || !yield(resultsTable, m.result.row) {
		return
	}
	for _, d := range m.result.details {
		if !yield(*d.table, d.row) {
			return
		}
	}
}

// addResults stores each result once, and sets aside those whose numbers other results have.
func (t *transaction) addResults(messages []*Message) error {
	// A station's results then meet the same pages of the indexes in one statement. Of two with one key, the first still wins.
	slices.SortStableFunc(messages, func(a, b *Message) int { return strings.Compare(a.station, b.station) })
	rows := make([]Row, len(messages))
	for i, m := range messages {
		rows[i] = m.result.row
	}
	added, err := t.insertMany(resultsTable, rows)
	if err != nil {
		return err
	}
	var conflicts map[int]bool
	if added < int64(len(rows)) {
		conflicts, err = t.conflicts(messages)
		if err != nil {
			return err
		}
	}
	details := map[*Table][]Row{}
	for i, m := range messages {
		if conflicts[i] {
			problem := record.Problemf(record.ResultConflicts, "the archive has another result %d of the store %s", m.result.seq, m.result.store)
			if err := t.setAside(m, problem); err != nil {
				return err
			}
			continue
		}
		for _, d := range m.result.details {
			details[d.table] = append(details[d.table], d.row)
		}
	}
	for into, rows := range details {
		if _, err := t.insertMany(*into, rows); err != nil {
			return err
		}
	}
	return nil
}

// conflicts has the places of the results that differ from the archive's.
func (t *transaction) conflicts(messages []*Message) (map[int]bool, error) {
	rows := make([]Row, len(messages))
	for i, m := range messages {
		rows[i] = Row{i, m.result.station, m.result.store, m.result.seq, m.result.checksum}
	}
	conflicts := map[int]bool{}
	err := inChunks(rows, func(count int, args []any) error {
		var place int
		query := `WITH given (place, station, store, seq, checksum) AS (VALUES ` +
			t.db.tuples(count, "(CAST(? AS BIGINT), ?, ?, CAST(? AS BIGINT), CAST(? AS BIGINT))") + `)
			SELECT place FROM given g
			WHERE checksum <> (SELECT r.checksum FROM results r WHERE r.station = g.station AND r.store = g.store AND r.seq = g.seq)`
		return t.each(query, args, []any{&place}, func() { conflicts[place] = true })
	})
	return conflicts, err
}
