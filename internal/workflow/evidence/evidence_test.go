package evidence

import (
	"bytes"
	"crypto/ed25519"
	"crypto/sha512"
	"errors"
	"io"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"spectrad/internal/replay"

	"github.com/google/go-cmp/cmp"

	"spectrad/internal/record"
	"spectrad/internal/workflow/consignment"
	"spectrad/store"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newSender has a key, and the empty consignment C.
func newSender(t *testing.T) (*Sender, ed25519.PrivateKey) {
	t.Helper()
	dir := t.TempDir()
	results, err := store.Open(dir)
	must(t, err)
	t.Cleanup(func() { results.Close() })
	must(t, EnsureKey(dir))
	key, err := StationKey(dir)
	must(t, err)
	ledger := consignment.NewLedger(results)
	_, err = ledger.Amend(consignment.Amendment{Consignment: "C", Kind: consignment.Opened, By: "o", Declared: "oak"}, time.Now())
	must(t, err)
	return &Sender{Source: Source{Station: "port", DataDir: dir, Store: results}, Ledger: ledger}, key
}

func send(t *testing.T, sender *Sender) []byte {
	t.Helper()
	var file bytes.Buffer
	must(t, sender.Send(t.Context(), &file, "C", false))
	return file.Bytes()
}

func verify(t *testing.T, file []byte, key ed25519.PrivateKey) (*Verified, error) {
	return Verify(t.Context(), io.NewSectionReader(bytes.NewReader(file), 0, int64(len(file))), key.Public().(ed25519.PublicKey))
}

func sign(body string, key ed25519.PrivateKey) []byte {
	digest := sha512.Sum512([]byte(magic + body))
	return append([]byte(magic+body), ed25519.Sign(key, digest[:])...)
}

func TestEveryByteIsSigned(t *testing.T) {
	sender, key := newSender(t)
	file := send(t, sender)
	verified, err := verify(t, file, key)
	must(t, err)
	if verified.Consignment.Declared != "oak" || verified.Doubts != nil {
		t.Errorf("got %+v", verified)
	}
	for i := range file {
		changed := slices.Clone(file)
		changed[i] ^= 1
		if _, err := verify(t, changed, key); err == nil {
			t.Errorf("byte %d can be changed", i)
		}
		if _, err := verify(t, file[:i], key); err == nil {
			t.Errorf("the file can be cut to %d bytes", i)
		}
	}
}

func TestAnotherFormatIsNotGuessedAt(t *testing.T) {
	_, key := newSender(t)
	for _, body := range []string{"", `{"version": 1}`, `{"version": 2}` + "\n", `{"version": 1, "entries": 7}` + "\n"} {
		if _, err := verify(t, sign(body, key), key); !errors.Is(err, errOtherFormat) {
			t.Errorf("%q: %v", body, err)
		}
	}
}

func TestAPieceWithoutFramesIsInDoubt(t *testing.T) {
	_, key := newSender(t)
	const manifest = `{"version": 1, "lacks": [{"store": "s", "seq": 1}], "entries": [` +
		`{"kind": "measured", "result": {"store": "s", "seq": 1, "sample": "stated"}},` +
		`{"kind": "measured", "result": {"store": "t", "seq": 1, "sample": "unstated"}}]}`
	verified, err := verify(t, sign(manifest+"\n", key), key)
	must(t, err)
	want := []string{
		`piece "stated" (result 1): the station no longer had its frames, as the file states`,
		`piece "unstated" (result 1): the station no longer had its frames`,
	}
	if diff := cmp.Diff(want, verified.Doubts); diff != "" {
		t.Error(diff)
	}
}

func TestOnlyAFileThatWasLatelySentCanBeConfirmed(t *testing.T) {
	sender, _ := newSender(t)
	file := send(t, sender)
	signature := file[len(file)-ed25519.SignatureSize:]
	if sender.Confirm(make([]byte, ed25519.SignatureSize)) == nil {
		t.Error("another signature was taken")
	}
	for range maxUnconfirmed - 1 {
		sender.remember(sentFile{})
	}
	must(t, sender.Confirm(signature))
	sender.remember(sentFile{})
	if sender.Confirm(signature) == nil {
		t.Error("sent files are remembered without limit")
	}
}

func TestFramesAreSelectedWithinTheirOwnStore(t *testing.T) {
	selections := replay.SelectionsOf([]record.Result{{Store: "old", Seq: 7}, {Store: "old", Seq: 9}, {Store: "new", Seq: 7}})
	if len(selections) != 2 || !slices.Equal(selections[0].Seqs, []uint64{7, 9}) || selections[1].Store != "new" {
		t.Errorf("got %+v", selections)
	}
}

func TestAKeyIsNeverReplaced(t *testing.T) {
	sender, key := newSender(t)
	must(t, EnsureKey(sender.DataDir))
	again, err := StationKey(sender.DataDir)
	must(t, err)
	if !key.Equal(again) {
		t.Error("the key has changed")
	}
	if _, err := TrustedKey(filepath.Join(sender.DataDir, KeyName)); err == nil {
		t.Error("a private key was taken for a public one")
	}
}
