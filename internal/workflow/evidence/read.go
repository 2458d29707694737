package evidence

import (
	"bufio"
	"bytes"
	"crypto/ed25519"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"spectrad/internal/record"
	"spectrad/internal/replay"
	"spectrad/internal/workflow/consignment"
)

// maxManifest is far above that of the largest consignment.
const maxManifest = 256 << 20

var errOtherFormat = fmt.Errorf("its manifest is damaged, or not of format version %d or %d, which this spectrad reads",
	consignmentVersion, lotVersion)

// File is an evidence file of either kind, as every command reads it.
type File struct {
	Manifest
	// Recording has the frames and the models.
	Recording replay.Recording
	// Checked is set if the signature was found to hold. Otherwise nothing shows who made the file.
	Checked bool
}

// Is reports whether a file that starts with head is an evidence file.
func Is(head []byte) bool { return bytes.HasPrefix(head, []byte(magic)) }

// IsAt reports whether there is an evidence file at a path, whatever its name. It takes nothing out of a pipe.
func IsAt(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	return beginsAsEvidence(file)
}

func beginsAsEvidence(file io.ReaderAt) bool {
	head := make([]byte, len(magic))
	_, err := file.ReadAt(head, 0)
	return err == nil && Is(head)
}

// Read checks the signature first, unless trusted is nil.
func Read(content *io.SectionReader, trusted ed25519.PublicKey) (*File, error) {
	start := int64(len(magic))
	end := content.Size() - ed25519.SignatureSize
	if !beginsAsEvidence(content) || end < start {
		return nil, errors.New("it is not an evidence file, or its beginning was changed")
	}
	if trusted != nil {
		if err := checkSignature(content, end, trusted); err != nil {
			return nil, err
		}
	}
	manifest, frames, err := splitBody(io.NewSectionReader(content, start, end-start))
	if err != nil {
		return nil, err
	}
	return &File{Manifest: manifest, Recording: replay.Section("its frames", frames), Checked: trusted != nil}, nil
}

// checkSignature takes all before end as signed, and the rest as the signature.
func checkSignature(content *io.SectionReader, end int64, trusted ed25519.PublicKey) error {
	digest := sha512.New()
	if _, err := io.Copy(digest, io.NewSectionReader(content, 0, end)); err != nil {
		return err
	}
	signature := make([]byte, ed25519.SignatureSize)
	if _, err := content.ReadAt(signature, end); err != nil {
		return err
	}
	if !ed25519.Verify(trusted, digest.Sum(nil), signature) {
		return fmt.Errorf("the signature does not hold: the file was changed, or was not signed with the key %s", Fingerprint(trusted))
	}
	return nil
}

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
	if slices.ContainsFunc(manifest.Entries, lacksItsResult) {
		return Manifest{}, nil, errOtherFormat
	}
	start := int64(len(line))
	return manifest, io.NewSectionReader(body, start, body.Size()-start), nil
}

func lacksItsResult(e consignment.Entry) bool {
	return e.Kind == consignment.Measured && e.Result == nil
}

// Hash is the SHA-256 of a whole file, as a report prints it.
func Hash(content *io.SectionReader) (string, error) {
	digest := sha256.New()
	if _, err := io.Copy(digest, io.NewSectionReader(content, 0, content.Size())); err != nil {
		return "", err
	}
	return hex.EncodeToString(digest.Sum(nil)), nil
}

// Results are the measurements that the file is about, in their order.
func (m Manifest) Results() (results []record.Result) {
	for _, item := range m.items() {
		results = append(results, item.result)
	}
	return results
}

// Subject says what the file is the evidence of.
func (m Manifest) Subject() string {
	if m.Lot != nil {
		return fmt.Sprintf("lot %q", m.Lot.Summary.Lot)
	}
	return fmt.Sprintf("consignment %q", consignment.Sum(m.Entries).ID)
}
