package e2e

import (
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"testing"
)

func TestACaptureHasAFailedChecksTrafficAndNoSecret(t *testing.T) {
	t.Parallel()
	const password = "correct horse"
	broker := "[mqtt]\nbroker = 'embedded'\nlisten = '127.0.0.1:0'\nusername = 'chief-inspector'\npassword_file = 'pw'"
	s := newSite(t, broker, simulated("bench", "asd", rippleTable(t, 1), "reflectance", "", "faults = ['disconnect@4']"))
	secret := writeFile(t, s.dir, "pw", password)
	s.try("check", "--capture", secret).wantFailure(t, 2, "--capture")

	path := filepath.Join(t.TempDir(), "bench.capture")
	for range 2 {
		s.try("check", "--capture", path).wantFailure(t, 1, "1 of the checks failed")
	}
	file, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	packed, err := gzip.NewReader(bytes.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	text, _ := io.ReadAll(packed)
	for phrase, want := range map[string]bool{
		`"version":1`: true, `"kind":"received"`: true, "the connection was lost": true, password: false, "chief-inspector": false, "mqtt": false,
	} {
		if bytes.Contains(text, []byte(phrase)) != want {
			t.Errorf("%q is in the capture: %t", phrase, !want)
		}
	}
}
