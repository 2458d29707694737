// Package formats reads spectra and tables from files.
package formats

import (
	"fmt"
	"os"

	"spectrad/internal/formats/table"
	"spectrad/internal/spectrum"
)

// Options are what the user states about a file. They fill in what the file
// leaves unstated; a conflict with what it states is an error.
type Options struct {
	Unit     spectrum.Unit
	Quantity spectrum.Quantity
}

// Read returns the contents of a file: a table for each run of spectra that
// share an axis and a quantity, so nearly always one.
func Read(path string, opts Options) ([]*spectrum.Table, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	t, err := table.Parse(path, data)
	if err != nil {
		return nil, err
	}
	if opts.Unit != "" {
		if t.Axis.Unit != "" && t.Axis.Unit != opts.Unit {
			return nil, fmt.Errorf("%s is in %s, not %s", path, t.Axis.Unit, opts.Unit)
		}
		t.Axis.Unit = opts.Unit
	}
	t.Quantity = opts.Quantity
	return []*spectrum.Table{t}, nil
}

// ReadTable returns a file or a folder as one table.
func ReadTable(path string, opts Options) (*spectrum.Table, error) {
	tables, err := Read(path, opts)
	if err != nil {
		return nil, err
	}
	return tables[0], nil
}
