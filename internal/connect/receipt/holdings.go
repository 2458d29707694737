package receipt

import (
	"encoding/json"
	"slices"

	"spectrad/internal/record"
	"spectrad/store"
)

// checkBytes bounds what is read from the store for one query.
const checkBytes = 8 << 20

// run ties consecutive seqs of one store to consecutive positions of the outbox. Some may since have been deleted.
type run struct {
	store string
	seqs  record.Span
	// first is the position of seqs.From.
	first uint64
}

func (r run) position(seq uint64) uint64 { return r.first + seq - r.seqs.From }

func (r run) seq(position uint64) uint64 { return r.seqs.From + position - r.first }

func (r run) last() uint64 { return r.position(r.seqs.To) }

// holdings translates between a hub's terms, which are stores and seqs, and the outbox's positions.
type holdings struct {
	outbox store.Outbox
	// rescued has the runs of earlier stores, in order.
	rescued []run
}

// readHoldings reads every rescued result, since only its JSON says which it is.
func readHoldings(outbox store.Outbox) (*holdings, error) {
	h := &holdings{outbox: outbox}
	for position := uint64(0); position < outbox.Position(0); {
		entries, err := outbox.After(position)
		if err != nil {
			return nil, err
		}
		position = outbox.Position(0)
		for _, entry := range entries {
			if entry.Seq > outbox.Position(0) {
				return h, nil
			}
			position = entry.Seq
			h.addRescued(entry)
		}
	}
	return h, nil
}

func (h *holdings) addRescued(entry store.Entry) {
	var is record.Identity
	_ = json.Unmarshal(entry.JSON, &is) // the rescue has read it so
	if n := len(h.rescued); n > 0 {
		last := &h.rescued[n-1]
		if last.store == is.Store && last.seqs.To+1 == is.Seq && last.last()+1 == entry.Seq {
			last.seqs.To++
			return
		}
	}
	h.rescued = append(h.rescued, run{store: is.Store, seqs: record.Span{From: is.Seq, To: is.Seq}, first: entry.Seq})
}

// runs ends with the present store's, which may be empty.
func (h *holdings) runs() []run {
	own := run{store: h.outbox.ID(), seqs: record.Span{From: 1, To: h.outbox.Last()}, first: h.outbox.Position(1)}
	return append(slices.Clip(h.rescued), own)
}

// stores says of each store how far the results up to a position reach.
func (h *holdings) stores(sent uint64) (stores []Holding) {
	for _, r := range h.runs() {
		if len(stores) == 0 || stores[len(stores)-1].Store != r.store {
			stores = append(stores, Holding{Store: r.store})
		}
		if sent >= r.first {
			stores[len(stores)-1].Sent = r.seq(min(sent, r.last()))
		}
	}
	return stores
}

// check is some consecutive results that the station holds.
type check struct {
	run
	// sums has the sum of the checksums up to each.
	sums []uint64
}

// nextCheck takes up to limit results that follow a position, and were sent. It has no sums if there are none.
func (h *holdings) nextCheck(after, sent uint64, limit int) (check, error) {
	var c check
	var sum uint64
	for size := 0; size < checkBytes && after < sent; {
		entries, err := h.outbox.After(after)
		if err != nil || len(entries) == 0 {
			return c, err
		}
		for _, entry := range entries {
			if len(c.sums) == 0 {
				c.run = h.runFrom(entry.Seq)
				after = entry.Seq - 1
			}
			if entry.Seq != after+1 || entry.Seq > min(sent, c.last()) || len(c.sums) == limit {
				return c, nil
			}
			after = entry.Seq
			size += len(entry.JSON)
			sum += Checksum(entry.JSON)
			c.sums = append(c.sums, sum)
		}
	}
	return c, nil
}

// runFrom is the rest of the run that a stored result is in.
func (h *holdings) runFrom(position uint64) run {
	runs := h.runs()
	r := runs[slices.IndexFunc(runs, func(r run) bool { return r.last() >= position })]
	return run{store: r.store, seqs: record.Span{From: r.seq(position), To: r.seqs.To}, first: position}
}

// vouchable is the position before the first result that a hub says it may lack.
func (h *holdings) vouchable(standings []Standing) uint64 {
	for _, r := range h.runs() {
		i := slices.IndexFunc(standings, func(s Standing) bool { return s.Store == r.store })
		if i >= 0 && standings[i].Through < r.seqs.To {
			return r.position(max(standings[i].Through+1, r.seqs.From)) - 1
		}
	}
	return h.outbox.End()
}

// repair is what the station does about the results that a hub lacks.
type repair struct {
	// again has the positions to send again, and gone the seqs of each store that the station no longer has.
	again Spans
	gone  map[string]Spans
	// room is how many more may be sent again.
	room int
	// refused are positions that the broker does not take. They are tried again at a pace of their own.
	refused []uint64
}

// plan adds a store's missing results to a repair, as far as they were sent.
func (h *holdings) plan(p *repair, standing Standing, sent uint64) error {
	var gone Spans
	if standing.Store != h.outbox.ID() {
		gone = slices.Clone(standing.Missing)
	}
	for _, r := range h.runs() {
		if r.store != standing.Store {
			continue
		}
		gone.Remove(r.seqs)
		for _, seqs := range standing.Missing.Within(r.seqs) {
			deleted, err := h.resend(p, record.Span{From: r.position(seqs.From), To: min(r.position(seqs.To), sent)})
			if err != nil {
				return err
			}
			for _, positions := range deleted {
				gone.Add(record.Span{From: r.seq(positions.From), To: r.seq(positions.To)})
			}
		}
	}
	if len(gone) > 0 {
		p.gone[standing.Store] = gone
	}
	return nil
}

// resend adds positions to a repair while it has room, and returns those that it finds deleted on the way.
func (h *holdings) resend(p *repair, positions record.Span) (deleted Spans, err error) {
	for next := positions.From; next <= positions.To && p.room > 0; {
		entries, err := h.outbox.After(next - 1)
		if err != nil {
			return nil, err
		}
		if len(entries) == 0 {
			deleted.Add(record.Span{From: next, To: positions.To})
			break
		}
		for _, entry := range entries {
			deleted.Add(record.Span{From: next, To: min(entry.Seq-1, positions.To)})
			if entry.Seq > positions.To || p.room == 0 {
				return deleted, nil
			}
			next = entry.Seq + 1
			if _, refused := slices.BinarySearch(p.refused, entry.Seq); !refused {
				p.again.Add(record.Span{From: entry.Seq, To: entry.Seq})
				p.room--
			}
		}
	}
	return deleted, nil
}
