package database

import (
	"slices"

	"spectrad/internal/connect/receipt"
	"spectrad/internal/record"
)

// answer records what a station says of its stores, and returns its receipt.
func (t *transaction) answer(query *receipt.Query) (receipt.Receipt, error) {
	answer := receipt.Receipt{Schema: record.Schema, Station: query.Station, ID: query.ID}
	var stores []string
	for _, holding := range query.Stores {
		stores = append(stores, holding.Store)
	}
	accounts, err := t.openAccounts(query.Station, stores...)
	if err != nil {
		return answer, err
	}
	for key, a := range accounts {
		if !slices.Contains(stores, key.store) {
			a.lose(everything)
		}
	}
	complete := true
	room := receipt.MaxSpans
	for _, holding := range query.Stores {
		standing, err := t.standing(accounts[storeKey{station: query.Station, store: holding.Store}], holding)
		if err != nil {
			return answer, err
		}
		standing.Missing = standing.Missing[:min(len(standing.Missing), room)]
		room -= len(standing.Missing)
		complete = complete && standing.Through >= holding.Sent
		answer.Stores = append(answer.Stores, standing)
	}
	if err := t.save(accounts); err != nil {
		return answer, err
	}
	var retired bool
	err = t.row(`UPDATE stations SET has_hub = $2 OR NOT (retired IS NOT NULL OR $3) WHERE station = $1 RETURNING retired IS NOT NULL OR $3`,
		[]any{query.Station, query.HasHub, t.retired}, &retired)
	// A station is let go only once the archive has all that it has sent.
	answer.Retired = retired && (complete || !query.HasHub)
	return answer, err
}

func (t *transaction) standing(a *account, holding receipt.Holding) (receipt.Standing, error) {
	standing := receipt.Standing{Store: holding.Store}
	a.extend(holding.Sent)
	for _, seqs := range holding.Gone {
		a.lose(seqs)
	}
	if holding.Check != nil {
		if err := t.check(a, *holding.Check, &standing); err != nil {
			return standing, err
		}
	}
	standing.Missing = a.missing
	standing.Through = a.latest
	if len(a.missing) > 0 {
		standing.Through = a.missing[0].From - 1
	}
	return standing, nil
}

// check goes by the results themselves, whatever the account says: the station holds these, so any that is not there
// is missing. One that names another station counts, or a station that was renamed could never delete another result.
func (t *transaction) check(a *account, seqs record.Span, standing *receipt.Standing) error {
	a.lost.Remove(seqs)
	a.missing.Add(seqs)
	const within = ` WHERE station = $1 AND store = $2 AND seq BETWEEN $3 AND $4`
	const query = `SELECT seq, checksum, 0 AS place FROM results` + within +
		` UNION ALL SELECT seq, checksum, 1 FROM misnamed_results` + within + ` ORDER BY seq, place`
	var seq, checksum, place uint64
	return t.each(query, []any{a.station, a.store, seqs.From, seqs.To}, []any{&seq, &checksum, &place}, func() {
		a.have(record.Span{From: seq, To: seq})
		if seq == seqs.From+standing.Checked {
			standing.Checked++
			standing.Sum += checksum
		}
	})
}
