package dataset

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"spectrad/internal/spectrum"
)

// FindValues finds the column of a model's value. Either heading may lack the unit, and a cell may end in it.
func FindValues(t *spectrum.Table, target string) (spectrum.Column, bool) {
	var headings []string
	for _, column := range t.Columns {
		headings = append(headings, column.Name)
	}
	i := slices.IndexFunc(headings, func(heading string) bool { return spectrum.SameName(heading, target) })
	if i < 0 {
		i = slices.IndexFunc(headings, func(heading string) bool { return SameValue(heading, target) })
	}
	if i < 0 {
		return spectrum.Column{}, false
	}
	column := t.Columns[i]
	column.Numbers = slices.Clone(column.Numbers)
	_, unit := SplitValueName(target)
	for row, text := range column.Text {
		if number, ok := ParseValue(text, unit); ok && math.IsNaN(column.Numbers[row]) {
			column.Numbers[row] = number
		}
	}
	return column, true
}

// speltPercent matches the heading of a table that keeps to letters, as in protein_pct.
var speltPercent = regexp.MustCompile(`(?i)^(.+?)[\s_.-]+(pct|percent)$`)

// SplitValueName is spectrum.SplitHeading, but also knows percent when it is spelt out.
func SplitValueName(heading string) (name, unit string) {
	if parts := speltPercent.FindStringSubmatch(strings.TrimSpace(heading)); parts != nil {
		return parts[1], "%"
	}
	return spectrum.SplitHeading(heading)
}

// SameValue reports whether two headings name one value, in units that do not differ as far as they are stated.
func SameValue(a, b string) bool {
	nameA, unitA := SplitValueName(a)
	nameB, unitB := SplitValueName(b)
	return spectrum.SameName(nameA, nameB) && unitsAgree(unitA, unitB)
}

func unitsAgree(a, b string) bool { return a == "" || b == "" || spectrum.SameName(a, b) }

var (
	// typedValue matches a number with either decimal mark, and what follows it.
	typedValue = regexp.MustCompile(`^([-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][-+]?\d+)?)\s*(.*)$`)
	// perhapsThousands matches 1,234, whose comma may be either mark.
	perhapsThousands = regexp.MustCompile(`^[-+]?[1-9]\d{0,2},\d{3}$`)
)

// ParseValue reads one value as a laboratory types it, such as "11,09 %". A unit after
// it must be the given one, or percent if none is given. It refuses what could be two numbers.
func ParseValue(text, unit string) (float64, bool) {
	text = strings.ReplaceAll(norm.NFKC.String(text), "−", "-")
	parts := typedValue.FindStringSubmatch(strings.TrimSpace(text))
	if parts == nil || perhapsThousands.MatchString(parts[1]) {
		return 0, false
	}
	if unit == "" {
		unit = "%"
	}
	if !unitsAgree(parts[2], unit) {
		return 0, false
	}
	number, err := strconv.ParseFloat(strings.Replace(parts[1], ",", ".", 1), 64)
	return number, err == nil
}
