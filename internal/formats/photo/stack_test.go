package photo

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"image"
	"image/jpeg"
	"io"
	"maps"
	"slices"
	"strings"
	"testing"
)

type testPage struct {
	tags  map[uint16]uint32
	strip []byte
}

// tiffOf writes big-endian pages of 3 × 2 pixels, each in one strip.
func tiffOf(pages ...testPage) []byte {
	order := binary.BigEndian
	file := []byte("MM\x00*\x00\x00\x00\x00")
	link := 4
	for _, p := range pages {
		tags := map[uint16]uint32{
			tagWidth: 3, tagHeight: 2, tagBitsPerSample: 8, tagPhotometric: blackIsZero,
			tagStripOffsets: uint32(len(file)), tagStripBytes: uint32(len(p.strip)),
		}
		maps.Copy(tags, p.tags)
		file = append(file, p.strip...)
		order.PutUint32(file[link:], uint32(len(file)))
		file = order.AppendUint16(file, uint16(len(tags)))
		for _, tag := range slices.Sorted(maps.Keys(tags)) {
			file = order.AppendUint16(file, tag)
			file = append(file, 0, 4, 0, 0, 0, 1)
			file = order.AppendUint32(file, tags[tag])
		}
		link = len(file)
		file = append(file, 0, 0, 0, 0)
	}
	return file
}

func deflate(data ...byte) []byte {
	var packed bytes.Buffer
	w := zlib.NewWriter(&packed)
	_, _ = w.Write(data)
	_ = w.Close()
	return packed.Bytes()
}

var (
	countingPage = testPage{strip: []byte{1, 2, 3, 4, 5, 6}}
	packedPage   = testPage{map[uint16]uint32{tagCompression: packBits}, []byte{254, 9, 2, 1, 2, 3}}
	previewPage  = testPage{map[uint16]uint32{tagSubfileType: 1}, make([]byte, 6)}
	deepPage     = testPage{
		map[uint16]uint32{tagBitsPerSample: 16, tagCompression: deflated, tagPredictor: differences},
		deflate(0, 255, 0, 1, 0, 1, 1, 0, 255, 255, 0, 0),
	}
	twoSamples = testPage{map[uint16]uint32{tagSamplesPerPixel: 2}, []byte{1, 7, 2, 7, 3, 7, 4, 7, 5, 7, 6, 8}}
)

func wantBands(t *testing.T, file []byte, want ...[]float32) {
	t.Helper()
	cube, err := read(file)
	if err != nil || len(cube.Bands) != len(want) {
		t.Fatalf("%v, %v", cube, err)
	}
	for b := range want {
		got := make([]float32, cube.Rows*cube.Cols)
		cube.Bands[b].Read(got, 0)
		if !slices.Equal(got, want[b]) {
			t.Errorf("band %d is %v, want %v", b+1, got, want[b])
		}
	}
}

func TestPagesAndSamplesAreBands(t *testing.T) {
	counting := []float32{1, 2, 3, 4, 5, 6}
	wantBands(t, tiffOf(countingPage, previewPage, packedPage, deepPage),
		counting, []float32{9, 9, 9, 1, 2, 3}, []float32{255, 256, 257, 256, 255, 255})
	wantBands(t, tiffOf(twoSamples), counting, []float32{7, 7, 7, 7, 7, 8})
	wantBands(t, tiffOf(countingPage, previewPage), counting, counting, counting)
}

func TestStacksThatAreRefused(t *testing.T) {
	for cause, tags := range map[string]map[uint16]uint32{
		"not bands of one image": {tagWidth: 2, tagHeight: 3},
		"compression":            {tagCompression: 7},
		"cut short":              {tagBitsPerSample: 16},
		"past the limit":         {tagSamplesPerPixel: 60000},
	} {
		_, err := read(tiffOf(countingPage, testPage{tags, countingPage.strip}))
		if err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: got %v", cause, err)
		}
	}
}

func TestEveryOrientation(t *testing.T) {
	for i, want := range [][]float32{
		{1, 2, 3, 4, 5, 6},
		{3, 2, 1, 6, 5, 4},
		{6, 5, 4, 3, 2, 1},
		{4, 5, 6, 1, 2, 3},
		{1, 4, 2, 5, 3, 6},
		{4, 1, 5, 2, 6, 3},
		{6, 3, 5, 2, 4, 1},
		{3, 6, 2, 5, 1, 4},
	} {
		wantBands(t, tiffOf(testPage{map[uint16]uint32{tagOrientation: uint32(i + 1)}, countingPage.strip}), want, want, want)
	}
}

func sidewaysJPEG() []byte {
	var plain bytes.Buffer
	_ = jpeg.Encode(&plain, image.NewGray(image.Rect(0, 0, 5, 3)), nil)
	exif := tiffOf(testPage{tags: map[uint16]uint32{tagOrientation: 6}})
	return slices.Concat([]byte{0xff, 0xd8, 0xff, 0xe1, 0, byte(len(exif) + 8)}, []byte("Exif\x00\x00"), exif, plain.Bytes()[2:])
}

func TestAJPEGIsTurnedAsItsEXIFSays(t *testing.T) {
	cube, err := read(sidewaysJPEG())
	if err != nil || cube.Rows != 5 || cube.Cols != 3 {
		t.Fatalf("%v, %v", cube, err)
	}
}

func FuzzStack(f *testing.F) {
	f.Add(tiffOf(countingPage, previewPage, packedPage, deepPage))
	f.Add(tiffOf(twoSamples))
	f.Add(sidewaysJPEG())
	f.Fuzz(func(_ *testing.T, data []byte) {
		file := sectionOf(data)
		orientationOf(file)
		c := openContainer(file)
		if c == nil {
			return
		}
		if pages, err := c.pages(); err == nil {
			_, _ = readStack(pages)
		}
	})
}

func sectionOf(data []byte) *io.SectionReader {
	return io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))
}
