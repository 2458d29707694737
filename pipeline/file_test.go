package pipeline

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"spectrad/internal/spectrum"
)

func pack(t testing.TB, text string) []byte {
	t.Helper()
	var file bytes.Buffer
	w, _ := gzip.NewWriterLevel(&file, gzip.NoCompression)
	if _, err := w.Write([]byte(text)); err != nil || w.Close() != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func textOf(t testing.TB, m *Model) string {
	t.Helper()
	text, err := unpack(m.Bytes())
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestAModelSurvivesItsFile(t *testing.T) {
	made := seal(t, testSpec())
	loaded, err := Load(made.Bytes())
	if err != nil {
		t.Fatal(err)
	}
	sample := measured(0.7, 0.2, 0, 0.1)
	if diff := cmp.Diff(made.Explain(sample), loaded.Explain(sample)); diff != "" {
		t.Error(diff)
	}
	if want := fmt.Sprintf("%x", sha256.Sum256(made.Bytes())); loaded.ID() != want || loaded.Setup.Note != "sand the face" {
		t.Errorf("id %s, want %s; set-up %+v", loaded.ID(), want, loaded.Setup)
	}
}

func TestLoadRefuses(t *testing.T) {
	spec := testSpec()
	spec.Steps = append(spec.Steps, chainOf(&Scale{Factor: []float64{2, 3, 4}, Offset: make([]float64, 3)})...)
	m := seal(t, spec)
	changed := func(from, to string) []byte { return pack(t, strings.Replace(textOf(t, m), from, to, 1)) }
	nested := strings.Repeat(`[{"kind":"sum","state":{"branches":[`, 100) + strings.Repeat(`]}}]`, 100)
	for want, file := range map[string][]byte{
		"fails its self-test":  changed(`"factor":[2,3,4]`, `"factor":[1,1,1]`),
		"fitted to 2 values":   changed(`"factor":[2,3,4]`, `"factor":[2,3]`),
		"no step of kind":      changed(`"kind":"scale"`, `"kind":"script"`),
		"update spectrad":      pack(t, `{"format":4,"steps":"laid out anew"}`),
		"not a spectrad model": []byte("id,350,351\n"),
		"unexpected EOF":       m.Bytes()[:len(m.Bytes())-5],
		"nested too deeply":    changed(`"steps":`, `"steps":`+nested+`,"":`),
		"may take 128 MB":      make([]byte, maxFile+1),
	} {
		if _, err := Load(file); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzLoad(f *testing.F) {
	spec := testSpec()
	f.Add(textOf(f, seal(f, spec)))
	spec.Transfer = chainOf(
		&Convert{From: spectrum.Absorbance, To: spectrum.Reflectance}, &Splice{Starts: []int{2}}, new(Log), new(MinMax), new(SNV),
		&MSC{Reference: testAxis.X}, &Detrend{X: testAxis.X, Order: 1}, &Filter{X: testAxis.X, Window: 3, Order: 1, Every: 1},
		&Sum{Branches: []Chain{nil, chainOf(&LogDistances{Centres: make([]float64, 16), Weight: 1})}},
	)
	f.Add(textOf(f, seal(f, spec)))
	f.Fuzz(func(t *testing.T, text string) {
		m, err := Load(pack(t, text))
		if err != nil {
			return
		}
		sample := withSpots([]float64{1, 0, 0, 0}, []float64{0, 1, 0, 0})
		sample.Declared = "oak"
		if a := m.Explain(sample).Answer; a.Status == "" {
			t.Errorf("no status in %+v", a)
		}
	})
}
