package library

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"

	"spectrad/internal/spectrum"
	"spectrad/internal/train/dataset"
	"spectrad/pipeline"
)

// cells finds what a table says of the rows of a set that was made from it.
type cells struct {
	table  *spectrum.Table
	spec   *pipeline.Spec
	places map[*spectrum.Row]int
	// specimens and labels have no cells if the table lacks them.
	specimens, labels spectrum.Column
}

func newCells(table *spectrum.Table, spec *pipeline.Spec) cells {
	c := cells{table: table, spec: spec, places: map[*spectrum.Row]int{}}
	for i := range table.Rows {
		c.places[&table.Rows[i]] = i
	}
	group := spec.Training.Group
	if spectrum.SameName(group, spectrum.SpecimenColumn) {
		group = "" // the default, under which vouchers fill the gaps
	}
	c.specimens, _ = dataset.FindGroup(table, group) // the set was grouped by it
	c.labels, _ = table.Column(spec.Target)
	return c
}

func (c cells) cell(column spectrum.Column, row *spectrum.Row) string {
	if column.Text == nil {
		return ""
	}
	return column.Text[c.places[row]]
}

func (c cells) placesOf(d *dataset.Set) []int {
	places := make([]int, d.Rows())
	for i, row := range d.Source {
		places[i] = c.places[row]
	}
	return places
}

// specimen names a row that has no specimen after itself.
func (c cells) specimen(row *spectrum.Row) string { return cmp.Or(c.cell(c.specimens, row), row.Name) }

func (c cells) sample(row *spectrum.Row) Sample {
	return Sample{Sample: row.Name, Specimen: c.specimen(row), Label: c.cell(c.labels, row), Origin: row.Origin}
}

func (c cells) names(d *dataset.Set) Names {
	names := Names{Labels: c.spec.Labels()}
	for _, row := range d.Source {
		names.Specimens = append(names.Specimens, c.specimen(row))
	}
	return names
}

// NamesOf names the specimens and classes of a set that dataset.FromTable made, with its spec, of a table.
func NamesOf(table *spectrum.Table, spec *pipeline.Spec, d *dataset.Set) Names {
	return newCells(table, spec).names(d)
}

// Digest is the SHA-256 of a library's spectra and cells, in their order. It is the same wherever the library lies.
func Digest(table *spectrum.Table) string {
	hash := sha256.New()
	// Writing to a hash cannot fail.
	_ = binary.Write(hash, binary.LittleEndian, table.Axis.X)
	for _, row := range table.Rows {
		fmt.Fprintf(hash, "%q", row.Name)
		_ = binary.Write(hash, binary.LittleEndian, row.Y)
	}
	for _, c := range table.Columns {
		fmt.Fprintf(hash, "%q%q", c.Name, c.Text)
	}
	return hex.EncodeToString(hash.Sum(nil))
}
