package hips

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"fmt"
	"image"
	"image/png"
	"io"
	"slices"
	"strings"
	"testing"

	"spectrad/internal/spectrum"
)

func read(data []byte) (*spectrum.Cube, error) {
	return Read(io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))))
}

// file writes a .hips image with at most one text parameter. It stands in for
// the storage forms of which no real sample is known.
func file(rows, cols, bands, code int, name, text string, pixels []byte) []byte {
	return append(fmt.Appendf(nil, "HIPS\n\n\n%d\n\n%d\n%d\n0\n0\n0\n0\n%d\n%d\n1\n\n1\n\n2\nMmPixel f 1 0.5\n%s c %d 0\n %d\n%s",
		bands, rows, cols, code, bands, name, len(text), len(text), text), pixels...)
}

func chunk(packed []byte) []byte {
	return append(binary.LittleEndian.AppendUint32(nil, uint32(len(packed))), packed...)
}

func gzipped(raw ...byte) []byte {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write(raw)
	w.Close()
	return chunk(packed.Bytes())
}

func greyPNG(rows, cols int) []byte {
	var packed bytes.Buffer
	_ = png.Encode(&packed, image.NewGray(image.Rect(0, 0, cols, rows)))
	return chunk(packed.Bytes())
}

const (
	oldQuantisation = `<?xml version="1.0" encoding="utf-16"?><QuantificationParamaters Q="2" Q_Min="1" Q_Max="7"/>`
	newQuantisation = `<A><QuantizationParameters Q="10" Q_Min="0" Q_Max="2046"/></A>`
)

var storageForms = map[string]struct {
	data  []byte
	means []float64
}{
	"raw bytes":        {file(1, 2, 2, 0, "x", "", []byte{1, 3, 5, 7}), []float64{2, 6}},
	"raw int16":        {file(1, 1, 1, 1, "x", "", []byte{0xfe, 0xff}), []float64{-2}},
	"raw float64":      {file(1, 1, 1, 6, "x", "", []byte{0, 0, 0, 0, 0, 0, 0xf8, 0x3f}), []float64{1.5}},
	"interleaved RGB":  {file(1, 2, 1, 35, "x", "", []byte{1, 2, 3, 3, 4, 5}), []float64{2, 3, 4}},
	"gzipped RGB":      {file(1, 1, 1, 163, "x", "", gzipped(1, 2, 3)), []float64{1, 2, 3}},
	"PNG":              {file(2, 3, 1, 512, "x", "", greyPNG(2, 3)), []float64{0}},
	"old quantisation": {file(1, 1, 2, 128, "Quantification", oldQuantisation, append(gzipped(0), gzipped(3)...)), []float64{1, 7}},
	"new quantisation": {file(1, 1, 1, 129, "BandQuantification", newQuantisation, gzipped(0, 1)), []float64{512}},
}

func TestStorageForms(t *testing.T) {
	for name, c := range storageForms {
		cube, err := read(c.data)
		if err != nil {
			t.Errorf("%s: %v", name, err)
		} else if !slices.Equal(cube.BandMeans(), c.means) || cube.MMPerPixel != 0.5 {
			t.Errorf("%s: means %v at %v mm, want %v", name, cube.BandMeans(), cube.MMPerPixel, c.means)
		}
		for end := range c.data {
			if _, err := read(c.data[:end]); err == nil {
				t.Fatalf("%s: the first %d bytes pass for the whole", name, end)
			}
		}
	}
}

func TestAbsurdHeadersAreRefused(t *testing.T) {
	for phrase, data := range map[string][]byte{
		"past the limit":             file(2e9, 2e9, 19, 3, "x", "", nil),
		"ends within band 1 of 19":   file(7000, 7000, 19, 3, "x", "", make([]byte, 99)),
		"cannot hold":                file(9000, 9000, 1, 128, "x", "", gzipped(1)),
		"header says 9000 × 9000":    file(9000, 9000, 1, 512, "x", "", greyPNG(2, 2)),
		"does not end with the last": file(1, 1, 1, 128, "x", "", gzipped(1, 2)),
		"format code 77":             file(1, 1, 1, 77, "x", "", nil),
		"covers 1 bands of 2":        file(1, 1, 2, 0, "BandQuantification", newQuantisation, []byte{1, 2}),
		"lie outside the image":      file(1, 1, 1, 0, "ImageLayer_SaturatedPixels", "\x00\x05\x00\x00\x00", []byte{1}),
		"bytes of history":           []byte("HIPS\n\n\n1\n\n1\n1\n0\n0\n0\n0\n0\n1\n2000000000\n"),
	} {
		if _, err := read(data); err == nil || !strings.Contains(err.Error(), phrase) {
			t.Errorf("got %v, want %q", err, phrase)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, c := range storageForms {
		f.Add(c.data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if cube, err := read(data); err == nil && len(cube.BandMeans()) != cube.Axis.Len() {
			t.Errorf("%d bands on the axis %v", len(cube.Bands), cube.Axis)
		}
	})
}
