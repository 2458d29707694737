// Package analysis opens a model up for a researcher, and explores a table by principal components. It gives tables
// that R and pandas read. All that it says of a model is read from the model's own steps, so it holds after a transfer or an adjustment.
package analysis

import (
	"errors"
	"io"
	"iter"
	"slices"

	"spectrad/internal/formats/table"
)

// Table has a row for each observation. Its rows are made as they are written, and are good until the next.
type Table struct {
	// Name goes into the file's.
	Name   string
	header []any
	rows   iter.Seq[[]any]
}

// The names of the tables.
const (
	coefficientsTable  = "coefficients"
	contributionsTable = "contributions"
	crossValidation    = "cv"
	curvesTable        = "curves"
	loadingsTable      = "loadings"
	preprocessedTable  = "preprocessed"
	scoresTable        = "scores"
	splitTable         = "split"
	testTable          = "test"
	varianceTable      = "variance"
	vipTable           = "vip"
	wavelengthsTable   = "wavelengths"
)

// Names are those of all the tables that there may be.
var Names = []string{
	coefficientsTable, contributionsTable, crossValidation, curvesTable, loadingsTable, preprocessedTable,
	scoresTable, splitTable, testTable, varianceTable, vipTable, wavelengthsTable,
}

func (t Table) Write(w io.Writer, format table.Format) (err error) {
	out := table.NewWriter(w, format)
	defer func() { err = errors.Join(err, out.Close()) }()
	if err := out.Write(t.header...); err != nil {
		return err
	}
	for row := range t.rows {
		if err := out.Write(row...); err != nil {
			return err
		}
	}
	return nil
}

// listed is a table that is small enough to hold.
func listed(name string, rows [][]any, header ...any) Table {
	return Table{Name: name, header: header, rows: slices.Values(rows)}
}

func appendNumbers(cells []any, numbers []float64) []any {
	for _, number := range numbers {
		cells = append(cells, number)
	}
	return cells
}
