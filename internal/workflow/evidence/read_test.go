package evidence

import (
	"io"
	"strings"
	"testing"
)

// Without a key, a manifest is read that nobody has vouched for.
func FuzzReadWithoutAKey(f *testing.F) {
	const opened = `{"version":1,"entries":[{"kind":"opened","consignment":"C"},`
	f.Add(`{"version":1}`)
	f.Add(`{"version":2,"lot":{"summary":{"history":[{"kind":"withdrawn"}]},"results":[{"seq":1}]}}`)
	f.Add(opened + `{"kind":"measured"}]}`)
	f.Add(opened + `{"kind":"renamed","seq":7},{"kind":"withdrawn","seq":7},{"kind":"redeclared"}]}`)
	f.Add(opened + `{"kind":"measured","piece_id":-9,"result":{"seq":1}},{"kind":"renamed","seq":1}],"stale_whites":[{}]}`)
	f.Fuzz(func(t *testing.T, manifest string) {
		content := magic + manifest + "\n" + strings.Repeat("x", 80)
		file, err := Read(io.NewSectionReader(strings.NewReader(content), 0, int64(len(content))), nil)
		if err != nil {
			return
		}
		if file.Checked || file.Subject() == "" {
			t.Errorf("got %+v", file)
		}
		_, _, _ = file.Spectra(t.Context())
	})
}
