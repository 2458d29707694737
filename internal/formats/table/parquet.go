package table

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"strconv"

	"github.com/parquet-go/parquet-go"
)

const (
	// groupCells bounds what is held in memory, which is one row group, to some 32 MB.
	groupCells = 4 << 20
	// pageBytes is a column's buffer. It is small because a table of spectra has thousands of columns.
	pageBytes = 16 << 10
)

// cellType is that of a cell or a column. A column has the highest among its cells'.
type cellType byte

const (
	emptyCell cellType = iota
	wholeCell
	numberCell
	textCell
)

// parquetWriter takes the first row for the columns' names. A column's type is known only after the last row,
// so the rows wait in a file that has no name.
type parquetWriter struct {
	names []string
	types []cellType
	rows  int
	file  *os.File
	spool *bufio.Writer
	bytes []byte
}

func newParquetWriter(w io.Writer) *Writer {
	p := new(parquetWriter)
	return &Writer{write: p.write, close: func() error { return p.finish(w) }}
}

func (p *parquetWriter) start(header []any) (err error) {
	p.file, err = os.CreateTemp("", "spectrad-table-")
	if err != nil {
		return err
	}
	p.spool = bufio.NewWriter(p.file)
	p.names = uniqueNames(header)
	p.types = make([]cellType, len(header))
	return os.Remove(p.file.Name())
}

// uniqueNames numbers a heading that is taken, as pandas and R do in a CSV.
func uniqueNames(header []any) []string {
	names := make([]string, len(header))
	taken := map[string]bool{"": true}
	for i, cell := range header {
		heading, isText := cell.(string)
		if !isText {
			heading = csvCell(cell)
		}
		names[i] = heading
		for n := 1; taken[names[i]]; n++ {
			names[i] = heading + "." + strconv.Itoa(n)
		}
		taken[names[i]] = true
	}
	return names
}

func (p *parquetWriter) write(cells []any) error {
	if p.file == nil {
		return p.start(cells)
	}
	if len(cells) > len(p.names) {
		return fmt.Errorf("a row has %d cells under %d headings", len(cells), len(p.names))
	}
	p.bytes = p.bytes[:0]
	for i, cell := range cells {
		at := len(p.bytes)
		p.bytes = appendCell(p.bytes, cell)
		p.types[i] = max(p.types[i], cellType(p.bytes[at]))
	}
	p.bytes = append(p.bytes, make([]byte, len(p.names)-len(cells))...)
	p.rows++
	_, err := p.spool.Write(p.bytes)
	return err
}

// appendCell spools a cell as its type and, unless it is empty, eight bytes: the number, or the length of the text that follows.
func appendCell(b []byte, cell any) []byte {
	if isBlank(cell) {
		return append(b, byte(emptyCell))
	}
	switch v := cell.(type) {
	case int:
		return binary.LittleEndian.AppendUint64(append(b, byte(wholeCell)), math.Float64bits(float64(v)))
	case float64:
		return binary.LittleEndian.AppendUint64(append(b, byte(numberCell)), math.Float64bits(v))
	}
	text := fmt.Sprint(cell)
	b = binary.LittleEndian.AppendUint64(append(b, byte(textCell)), uint64(len(text)))
	return append(b, text...)
}

// readCell returns a spooled cell as a value of its column's type.
func readCell(r *bufio.Reader, column cellType) (parquet.Value, error) {
	tag, err := r.ReadByte()
	if err != nil || cellType(tag) == emptyCell {
		return parquet.NullValue(), err
	}
	var word uint64
	if err := binary.Read(r, binary.LittleEndian, &word); err != nil {
		return parquet.NullValue(), err
	}
	number := math.Float64frombits(word)
	switch {
	case cellType(tag) == textCell && word == 0:
		return parquet.NullValue(), nil
	case cellType(tag) == textCell:
		text := make([]byte, word)
		_, err := io.ReadFull(r, text)
		return parquet.ByteArrayValue(text), err
	case column == textCell:
		return parquet.ByteArrayValue([]byte(csvCell(number))), nil
	case column == wholeCell:
		return parquet.Int64Value(int64(number)), nil
	}
	return parquet.DoubleValue(number), nil
}

// orderedGroup keeps the columns in the table's order, where parquet.Group sorts them by name.
type orderedGroup struct {
	parquet.Group
	fields []parquet.Field
}

func (g orderedGroup) Fields() []parquet.Field { return g.fields }

func (p *parquetWriter) schema() *parquet.Schema {
	root := orderedGroup{Group: parquet.Group{}}
	for i, name := range p.names {
		node := parquet.Leaf(parquet.DoubleType)
		if p.types[i] == wholeCell {
			node = parquet.Leaf(parquet.Int64Type)
		}
		if p.types[i] == textCell {
			node = parquet.String()
		}
		root.Group[name] = parquet.Optional(node)
		root.fields = append(root.fields, parquet.Group{name: root.Group[name]}.Fields()...)
	}
	return parquet.NewSchema("table", root)
}

func (p *parquetWriter) finish(w io.Writer) (err error) {
	if p.file == nil {
		return nil
	}
	defer func() { err = errors.Join(err, p.file.Close()) }()
	if err := p.spool.Flush(); err != nil {
		return err
	}
	// Plain values in pages of version 1, packed by Snappy, are what every reader knows.
	out := parquet.NewWriter(w, p.schema(), parquet.DefaultEncoding(&parquet.Plain), parquet.DataPageVersion(1),
		parquet.Compression(&parquet.Snappy), parquet.PageBufferSize(pageBytes),
		parquet.MaxRowsPerRowGroup(int64(1+groupCells/max(1, len(p.names)))))
	spooled := bufio.NewReader(io.NewSectionReader(p.file, 0, math.MaxInt64))
	row := make(parquet.Row, len(p.names))
	for range p.rows {
		if err := p.readRow(spooled, row); err != nil {
			return err
		}
		if _, err := out.WriteRows([]parquet.Row{row}); err != nil {
			return err
		}
	}
	return out.Close()
}

func (p *parquetWriter) readRow(spooled *bufio.Reader, row parquet.Row) error {
	for i, column := range p.types {
		value, err := readCell(spooled, column)
		if err != nil {
			return err
		}
		defined := 1
		if value.IsNull() {
			defined = 0
		}
		row[i] = value.Level(0, defined, i)
	}
	return nil
}
