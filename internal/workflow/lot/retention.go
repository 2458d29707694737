package lot

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"

	"spectrad/internal/spectrum"
	"spectrad/store"

	"spectrad/internal/record"
)

const (
	// budgetDivisor gives closed lots a sixteenth of the disk budget, which leaves the smallest budget most of its room.
	budgetDivisor = 16
	// maxRoom bounds what is read each time that a lot is closed.
	maxRoom = 32 << 20
	// copies is how often a summary is kept: in the list, and under its name.
	copies = 2
	// maxForgotten keeps closing quick where a store is far over its room, as after a cut in the budget.
	maxForgotten = 32
)

// Room is how many bytes each of a station's instruments has for its closed lots' summaries, and as many again for their trays.
func Room(diskBudget int64, instruments int) int64 {
	return min(diskBudget/budgetDivisor/int64(instruments), maxRoom)
}

// Trim forgets the oldest closed lots that do not fit in so many bytes, but none that List gives.
// Their names are then free again.
func (b *Book) Trim(room int64) error {
	b.amending.Lock()
	defer b.amending.Unlock()
	if err := b.trimDetails(); err != nil {
		return err
	}
	b.lock()
	defer b.unlock()
	lines, err := b.store.Journal(b.listJournal(), math.MaxInt)
	if err != nil {
		return err
	}
	fitting := 0
	for _, line := range slices.Backward(lines) {
		room -= copies * int64(len(line))
		if room < 0 {
			break
		}
		fitting++
	}
	excess := min(len(lines)-max(fitting, listLength), maxForgotten)
	if excess <= 0 {
		return nil
	}
	// The list goes last, so that a crash leaves no copy that nothing points to.
	for _, line := range lines[:excess] {
		if err := b.forgetName(line); err != nil {
			return err
		}
	}
	return b.store.TrimJournal(b.listJournal(), len(lines)-excess)
}

// forgetName deletes the copy under a summary's name, unless a later lot has taken that.
func (b *Book) forgetName(summary []byte) error {
	var old record.Lot
	if err := json.Unmarshal(summary, &old); err != nil {
		return fmt.Errorf("a closed lot: %w", err)
	}
	named, err := b.closedLot(old.Lot)
	if err != nil {
		return err
	}
	if named == nil || named.Seq != old.Seq || named.Store != old.Store {
		return nil
	}
	if err := b.forgetDetails(old.Lot); err != nil {
		return err
	}
	return b.store.TrimJournal(b.journalOf(old.Lot), 0)
}

// trimDetails keeps the tallies and trays of the latest closed lots, in the half of the room that an open lot leaves. The last one's stay.
func (b *Book) trimDetails() error {
	summaries, err := b.store.Journal(b.listJournal(), math.MaxInt)
	if err != nil {
		return err
	}
	left := b.Room / 2
	open := b.Name()
	seen := map[string]bool{}
	for _, summary := range slices.Backward(summaries) {
		var closed struct {
			Lot     string `json:"lot"`
			Details int64  `json:"details"`
		}
		if err := json.Unmarshal(summary, &closed); err != nil {
			return fmt.Errorf("a closed lot: %w", err)
		}
		if seen[spectrum.Fold(closed.Lot)] || spectrum.SameName(closed.Lot, open) {
			continue
		}
		seen[spectrum.Fold(closed.Lot)] = true
		left -= closed.Details
		if left >= 0 || len(seen) == 1 {
			continue
		}
		note, err := b.store.Note(b.closedTallyNote(closed.Lot))
		if err != nil || note == nil {
			// The older ones went before it.
			return err
		}
		if err := b.forgetDetails(closed.Lot); err != nil {
			return err
		}
	}
	return nil
}

// forgetDetails spares a lot that has been reopened.
func (b *Book) forgetDetails(name string) error {
	if spectrum.SameName(name, b.Name()) {
		return nil
	}
	return b.store.Erase(store.Erasure{Journals: []store.JournalKey{b.traysJournal(name)}, Notes: store.Notes{b.closedTallyNote(name): nil}})
}
