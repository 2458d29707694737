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
	"reflect"
	"strings"

	"spectrad/internal/replay"
	"spectrad/internal/workflow/consignment"
)

// maxManifest is far above that of the largest consignment.
const maxManifest = 256 << 20

// Verified is an evidence file whose signature holds.
type Verified struct {
	Manifest
	Consignment consignment.Consignment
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

var errOtherFormat = fmt.Errorf("its manifest is not of format version %d, which this spectrad reads: upgrade spectrad", Version)

func splitBody(body *io.SectionReader) (manifest Manifest, frames *io.SectionReader, err error) {
	line, err := bufio.NewReader(io.LimitReader(body, maxManifest)).ReadBytes('\n')
	if err != nil {
		return Manifest{}, nil, errOtherFormat
	}
	err = json.Unmarshal(line, &manifest)
	if err != nil || manifest.Version != Version {
		return Manifest{}, nil, errOtherFormat
	}
	start := int64(len(line))
	return manifest, io.NewSectionReader(body, start, body.Size()-start), nil
}

func (v *Verified) recompute(ctx context.Context, frames *io.SectionReader) error {
	pieces := map[resultKey]consignment.Piece{}
	doubts := map[resultKey]string{}
	for _, piece := range v.Consignment.Pieces {
		pieces[keyOf(piece.Result)] = piece
		doubts[keyOf(piece.Result)] = "the station no longer had its frames"
	}
	for _, lack := range v.Lacks {
		doubts[resultKey{lack.Store, lack.Seq}] = "the station no longer had its frames, as the file states"
	}
	if frames.Size() > 0 {
		for replayed, err := range replay.Stream("its frames", frames).Play(ctx, replay.Options{}) {
			if err != nil {
				return err
			}
			// Each is judged as it comes, since a consignment's pictures would not fit in memory together.
			id := keyOf(replayed.Recorded)
			doubts[id] = doubt(pieces[id], replayed)
			if doubts[id] == "" && replayed.Withdrawn() {
				v.Withdrawn = append(v.Withdrawn, fmt.Sprintf("piece %q (result %d): %s", pieces[id].Name, replayed.Recorded.Seq, replay.WithdrawnNote))
			}
		}
	}
	for _, piece := range v.Consignment.Pieces {
		if doubt := doubts[keyOf(piece.Result)]; doubt != "" {
			v.Doubts = append(v.Doubts, fmt.Sprintf("piece %q (result %d): %s", piece.Name, piece.Result.Seq, doubt))
		}
	}
	return nil
}

func doubt(piece consignment.Piece, replayed *replay.Replayed) string {
	var differences []string
	for _, difference := range replayed.Differences() {
		differences = append(differences, difference.String())
	}
	switch {
	case !reflect.DeepEqual(piece.Result, replayed.Recorded):
		return "the consignment and the recording give different results"
	case differences != nil:
		return "its frames give another answer (" + strings.Join(differences, "; ") + ")"
	case replayed.Result.Model != piece.Result.Model:
		return "the recorded model is not the one that the result names"
	}
	return ""
}
