// Package evidence writes and verifies a consignment's evidence file.
//
// The file is the magic line, the manifest as one line of JSON, a session file
// with the pieces' frames and models, and 64 bytes: the station's Ed25519
// signature of the SHA-512 digest of all that came before.
package evidence

import (
	"context"
	"crypto/ed25519"
	"crypto/sha512"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"spectrad/internal/record"
	"spectrad/internal/workflow/consignment"
	"spectrad/store"
)

// Version is the format of the files that this build writes, and the newest that it verifies.
const Version = 1

const magic = "spectrad evidence\n"

// Manifest says what an evidence file is about.
type Manifest struct {
	Version int       `json:"version"`
	Station string    `json:"station"`
	Build   string    `json:"build"`
	Made    time.Time `json:"made"`
	// Signer is the fingerprint of the station's key. It proves nothing, but says which key to ask for.
	Signer string `json:"signer"`
	// Entries are the consignment's whole history, with each piece's result.
	Entries []consignment.Entry `json:"entries"`
	// StaleWhites are those that were known to have gone stale under any of the pieces.
	StaleWhites []record.StaleWhite `json:"stale_whites,omitempty"`
	// Lacks are the pieces whose frames the station no longer had.
	Lacks []consignment.Lacking `json:"lacks,omitempty"`
}

// Source is the station that gives evidence.
type Source struct {
	Station, Build, DataDir string
	Store                   *store.Store
	Ledger                  *consignment.Ledger
}

// writeBody writes all of a consignment's evidence but the signature, which it returns.
// It writes nothing if frames are gone, unless the file may be incomplete and say so.
func (s Source) writeBody(ctx context.Context, w io.Writer, id string, incomplete bool, now time.Time) (sentFile, error) {
	c, err := consignment.Read(s.Store, id)
	if err != nil {
		return sentFile{}, err
	}
	key, err := StationKey(s.DataDir)
	if err != nil {
		return sentFile{}, err
	}
	found, err := s.findFrames(ctx, c.Pieces)
	if err == nil && len(found.lacks) > 0 {
		// A file that is renamed just as the folder is listed can be missed once.
		found, err = s.findFrames(ctx, c.Pieces)
	}
	if err != nil {
		return sentFile{}, err
	}
	if len(found.lacks) > 0 && !incomplete {
		return sentFile{}, framesGone(found.lacks)
	}
	manifest, err := json.Marshal(Manifest{
		Version:     Version,
		Station:     s.Station,
		Build:       s.Build,
		Made:        now.UTC().Truncate(time.Second),
		Signer:      Fingerprint(key.Public().(ed25519.PublicKey)),
		Entries:     c.Entries,
		StaleWhites: c.StaleWhites,
		Lacks:       found.lacks,
	})
	if err != nil {
		return sentFile{}, err
	}
	digest := sha512.New()
	signed := io.MultiWriter(w, digest)
	if _, err := fmt.Fprintf(signed, "%s%s\n", magic, manifest); err != nil {
		return sentFile{}, err
	}
	held, err := found.recording.Excerpt(ctx, signed, selectionsOf(found.present)...)
	if err != nil {
		return sentFile{}, err
	}
	if len(held) < len(found.present) {
		return sentFile{}, errors.New("frames were deleted while their evidence was being written")
	}
	return sentFile{
		signature: ed25519.Sign(key, digest.Sum(nil)),
		receipt:   consignment.Receipt{Consignment: c.ID, Opened: c.Opened, Entries: len(c.Entries), Lacks: found.lacks},
	}, nil
}
