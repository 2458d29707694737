package decode

import (
	"math"
	"strconv"

	"spectrad/internal/spectrum"
)

// NumberColumn takes over numbers as a column. One that is not finite is a missing value.
func NumberColumn(name string, numbers []float64) spectrum.Column {
	c := spectrum.Column{Name: name, Text: make([]string, len(numbers)), Numbers: numbers}
	for i, v := range numbers {
		if math.IsNaN(v) || math.IsInf(v, 0) {
			numbers[i] = math.NaN()
			continue
		}
		c.Text[i] = strconv.FormatFloat(v, 'g', -1, 64)
	}
	return c
}

// AsTyped returns the shortest decimal number that single precision keeps as v, so 12.3 for 12.300000190734863.
func AsTyped(v float64) float64 {
	typed, _ := strconv.ParseFloat(strconv.FormatFloat(v, 'g', -1, 32), 64) // every float's text parses
	return typed
}

// IsDeleted reports whether v is the −1.23e34 with which the USGS's libraries mark a channel without a value.
func IsDeleted(v float64) bool { return v < -1.2e34 && v > -1.3e34 }
