// Package table reads tables of samples.
package table

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"spectrad/internal/spectrum"
)

// Parse reads a comma-separated table with a row per sample.
func Parse(name string, data []byte) (*spectrum.Table, error) {
	r := csv.NewReader(bytes.NewReader(data))
	header, err := r.Read()
	if err != nil {
		return nil, fmt.Errorf("%s: reading the header: %w", name, err)
	}
	t := new(spectrum.Table)
	id := -1
	var channels, others []int
	for i, h := range header {
		number, inNanometres := strings.CutSuffix(strings.TrimSpace(h), "nm")
		x, err := strconv.ParseFloat(strings.TrimSpace(strings.TrimPrefix(number, "X")), 64)
		switch {
		case err == nil:
			channels, t.Axis.X = append(channels, i), append(t.Axis.X, x)
			if inNanometres {
				t.Axis.Unit = spectrum.Nanometre
			}
		case spectrum.Fold(h) == "id":
			id = i
		default:
			others, t.Columns = append(others, i), append(t.Columns, spectrum.Column{Name: strings.TrimSpace(h)})
		}
	}
	if err := t.Axis.Validate(); err != nil && len(channels) > 0 {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	for {
		cells, err := r.Read()
		if errors.Is(err, io.EOF) {
			return t, nil
		} else if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		line, _ := r.FieldPos(0)
		row := spectrum.Row{Name: strconv.Itoa(len(t.Rows) + 1), Origin: fmt.Sprintf("%s, line %d", name, line), Y: make([]float64, len(channels))}
		if id >= 0 {
			row.Name = strings.TrimSpace(cells[id])
		}
		for k, i := range channels {
			if row.Y[k] = number(cells[i]); math.IsNaN(row.Y[k]) {
				return nil, fmt.Errorf("%s, column %d: %q is not a number", row.Origin, i+1, cells[i])
			}
		}
		for k, i := range others {
			c := &t.Columns[k]
			c.Text, c.Numbers = append(c.Text, strings.TrimSpace(cells[i])), append(c.Numbers, number(cells[i]))
		}
		t.Rows = append(t.Rows, row)
	}
}

func number(cell string) float64 {
	v, err := strconv.ParseFloat(strings.TrimSpace(cell), 64)
	if err != nil || math.IsInf(v, 0) {
		return math.NaN()
	}
	return v
}
