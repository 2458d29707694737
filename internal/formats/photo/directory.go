package photo

import (
	"encoding/binary"
	"errors"
	"io"
)

// The tags that are read, as TIFF 6.0 numbers them.
const (
	tagSubfileType     = 254
	tagWidth           = 256
	tagHeight          = 257
	tagBitsPerSample   = 258
	tagCompression     = 259
	tagPhotometric     = 262
	tagStripOffsets    = 273
	tagOrientation     = 274
	tagSamplesPerPixel = 277
	tagRowsPerStrip    = 278
	tagStripBytes      = 279
	tagPlanar          = 284
	tagPredictor       = 317
	tagTileWidth       = 322
	tagTileHeight      = 323
	tagTileOffsets     = 324
	tagTileBytes       = 325
	tagExtraSamples    = 338
	tagSampleFormat    = 339
)

const (
	// maxEntries in one directory is many times what any writer uses.
	maxEntries = 1024
	// maxValues of one tag allows a strip for each row of 64 bands at the greatest height.
	maxValues = 1 << 22
)

var errDamagedTIFF = errors.New("the TIFF file is damaged or cut short")

// container is a TIFF or BigTIFF file, or an EXIF block, which has the same layout.
type container struct {
	file  *io.SectionReader
	order binary.ByteOrder
	// word is the size of an offset in bytes.
	word  int
	first int64
}

// openContainer returns nil if the file has no such header.
func openContainer(file *io.SectionReader) *container {
	header := make([]byte, 16)
	if _, err := file.ReadAt(header, 0); err != nil {
		return nil
	}
	c := &container{file: file, order: binary.LittleEndian, word: 4}
	if header[0] == 'M' {
		c.order = binary.BigEndian
	}
	switch string(header[:4]) {
	case "II*\x00", "MM\x00*":
	case "II+\x00", "MM\x00+":
		c.word = 8
	default:
		return nil
	}
	c.first = c.number(header[c.word:][:c.word])
	return c
}

func (c *container) number(raw []byte) int64 {
	switch len(raw) {
	case 1:
		return int64(raw[0])
	case 2:
		return int64(c.order.Uint16(raw))
	case 4:
		return int64(c.order.Uint32(raw))
	}
	// No file is this long, and the sum of two such numbers cannot overflow.
	const largest = 1 << 60
	return int64(min(c.order.Uint64(raw), largest))
}

func (c *container) bytes(offset, length int64) ([]byte, error) {
	if offset+length > c.file.Size() {
		return nil, errDamagedTIFF
	}
	raw := make([]byte, length)
	_, err := io.ReadFull(io.NewSectionReader(c.file, offset, length), raw)
	return raw, err
}

// directory describes one page.
type directory struct {
	*container
	// entries hold each tag's type, count and value or offset, as stored.
	entries map[int64][]byte
	// offset is its own place, and next that of the following directory, or 0.
	offset, next int64
}

func (c *container) directory(offset int64) (*directory, error) {
	countSize := int64(2)
	if c.word == 8 {
		countSize = 8
	}
	raw, err := c.bytes(offset, countSize)
	if err != nil {
		return nil, err
	}
	count := c.number(raw)
	if count > maxEntries {
		return nil, errDamagedTIFF
	}
	entrySize := int64(4 + 2*c.word)
	raw, err = c.bytes(offset+countSize, count*entrySize+int64(c.word))
	if err != nil {
		return nil, err
	}
	d := &directory{container: c, entries: map[int64][]byte{}, offset: offset, next: c.number(raw[count*entrySize:])}
	for i := range count {
		entry := raw[i*entrySize:][:entrySize]
		d.entries[c.number(entry[:2])] = entry[2:]
	}
	return d, nil
}

// integerSizes are those of the types BYTE, SHORT, LONG and LONG8.
var integerSizes = map[int64]int64{1: 1, 3: 2, 4: 4, 16: 8}

// values returns a tag's whole numbers, or none if it is absent or unreadable.
func (d *directory) values(tag int64) []int64 {
	entry := d.entries[tag]
	if entry == nil {
		return nil
	}
	size := integerSizes[d.number(entry[:2])]
	count := d.number(entry[2:][:d.word])
	if size == 0 || count > maxValues {
		return nil
	}
	raw := entry[2+d.word:]
	if size*count > int64(d.word) {
		stored, err := d.bytes(d.number(raw), size*count)
		if err != nil {
			return nil
		}
		raw = stored
	}
	values := make([]int64, count)
	for i := range count {
		values[i] = d.number(raw[i*size:][:size])
	}
	return values
}

// value returns a tag's first number, or else its default.
func (d *directory) value(tag int64, otherwise int) int {
	const largest = 1 << 30 // past every limit, and within an int on any machine
	values := d.values(tag)
	if len(values) == 0 {
		return otherwise
	}
	return int(min(values[0], largest))
}
