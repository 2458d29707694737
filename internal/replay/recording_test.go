package replay

import (
	"encoding/json"
	"errors"
	"iter"
	"testing"
	"time"

	"spectrad/internal/record"
	"spectrad/store/session"
)

func TestAReplacedStoresOnlyFileIsStillFound(t *testing.T) {
	dir := t.TempDir()
	folder := session.NewFolder(dir, 1<<30)
	for _, store := range []string{"old", "new"} {
		file, err := folder.Create(session.Header{Store: store, Instrument: "bench", Checkpoint: []byte("{}")}, nil)
		if err != nil {
			t.Fatal(err)
		}
		file.Write(session.Item{Result: []byte(`{"store": "` + store + `", "seq": 1}`)})
		if err := file.Close(); err != nil {
			t.Fatal(err)
		}
	}
	recording, err := Folder(dir, nil)
	found := 0
	for _, playErr := range recording.Play(t.Context(), Options{Only: Selection{Store: "old", Seqs: []uint64{1}}}) {
		found, err = found+1, errors.Join(err, playErr)
	}
	if found != 1 || err != nil {
		t.Errorf("found %d results of 1: %v", found, err)
	}
}

func TestWhatIsMeasuredDuringAReplayIsNotCalledPruned(t *testing.T) {
	recording, listErr := Folder(t.TempDir(), func(uint64) iter.Seq2[[]byte, error] {
		return func(yield func([]byte, error) bool) {
			// The last is from a clock that was wrong.
			for i, ago := range []time.Duration{time.Hour, 0, -time.Hour} {
				if !yield(json.Marshal(record.Result{Seq: uint64(i + 1), Time: time.Now().Add(-ago)})) {
					return
				}
			}
		}
	})
	audit, err := recording.Audit(t.Context(), Options{}, nil)
	if err = errors.Join(listErr, err); err != nil || audit.Pruned.String() != "1, 3" {
		t.Errorf("the pruned are %s: %v", audit.Pruned, err)
	}
}
