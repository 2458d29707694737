package evidence

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"

	"spectrad/internal/workflow/printout"
	"spectrad/store"
)

// issuesKept takes about 3 MB.
const issuesKept = 10_000

// issue is a file that the station has sent. It lets a report give the file's hash once that cannot be worked out any more:
// when the frames are gone, or after an upgrade.
type issue struct {
	// Subject is the digest of the record that it is the evidence of.
	Subject string `json:"subject"`
	Build   string `json:"build"`
	printout.EvidenceFile
}

// digest stands for a record as it is now. A lot's summary is a result, which is never changed but may be replaced.
func (m Manifest) digest() (string, error) {
	subject := []any{m.Entries, m.StaleWhites}
	if m.Lot != nil {
		summary := m.Lot.Summary
		subject = []any{summary.Store, summary.Seq, summary.Time, summary.Verdict, summary.Warning}
	}
	text, err := json.Marshal(subject)
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:]), err
}

func (s Source) issuesOf(subject string) (issues []issue, err error) {
	lines, err := s.Store.Journal(store.EvidenceIssued.Key(), issuesKept)
	if err != nil {
		return nil, err
	}
	for _, line := range lines {
		var sent issue
		if err := json.Unmarshal(line, &sent); err != nil {
			return nil, err
		}
		if sent.Subject == subject {
			issues = append(issues, sent)
		}
	}
	return issues, nil
}

func (s *Sender) noteIssue(sent issue) error {
	earlier, err := s.issuesOf(sent.Subject)
	if err != nil || slices.Contains(earlier, sent) {
		return err
	}
	text, err := json.Marshal(sent)
	if err != nil {
		return err
	}
	return s.Store.Append(store.Line{Journal: store.EvidenceIssued.Key(), Text: text, Keep: issuesKept})
}
