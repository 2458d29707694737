package matlab

import (
	"fmt"
	"math"
	"regexp"
	"slices"

	"spectrad/internal/formats/decode"
	"spectrad/internal/spectrum"
)

var idWord = regexp.MustCompile(`^(sample)?(id|name)s?$`)

// maxLabels is the most columns of a matrix of reference values. A wider one holds something else.
const maxLabels = 32

// addLabels gives t the arrays that have an entry for each of its rows.
func addLabels(t *spectrum.Table, s spectra, arrays []array) {
	n := len(t.Rows)
	for _, a := range arrays {
		inRows := a.rows != n
		fits := a.rows == n || a.cols == n
		count := a.rows * a.cols / n
		if !fits || n == 1 || count > maxLabels || a.name == s.matrix.name || a.name == s.axis.name {
			continue
		}
		for i := range count {
			column := a.column(i, inRows)
			if count > 1 {
				column.Name = fmt.Sprint(a.name, i+1)
			}
			if !idWord.MatchString(decode.Key(a.word())) {
				t.Columns = append(t.Columns, column)
				continue
			}
			for k, name := range column.Text {
				t.Rows[k].Name = name
			}
		}
	}
}

func (a array) column(i int, inRows bool) spectrum.Column {
	if a.texts != nil {
		return spectrum.Column{Name: a.name, Text: a.texts, Numbers: slices.Repeat([]float64{math.NaN()}, len(a.texts))}
	}
	return decode.NumberColumn(a.name, a.line(i, inRows))
}
