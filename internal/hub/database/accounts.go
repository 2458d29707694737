package database

import (
	"maps"
	"slices"
	"strconv"

	"spectrad/internal/connect/receipt"
	"spectrad/internal/record"
)

// account says which of a store's results the archive has. Adding a result does not touch it: it is brought up to date
// when it is read, by looking at what has come into its gaps and after its end.
type account struct {
	storeKey
	// latest is the greatest seq that is known to exist.
	latest uint64
	// missing results are waited for, and lost ones are those that the station no longer has.
	missing, lost receipt.Spans

	// savedLatest and savedGaps are as the tables have them.
	savedLatest uint64
	savedGaps   map[gap]bool
}

// gap is a row of that table.
type gap struct {
	record.Span
	lost bool
}

var (
	storesTable = table("stores", `station store latest`)
	gapsTable   = table("gaps", `station store first_seq last_seq lost`)
)

// extend says that the results up to a seq exist.
func (a *account) extend(seq uint64) {
	a.missing.Add(record.Span{From: a.latest + 1, To: seq})
	a.latest = max(a.latest, seq)
}

// have says that results are archived.
func (a *account) have(seqs record.Span) {
	a.extend(seqs.To)
	a.missing.Remove(seqs)
	a.lost.Remove(seqs)
}

// lose gives up on those of some results that are missing.
func (a *account) lose(seqs record.Span) {
	for _, part := range a.missing.Within(seqs) {
		a.lost.Add(part)
	}
	a.missing.Remove(seqs)
}

var everything = record.Span{From: 1, To: maxSeq}

// opening is a gap, or all that follows a store's latest, with the results that have come into it.
type opening struct {
	storeKey
	gap
	isEnd           bool
	count, greatest uint64
}

const inOpening = ` FROM results r WHERE r.station = o.station AND r.store = o.store AND r.seq BETWEEN o.first_seq AND o.last_seq`

var openingsQuery = `SELECT station, store, first_seq, last_seq, lost, is_end,
		(SELECT count(*)` + inOpening + `), coalesce((SELECT max(seq)` + inOpening + `), 0)
	FROM (
		SELECT station, store, first_seq, last_seq, lost, false AS is_end FROM gaps
		UNION ALL SELECT station, store, latest + 1, ` + strconv.FormatInt(maxSeq, 10) + `, false, true FROM stores
	) o `

// accounts returns the true ones of a station's stores, or of all stations' for an empty name.
func (t *transaction) accounts(station string) (map[storeKey]*account, error) {
	query := openingsQuery + `ORDER BY first_seq`
	var args []any
	if station != "" {
		query = openingsQuery + `WHERE station = $1 ORDER BY first_seq`
		args = []any{station}
	}
	accounts := map[storeKey]*account{}
	var filled []opening
	var o opening
	err := t.each(query, args, []any{&o.station, &o.store, &o.From, &o.To, &o.lost, &o.isEnd, &o.count, &o.greatest}, func() {
		accountOf(accounts, o.storeKey).load(o)
		if o.count > 0 {
			filled = append(filled, o)
		}
	})
	if err != nil {
		return nil, err
	}
	for _, o := range filled {
		if err := t.fill(accounts[o.storeKey], o); err != nil {
			return nil, err
		}
	}
	return accounts, nil
}

func accountOf(accounts map[storeKey]*account, key storeKey) *account {
	if accounts[key] == nil {
		accounts[key] = &account{storeKey: key, savedGaps: map[gap]bool{}}
	}
	return accounts[key]
}

func (a *account) load(o opening) {
	switch {
	case o.isEnd:
		a.latest = o.From - 1
		a.savedLatest = a.latest
		return
	case o.lost:
		a.lost.Add(o.Span)
	default:
		a.missing.Add(o.Span)
	}
	a.savedGaps[o.gap] = true
}

// fill enters the results that have come into an opening.
func (t *transaction) fill(a *account, o opening) error {
	if o.greatest-o.From+1 == o.count {
		a.have(record.Span{From: o.From, To: o.greatest})
		return nil
	}
	var seq uint64
	return t.each(`SELECT seq FROM results WHERE station = $1 AND store = $2 AND seq BETWEEN $3 AND $4 ORDER BY seq`,
		[]any{o.station, o.store, o.From, o.To}, []any{&seq}, func() { a.have(record.Span{From: seq, To: seq}) })
}

// openAccounts returns a station's, and begins those of some stores if need be.
func (t *transaction) openAccounts(station string, stores ...string) (map[storeKey]*account, error) {
	for _, store := range stores {
		if _, err := t.insert(storesTable, Row{station, store, 0}); err != nil {
			return nil, err
		}
	}
	return t.accounts(station)
}

// settle brings a store's rows up to date, given that its results reach at least to a seq.
func (t *transaction) settle(key storeKey, seq uint64) error {
	accounts, err := t.openAccounts(key.station, key.store)
	if err != nil {
		return err
	}
	accounts[key].extend(seq)
	return t.save(accounts)
}

// save writes what has changed.
func (t *transaction) save(accounts map[storeKey]*account) error {
	for _, a := range accounts {
		if err := t.saveGaps(a); err != nil {
			return err
		}
		if a.latest == a.savedLatest {
			continue
		}
		if err := t.exec(`UPDATE stores SET latest = $3 WHERE station = $1 AND store = $2`, a.station, a.store, a.latest); err != nil {
			return err
		}
	}
	return nil
}

func (t *transaction) saveGaps(a *account) error {
	closed := maps.Clone(a.savedGaps)
	var opened []Row
	for i, seqs := range slices.Concat(a.missing, a.lost) {
		g := gap{Span: seqs, lost: i >= len(a.missing)}
		delete(closed, g)
		if !a.savedGaps[g] {
			opened = append(opened, Row{a.station, a.store, g.From, g.To, g.lost})
		}
	}
	for g := range closed {
		if err := t.exec(`DELETE FROM gaps WHERE station = $1 AND store = $2 AND first_seq = $3`, a.station, a.store, g.From); err != nil {
			return err
		}
	}
	_, err := t.insert(gapsTable, opened...)
	return err
}
