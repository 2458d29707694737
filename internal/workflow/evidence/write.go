// Package evidence writes and verifies the evidence file of a consignment or a lot.
//
// The file is the magic line, the manifest as one line of JSON, a session file
// with the results' frames and models, and 64 bytes: the station's Ed25519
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

	"spectrad/internal/workflow/lot"

	"spectrad/internal/record"
	"spectrad/internal/workflow/consignment"
	"spectrad/store"
)

// The versions of the format. A lot's file has its own, since a reader of the first would take it for an empty consignment's.
const (
	consignmentVersion = 1
	lotVersion         = 2
)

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
	Entries []consignment.Entry `json:"entries,omitempty"`
	// StaleWhites are those that were known to have gone stale under any of the pieces.
	StaleWhites []record.StaleWhite `json:"stale_whites,omitempty"`
	// Lot is set in place of Entries.
	Lot *lot.Dossier `json:"lot,omitempty"`
	// Lacks are the measurements whose frames the station no longer had.
	Lacks []consignment.Lacking `json:"lacks,omitempty"`
}

// item is a measurement that a file is about.
type item struct {
	// kind is what people call it.
	kind, name string
	result     record.Result
}

func (i item) String() string { return fmt.Sprintf("%s %q (result %d)", i.kind, i.name, i.result.Seq) }

func (m Manifest) items() (items []item) {
	if m.Lot != nil {
		for _, result := range m.Lot.Results {
			items = append(items, item{kind: "sample", name: result.Sample, result: result})
		}
		return items
	}
	for _, piece := range consignment.Sum(m.Entries, m.StaleWhites...).Pieces {
		items = append(items, item{kind: "piece", name: piece.Name, result: piece.Result})
	}
	return items
}

// Source is the station that gives evidence.
type Source struct {
	Station, Build, DataDir string
	Store                   *store.Store
	Ledger                  *consignment.Ledger
}

// write completes a manifest, and writes all of the file but the signature, which it returns.
// It writes nothing if frames are gone, unless the file may be incomplete and say so.
func (s Source) write(
	ctx context.Context, w io.Writer, m Manifest, incomplete bool, now time.Time,
) (signature []byte, lacks []consignment.Lacking, err error) {
	key, err := StationKey(s.DataDir)
	if err != nil {
		return nil, nil, err
	}
	found, err := s.findFrames(ctx, m.items())
	if err == nil && len(found.lacks) > 0 {
		// A file that is renamed just as the folder is listed can be missed once.
		found, err = s.findFrames(ctx, m.items())
	}
	if err != nil {
		return nil, nil, err
	}
	if len(found.lacks) > 0 && !incomplete {
		return nil, nil, gone("the frames of " + describe(found.lacks))
	}
	m.Station = s.Station
	m.Build = s.Build
	m.Made = now.UTC().Truncate(time.Second)
	m.Signer = Fingerprint(key.Public().(ed25519.PublicKey))
	for _, lack := range found.lacks {
		m.Lacks = append(m.Lacks, consignment.Lacking{Name: lack.name, Store: lack.result.Store, Seq: lack.result.Seq})
	}
	digest := sha512.New()
	if err := writeBody(ctx, io.MultiWriter(w, digest), m, found); err != nil {
		return nil, nil, err
	}
	return ed25519.Sign(key, digest.Sum(nil)), m.Lacks, nil
}

func writeBody(ctx context.Context, w io.Writer, m Manifest, found inventory) error {
	manifest, err := json.Marshal(m)
	if err != nil {
		return err
	}
	if len(manifest) >= maxManifest {
		return record.Problemf(record.Invalid, "the results take more than the %d MiB that an evidence file has for them", maxManifest>>20)
	}
	if _, err := fmt.Fprintf(w, "%s%s\n", magic, manifest); err != nil {
		return err
	}
	held, err := found.recording.Excerpt(ctx, w, selectionsOf(found.present)...)
	if err != nil {
		return err
	}
	if len(held) < len(found.present) {
		return errors.New("frames were deleted while their evidence was being written")
	}
	return nil
}
