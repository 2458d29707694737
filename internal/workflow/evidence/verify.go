package evidence

import (
	"context"
	"crypto/ed25519"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"

	"spectrad/internal/record"
	"spectrad/internal/workflow/lot"

	"spectrad/internal/replay"
	"spectrad/internal/workflow/consignment"
)

// Verified is an evidence file whose signature holds.
type Verified struct {
	Manifest
	// Consignment is empty in a lot's file.
	Consignment consignment.Consignment
	// Measurements counts those that the file is about, and Confirmed those whose frames give the same answer.
	Measurements, Confirmed int
	// Recounted is set if the frames give a lot the same counts, intervals and verdict.
	Recounted bool
	// Doubts has a sentence for each piece whose answer its frames do not bear out.
	Doubts []string
	// Withdrawn has one for each piece whose mismatch only an earlier rule gave. That is no doubt about the file.
	Withdrawn []string
}

// Verify checks the signature before it believes a byte, and then recomputes every piece's answer.
func Verify(ctx context.Context, content *io.SectionReader, trusted ed25519.PublicKey) (*Verified, error) {
	if trusted == nil {
		return nil, errors.New("no key was given")
	}
	file, err := Read(content, trusted)
	if err != nil {
		return nil, err
	}
	v := &Verified{Manifest: file.Manifest, Consignment: consignment.Sum(file.Entries, file.StaleWhites...)}
	return v, v.recompute(ctx, file.Recording)
}

func (v *Verified) recompute(ctx context.Context, frames replay.Recording) error {
	items := v.items()
	byKey := map[resultKey]item{}
	doubts := map[resultKey]string{}
	for _, item := range items {
		byKey[keyOf(item.result)] = item
		doubts[keyOf(item.result)] = "the station no longer had its frames"
	}
	for _, lack := range v.Lacks {
		doubts[resultKey{lack.Store, lack.Seq}] = "the station no longer had its frames, as the file states"
	}
	var recount *lot.Recount
	if v.Lot != nil {
		recount = v.Lot.Recount()
	}
	for replayed, err := range frames.Play(ctx, replay.Options{}) {
		if err != nil {
			return err
		}
		// Each is judged as it comes, since the pictures would not fit in memory together.
		id := keyOf(replayed.Recorded)
		doubts[id] = doubt(byKey[id].result, replayed)
		if doubts[id] != "" {
			continue
		}
		if replayed.Withdrawn() {
			v.Withdrawn = append(v.Withdrawn, fmt.Sprintf("%s: %s", byKey[id], replay.WithdrawnNote))
		}
		if recount != nil {
			recount.Add(replayed.Recorded, sampleOf(replayed))
		}
	}
	for _, item := range items {
		if doubt := doubts[keyOf(item.result)]; doubt != "" {
			v.Doubts = append(v.Doubts, fmt.Sprintf("%s: %s", item, doubt))
		}
	}
	v.Measurements = len(items)
	v.Confirmed = len(items) - len(v.Doubts)
	if recount != nil {
		v.compareLot(recount)
	}
	return nil
}

func doubt(stated record.Result, replayed *replay.Replayed) string {
	var differences []string
	for _, difference := range replayed.Differences() {
		differences = append(differences, difference.String())
	}
	switch {
	case !reflect.DeepEqual(stated, replayed.Recorded):
		return "the manifest and the recording give different results"
	case differences != nil:
		return "its frames give another answer (" + strings.Join(differences, "; ") + ")"
	case replayed.Result.Model != stated.Model:
		return "the recorded model is not the one that the result names"
	}
	return ""
}
