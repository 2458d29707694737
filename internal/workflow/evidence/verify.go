package evidence

import (
	"bufio"
	"bytes"
	"context"
	"crypto/ed25519"
	"crypto/sha512"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"reflect"
	"strings"

	"spectrad/internal/record"
	"spectrad/internal/workflow/lot"

	"spectrad/internal/replay"
	"spectrad/internal/workflow/consignment"
)

// maxManifest is far above that of the largest consignment.
const maxManifest = 256 << 20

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

// Is reports whether a file that starts with head is an evidence file.
func Is(head []byte) bool { return bytes.HasPrefix(head, []byte(magic)) }

// Verify checks the signature before it believes a byte, and then recomputes every piece's answer.
func Verify(ctx context.Context, file *io.SectionReader, trusted ed25519.PublicKey) (*Verified, error) {
	body, err := signedBody(file, trusted)
	if err != nil {
		return nil, err
	}
	manifest, frames, err := splitBody(body)
	if err != nil {
		return nil, err
	}
	v := &Verified{Manifest: manifest, Consignment: consignment.Sum(manifest.Entries, manifest.StaleWhites...)}
	return v, v.recompute(ctx, frames)
}

// signedBody returns what lies between the magic line and the signature, if that holds.
func signedBody(file *io.SectionReader, trusted ed25519.PublicKey) (*io.SectionReader, error) {
	start := int64(len(magic))
	end := file.Size() - ed25519.SignatureSize
	head := make([]byte, start)
	_, err := file.ReadAt(head, 0)
	if err != nil || !Is(head) || end < start {
		return nil, errors.New("it is not an evidence file, or its beginning was changed")
	}
	digest := sha512.New()
	if _, err := io.Copy(digest, io.NewSectionReader(file, 0, end)); err != nil {
		return nil, err
	}
	signature := make([]byte, ed25519.SignatureSize)
	if _, err := file.ReadAt(signature, end); err != nil {
		return nil, err
	}
	if !ed25519.Verify(trusted, digest.Sum(nil), signature) {
		return nil, fmt.Errorf("the signature does not hold: the file was changed, or was not signed with the key %s", Fingerprint(trusted))
	}
	return io.NewSectionReader(file, start, end-start), nil
}

var errOtherFormat = fmt.Errorf("its manifest is not of format version %d or %d, which this spectrad reads: upgrade spectrad",
	consignmentVersion, lotVersion)

func splitBody(body *io.SectionReader) (manifest Manifest, frames *io.SectionReader, err error) {
	line, err := bufio.NewReader(io.LimitReader(body, maxManifest)).ReadBytes('\n')
	if err != nil {
		return Manifest{}, nil, errOtherFormat
	}
	err = json.Unmarshal(line, &manifest)
	version := consignmentVersion
	if manifest.Lot != nil {
		version = lotVersion
	}
	if err != nil || manifest.Version != version {
		return Manifest{}, nil, errOtherFormat
	}
	start := int64(len(line))
	return manifest, io.NewSectionReader(body, start, body.Size()-start), nil
}

func (v *Verified) recompute(ctx context.Context, frames *io.SectionReader) error {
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
	for replayed, err := range play(ctx, frames) {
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

// play allows a file without frames.
func play(ctx context.Context, frames *io.SectionReader) iter.Seq2[*replay.Replayed, error] {
	if frames.Size() == 0 {
		return func(func(*replay.Replayed, error) bool) {}
	}
	return replay.Stream("its frames", frames).Play(ctx, replay.Options{})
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
