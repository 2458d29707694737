package lot

import (
	"encoding/json"
	"fmt"
	"time"

	"spectrad/internal/record"

	"spectrad/internal/workflow"
	"spectrad/store"
)

// Admit has nothing to remember: a sample belongs to the lot that is open when it is stored.
func (b *Book) Admit(workflow.Request) (workflow.Admission, error) { return nil, nil }

// Stage adds a sample to the open lot's tally, and names that lot in its result.
// No lot is opened or closed until the commit has ended.
func (b *Book) Stage(sample *workflow.Sample, _ workflow.Admission, change *store.Change) (workflow.Staged, error) {
	if sample.Replaces != 0 {
		// A lot has counted these goods already, and its error rates are those of a first answer.
		return workflow.Staged{}, nil
	}
	b.lock()
	staged := workflow.Staged{Done: b.unlock}
	if err := b.add(sample, change); err != nil {
		return staged, fmt.Errorf("it is outside the open lot: %w", err)
	}
	return staged, nil
}

func (b *Book) add(sample *workflow.Sample, change *store.Change) error {
	var t tally
	isOpen, err := b.readOpen(&t)
	if err != nil || !isOpen {
		return err
	}
	t.LeftOut.Failed += int(b.missed.Swap(0))
	if err := b.followWhite(&t, sample); err != nil {
		return err
	}
	if added := t.add(sample); added != nil {
		if err := b.keepTray(&t, added, change); err != nil {
			return err
		}
	}
	note, err := json.Marshal(t)
	if err != nil {
		return err
	}
	change.Notes[b.tallyNote()] = note
	sample.Lot = t.Lot
	return nil
}

// keepTray journals a tray with its result. A lot whose trays outgrow half of the room loses the older half of them.
func (b *Book) keepTray(t *tally, r *tray, change *store.Change) error {
	unnumbered, err := json.Marshal(r)
	if err != nil {
		return err
	}
	t.KeptTrays++
	t.TrayBytes += int64(len(unnumbered))
	line := store.Line{Journal: b.traysJournal(t.Lot)}
	if t.TrayBytes > b.Room/2 && t.KeptTrays > 1 {
		t.KeptTrays /= 2
		t.TrayBytes /= 2
		line.Keep = t.KeptTrays
	}
	change.Stages = append(change.Stages, func(result store.Entry) (store.Writes, error) {
		r.Seq = result.Seq
		r.Sample = record.NewResult(b.origin, r.Seq, time.Time{}, record.Acquisition{}, record.Answer{Sample: r.Sample}).Sample
		text, err := json.Marshal(r)
		if err != nil {
			return store.Writes{}, err
		}
		line.Text = text
		return store.Writes{Lines: []store.Line{line}}, nil
	})
	return nil
}
