package photo

import (
	"encoding/binary"
	"io"

	"spectrad/internal/spectrum"
)

// asStored is the orientation of a picture that needs no turning.
const asStored = 1

// orientationOf returns the EXIF orientation, from 1 to 8. As in a viewer, a damaged block counts as none.
func orientationOf(file *io.SectionReader) int {
	c := openContainer(exifBlock(file))
	if c == nil {
		return asStored
	}
	d, err := c.directory(c.first)
	if err != nil {
		return asStored
	}
	return d.value(tagOrientation, asStored)
}

// exifBlock finds a JPEG's APP1 segment or a PNG's eXIf chunk. Failing that it returns the file, as a TIFF is its own block.
func exifBlock(file *io.SectionReader) *io.SectionReader {
	const (
		maxSegments  = 1024 // before the pixels
		app1         = 0xe1
		startOfScan  = 0xda
		exifName     = "Exif\x00\x00"
		pngSignature = "\x89PNG\r\n\x1a\n"
		pngOverhead  = 12 // a chunk's length, name and checksum
	)
	var head [10]byte
	readAt := func(offset int64) bool {
		_, err := file.ReadAt(head[:], offset)
		return err == nil
	}
	if !readAt(0) {
		return file
	}
	switch {
	case string(head[:2]) == "\xff\xd8":
		offset := int64(2)
		for n := 0; n < maxSegments && readAt(offset) && head[0] == 0xff && head[1] != startOfScan; n++ {
			size := 2 + int64(binary.BigEndian.Uint16(head[2:]))
			if head[1] == app1 && string(head[4:]) == exifName {
				return io.NewSectionReader(file, offset+int64(len(head)), max(0, size-int64(len(head))))
			}
			offset += size
		}
	case string(head[:8]) == pngSignature:
		offset := int64(len(pngSignature))
		for n := 0; n < maxSegments && readAt(offset) && string(head[4:8]) != "IDAT"; n++ {
			size := int64(binary.BigEndian.Uint32(head[:]))
			if string(head[4:8]) == "eXIf" {
				return io.NewSectionReader(file, offset+8, size)
			}
			offset += size + pngOverhead
		}
	}
	return file
}

// turn says how to walk through the stored pixels, so as to meet them as they are shown.
type turn struct{ transposed, fromRight, fromBottom bool }

var turns = map[int]turn{
	2: {fromRight: true},
	3: {fromRight: true, fromBottom: true},
	4: {fromBottom: true},
	5: {transposed: true},
	6: {transposed: true, fromBottom: true},
	7: {transposed: true, fromRight: true, fromBottom: true},
	8: {transposed: true, fromRight: true},
}

// orient turns the cube the way up that a viewer shows it.
func orient(cube *spectrum.Cube, orientation int) {
	t, needed := turns[orientation]
	if !needed {
		return
	}
	for b := range cube.Bands {
		band := &cube.Bands[b]
		band.U8 = turned(band.U8, cube.Cols, t)
		band.U16 = turned(band.U16, cube.Cols, t)
		band.F32 = turned(band.F32, cube.Cols, t)
	}
	if t.transposed {
		cube.Rows, cube.Cols = cube.Cols, cube.Rows
	}
}

func turned[T any](stored []T, cols int, t turn) []T {
	if stored == nil {
		return nil
	}
	rows := len(stored) / cols
	shown := make([]T, len(stored))
	for y := range rows {
		toY := y
		if t.fromBottom {
			toY = rows - 1 - y
		}
		for x, v := range stored[y*cols:][:cols] {
			if t.fromRight {
				x = cols - 1 - x
			}
			if t.transposed {
				shown[x*rows+toY] = v
			} else {
				shown[toY*cols+x] = v
			}
		}
	}
	return shown
}
