package evidence

import (
	"bytes"
	"context"
	"io"
	"regexp"
	"slices"
	"sync"
	"time"

	"spectrad/internal/record"
	"spectrad/internal/workflow/consignment"
)

// maxUnconfirmed is how many sent files are remembered. A caller confirms within moments, or never.
const maxUnconfirmed = 64

var unsafeInFileName = regexp.MustCompile(`[^\pL\pN_-]+`)

// sentFile is a file that has been signed. Only a caller who has its last byte knows the signature.
type sentFile struct {
	signature []byte
	receipt   consignment.Receipt
}

// Sender sends evidence, and releases its frames when the caller confirms that it is saved.
type Sender struct {
	Source

	mu   sync.Mutex
	sent []sentFile
}

// FileName is the name to offer for the evidence of a consignment or a lot.
func FileName(id string) string { return unsafeInFileName.ReplaceAllString(id, "_") + ".evidence" }

// Send writes a consignment's signed file. With incomplete it may lack frames, and then says so.
func (s *Sender) Send(ctx context.Context, out io.Writer, id string, incomplete bool) error {
	c, err := consignment.Read(s.Store, id)
	if err != nil {
		return err
	}
	manifest := Manifest{Version: consignmentVersion, Entries: c.Entries, StaleWhites: c.StaleWhites}
	signature, lacks, err := s.write(ctx, out, manifest, incomplete, time.Now())
	if err != nil {
		return err
	}
	s.remember(sentFile{
		signature: signature,
		receipt:   consignment.Receipt{Consignment: c.ID, Opened: c.Opened, Entries: len(c.Entries), Lacks: lacks},
	})
	_, err = out.Write(signature)
	return err
}

func (s *Sender) remember(file sentFile) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.sent = append(s.sent, file)
	s.sent = s.sent[max(len(s.sent)-maxUnconfirmed, 0):]
}

// Confirm releases the frames of the file that ends in this signature.
func (s *Sender) Confirm(signature []byte) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	i := slices.IndexFunc(s.sent, func(file sentFile) bool { return bytes.Equal(file.signature, signature) })
	if i < 0 {
		return record.Problemf(record.EvidenceNotSent,
			"the station has not lately sent a file with that signature: save the evidence again")
	}
	return s.Ledger.Saved(s.sent[i].receipt)
}
