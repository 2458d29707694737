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

	"spectrad/internal/api"
	"spectrad/internal/consignment"
	"spectrad/internal/replay"
	"spectrad/internal/spectrum"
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
	Entries []api.Entry `json:"entries"`
}

// Source is the station that gives evidence.
type Source struct {
	Station, Build, DataDir string
	Store                   *store.Store
}

// write writes the evidence of a consignment, and returns its last piece's seq.
// A piece whose frames are gone is in the manifest alone, which Verify reports.
func (s Source) write(ctx context.Context, w io.Writer, id string, now time.Time) (last uint64, err error) {
	c, err := consignment.Read(s.Store, id)
	if err != nil {
		return 0, err
	}
	key, err := StationKey(s.DataDir)
	if err != nil {
		return 0, err
	}
	recording, err := replay.Folder(s.DataDir, s.Store.JSON)
	if err != nil {
		return 0, err
	}
	manifest, err := json.Marshal(Manifest{
		Version: Version, Station: s.Station, Build: s.Build, Made: now.UTC().Truncate(time.Second),
		Signer: Fingerprint(key.Public().(ed25519.PublicKey)), Entries: c.Entries,
	})
	if err != nil {
		return 0, err
	}
	digest := sha512.New()
	signed := io.MultiWriter(w, digest)
	if _, err := fmt.Fprintf(signed, "%s%s\n", magic, manifest); err != nil {
		return 0, err
	}
	if _, err := recording.Excerpt(ctx, signed, piecesOf(c)...); err != nil {
		return 0, err
	}
	if len(c.Pieces) > 0 {
		last = c.Pieces[len(c.Pieces)-1].Result.Seq
	}
	_, err = w.Write(ed25519.Sign(key, digest.Sum(nil)))
	return last, err
}

// piecesOf has a selection for each store, since a consignment may outlive a damaged one.
func piecesOf(c api.Consignment) (selections []replay.Selection) {
	for _, piece := range c.Pieces {
		if n := len(selections); n == 0 || selections[n-1].Store != piece.Result.Store {
			selections = append(selections, replay.Selection{})
		}
		selections[len(selections)-1].Add(piece.Result)
	}
	return selections
}

const owedPrefix = "evidence-owed/"

// OwedNote names the note that is committed, with the consignment's id, beside each of its pieces.
func OwedNote(id string) string { return owedPrefix + spectrum.Fold(id) }

// exported records that somebody has a consignment's evidence up to a piece, so that its frames may go.
func exported(results *store.Store, id string, last uint64) error {
	if _, err := results.Commit(store.Change{Notes: map[string][]byte{OwedNote(id): nil}}); err != nil {
		return err
	}
	// A piece may have come while the evidence was being written.
	c, err := consignment.Read(results, id)
	if err == nil && len(c.Pieces) > 0 && c.Pieces[len(c.Pieces)-1].Result.Seq != last {
		_, err = results.Commit(store.Change{Notes: map[string][]byte{OwedNote(id): []byte(id)}})
	}
	return err
}

// Owed gives the results whose frames must stay until their consignment's evidence is exported.
func Owed(results *store.Store) (owed []replay.Selection, err error) {
	for id, err := range results.Notes(owedPrefix) {
		if err != nil {
			return nil, err
		}
		c, err := consignment.Read(results, string(id))
		if err != nil && !errors.Is(err, consignment.ErrNotFound) {
			return nil, err
		}
		owed = append(owed, piecesOf(c)...)
	}
	return owed, nil
}
