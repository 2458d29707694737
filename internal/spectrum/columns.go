package spectrum

import (
	"slices"
	"strings"
)

// The columns of a library that have a meaning of their own. Any others are kept as they are.
const (
	// SpecimenColumn ties together the samples of one specimen.
	SpecimenColumn = "specimen"
	// VoucherColumn has the specimen's number in a collection. It names a specimen that has no other name.
	VoucherColumn = "voucher"
	// ExcludedColumn gives the reason why a sample is not to be learnt from.
	ExcludedColumn = "excluded"
	// ProtectedColumn says what protects a sample's species, as in "CITES II".
	ProtectedColumn = "protected"
)

// IsMarked reports whether a cell of the column excluded or protected says anything but no.
func IsMarked(cell string) bool {
	word := strings.TrimRight(Fold(cell), ".")
	return !slices.Contains([]string{"", "-", "0", "n", "no", "none", "false", "na", "n/a", "nan", "否"}, word)
}

// FilledColumn returns a column that has the same cell in each of its rows.
func FilledColumn(name, text string, number float64, rows int) Column {
	return Column{Name: name, Text: slices.Repeat([]string{text}, rows), Numbers: slices.Repeat([]float64{number}, rows)}
}

// KeepRows drops all rows but the given ones.
func (t *Table) KeepRows(rows []int) {
	t.Rows = pick(t.Rows, rows)
	for i, c := range t.Columns {
		t.Columns[i] = Column{Name: c.Name, Text: pick(c.Text, rows), Numbers: pick(c.Numbers, rows)}
	}
}

func pick[T any](values []T, places []int) []T {
	picked := make([]T, len(places))
	for i, place := range places {
		picked[i] = values[place]
	}
	return picked
}
