package receipt

import (
	"encoding/json"
	"maps"
	"slices"
	"time"

	"spectrad/internal/record"
)

// resendRound is the most results that go again for one receipt. As many new ones go before the next round, so
// catching up takes at most half of the broker's pace, and a hub that is not listening is sent nothing.
const resendRound = 250

// take acts on a message if it answers an open query, and ignores any other but an invitation.
func (t *Tracker) take(payload []byte) error {
	var receipt Receipt
	readable := json.Unmarshal(payload, &receipt) == nil
	if !readable || receipt.Station != t.options.Station {
		return nil
	}
	if receipt.ID == "" {
		t.invited = true
		return nil
	}
	i := slices.IndexFunc(t.open, receipt.answers)
	if i < 0 {
		return nil
	}
	query := t.open[i]
	// The other queries were put before this answer was acted on, and theirs would have the same results sent again.
	t.open = nil
	t.update(func() {
		t.answeredAt = time.Now()
		t.awaitedSince = time.Time{}
	})
	if err := t.setHasHub(!receipt.Retired); err != nil {
		return err
	}
	if t.hasHub != query.HasHub {
		// The hub is to know of the change.
		t.unfinished = true
		t.pause = 0
		return nil
	}
	if !t.hasHub {
		return nil
	}
	return t.follow(query, receipt)
}

func (r Receipt) answers(query openQuery) bool {
	fits := func(s Standing, h Holding) bool {
		return s.Store == h.Store && len(s.Missing) <= MaxSpans && s.Missing.Valid()
	}
	return r.ID == query.ID && slices.EqualFunc(r.Stores, query.Stores, fits)
}

func (t *Tracker) setHasHub(has bool) error {
	has = has || t.options.Required
	if has == t.hasHub {
		return nil
	}
	// One hub's receipts say nothing of what the next has.
	if err := t.setBack(0); err != nil {
		return err
	}
	if err := t.receipted.SetHasHub(has); err != nil {
		return err
	}
	t.update(func() {
		t.hasHub = has
		t.settledAt = time.Now()
	})
	if !has {
		t.log.Info("the hub is retired; results no longer wait for its receipts")
		return nil
	}
	t.log.Info("the station has a hub; results are kept until they have its receipt")
	return nil
}

// setBack withdraws the receipts of all that follows a position.
func (t *Tracker) setBack(position uint64) error {
	furthest := t.receipted.Progress().Furthest()
	if furthest <= position {
		return nil
	}
	if err := t.receipted.Rewind(record.Span{From: position + 1, To: furthest}); err != nil {
		return err
	}
	return t.receipted.Save()
}

// follow moves the cursor as a receipt says, has what is missing sent again, and decides when to ask next.
func (t *Tracker) follow(query openQuery, receipt Receipt) error {
	before := t.receipted.Progress().Cursor
	limitBefore := t.checkLimit
	vouchable := t.holdings.vouchable(receipt.Stores)
	if vouchable < before {
		t.log.Warn("the hub lacks results that it once had; those that the station still holds go again")
	}
	if err := t.setBack(vouchable); err != nil {
		return err
	}
	t.receipted.Feed().Acknowledge(min(t.verify(query.check, receipt), vouchable))
	if err := t.receipted.Save(); err != nil {
		return err
	}
	repairedAnew, err := t.startRepair(receipt, query.sent)
	if err != nil {
		return err
	}

	cursor := t.receipted.Progress().Cursor
	t.unfinished = cursor < query.sent || len(t.repair.gone) > 0
	if t.unfinished && cursor == before && t.checkLimit == limitBefore && !repairedAnew {
		t.update(func() { t.fruitless++ })
		return nil
	}
	t.pause = 0
	t.update(func() {
		t.fruitless = 0
		t.settledAt = time.Now()
	})
	return nil
}

// verify returns the position up to which a receipt shows that the hub has the very results of a check, or zero.
func (t *Tracker) verify(c check, receipt Receipt) uint64 {
	i := slices.IndexFunc(receipt.Stores, func(s Standing) bool { return s.Store == c.store })
	if i < 0 {
		return 0
	}
	count := receipt.Stores[i].Checked
	switch {
	case count == 0 || count > uint64(len(c.sums)):
	case c.sums[count-1] == receipt.Stores[i].Sum:
		t.checkLimit = min(2*t.checkLimit, MaxChecked)
		return c.first + count - 1
	case count > 1:
		t.checkLimit = int(count / 2)
	case c.seqs.From == 1 && t.receipted.Rescue() != nil:
		// The store has just replaced another, so it is rather the broker that changes results. A third would fare no better.
	case c.store == t.receipted.ID():
		t.condemn(c.seqs.From)
	}
	return 0
}

// startRepair reports whether there is anything to repair that the last round did not try.
func (t *Tracker) startRepair(receipt Receipt, sent uint64) (anew bool, err error) {
	refused, err := t.options.Sent.Held()
	if err != nil {
		return false, err
	}
	next := repair{gone: map[string]Spans{}, room: resendRound, refused: refused}
	for _, standing := range receipt.Stores {
		if err := t.holdings.plan(&next, standing, sent); err != nil {
			return false, err
		}
	}
	same := slices.Equal(next.again, t.repair.again) && maps.EqualFunc(next.gone, t.repair.gone, slices.Equal)
	t.repair = next
	if len(next.again) > 0 {
		t.repairEnd = min(t.options.Sent.Progress().Furthest()+resendRound, t.options.Sent.End())
	}
	for _, positions := range next.again {
		if err := t.options.Sent.Rewind(positions); err != nil {
			return false, err
		}
	}
	return !same && len(next.again)+len(next.gone) > 0, nil
}
