package evidence

import (
	"bytes"
	"context"
	"io"
	"regexp"
	"slices"
	"sync"

	"spectrad/internal/record"
	"spectrad/internal/workflow/consignment"
	"spectrad/internal/workflow/lot"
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
	Ledger *consignment.Ledger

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
	file, err := s.write(ctx, out, ofConsignment(c), incomplete)
	if err != nil {
		return err
	}
	s.remember(sentFile{
		signature: file.signature,
		receipt:   consignment.Receipt{Consignment: c.ID, Opened: c.Opened, Entries: len(c.Entries), Lacks: file.lacks},
	})
	return s.finish(out, file)
}

// SendLot is WriteLot for a running station.
func (s *Sender) SendLot(ctx context.Context, out io.Writer, dossier lot.Dossier, incomplete bool) error {
	file, err := s.write(ctx, out, ofLot(dossier), incomplete)
	if err != nil {
		return err
	}
	return s.finish(out, file)
}

func (s *Sender) finish(out io.Writer, file written) error {
	// A full disk must not withhold the evidence whose saving would make room. A report then works the hash out, while it can.
	_ = s.noteIssue(file.issue)
	_, err := out.Write(file.signature)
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
