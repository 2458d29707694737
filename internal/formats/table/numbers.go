package table

import (
	"fmt"
	"iter"
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/width"

	"spectrad/internal/formats/decode"
)

// mark is a decimal mark.
type mark byte

const (
	point mark = '.'
	comma mark = ','
)

func (m mark) other() mark { return point + comma - m }

func (m mark) String() string {
	if m == comma {
		return "comma"
	}
	return "point"
}

var (
	// grouped matches numbers with thousands set apart, by their decimal mark.
	grouped = map[mark]*regexp.Regexp{
		point: regexp.MustCompile(`^[-+]?[1-9]\d{0,2}((,\d{3})+|( \d{3})+|('\d{3})+)(\.\d+)?$`),
		comma: regexp.MustCompile(`^[-+]?[1-9]\d{0,2}((\.\d{3})+|( \d{3})+|('\d{3})+)(,\d+)?$`),
	}
	typography = strings.NewReplacer("\u00a0", " ", "\u202f", " ", "\u2009", " ", "−", "-", "’", "'")
)

// plain reads a finite decimal number that has no thousands separators.
func (m mark) plain(cell string) (float64, bool) {
	for i := range len(cell) {
		// ParseFloat would also take "NaN", "Inf" and hexadecimal.
		if c := cell[i]; (c < '0' || c > '9') && c != byte(m) && c != '-' && c != '+' && c|0x20 != 'e' {
			return 0, false
		}
	}
	if m == comma {
		cell = strings.Replace(cell, ",", ".", 1)
	}
	v, err := strconv.ParseFloat(cell, 64)
	return v, err == nil
}

// parse reads a number in any of the ways that spreadsheets display one.
func (m mark) parse(cell string) (float64, bool) {
	if cell == "" || (cell[0] > '9' && cell[0] < utf8.RuneSelf) {
		return 0, false
	}
	if v, ok := m.plain(cell); ok {
		return v, true
	}
	if len(cell) != utf8.RuneCountInString(cell) {
		cell = typography.Replace(width.Narrow.String(cell))
	}
	if grouped[m].MatchString(cell) {
		cell = strings.Map(func(r rune) rune {
			if r == rune(m.other()) || r == ' ' || r == '\'' {
				return -1
			}
			return r
		}, cell)
	}
	return m.plain(cell)
}

func isNumber(cell string) bool {
	_, ok := point.parse(cell)
	if !ok {
		_, ok = comma.parse(cell)
	}
	return ok
}

// twoWays reports whether a cell is one number by one mark and another by the other, as 1,234 is.
func twoWays(cell string) bool {
	a, okA := point.parse(cell)
	b, okB := comma.parse(cell)
	return okA && okB && a != b
}

// ballot counts the cells that only one mark can read.
type ballot struct{ points, commas int }

func vote(cells iter.Seq[string]) (b ballot) {
	const enough = 200
	for cell := range cells {
		if !strings.ContainsAny(cell, ".,") {
			continue
		}
		_, byPoint := point.parse(cell)
		_, byComma := comma.parse(cell)
		if byPoint && !byComma {
			b.points++
		} else if byComma && !byPoint {
			b.commas++
		}
		if b.points+b.commas == enough {
			break
		}
	}
	return b
}

// winner is 0 if no cell has shown a mark.
func (b ballot) winner() mark {
	switch {
	case b.commas > b.points:
		return comma
	case b.points > 0:
		return point
	}
	return 0
}

// dialect reads cells that belong together, such as a column or all the
// spectra, with one decimal mark.
type dialect struct {
	mark mark
	// groups reports whether a lone separator, as in 1,234, may be taken to set thousands apart.
	groups func() bool
}

// dialectOf chooses the mark that the cells show, or else the rest of the
// file, or else that goes with its separator.
func (g *grid) dialectOf(cells iter.Seq[string]) dialect {
	m := vote(cells).winner()
	switch {
	case m != 0:
	case g.mark != 0:
		m = g.mark
	case g.separator == ';':
		m = comma
	default:
		m = point
	}
	groups := sync.OnceValue(func() bool {
		for cell := range cells {
			if _, ok := m.parse(cell); ok && strings.ContainsRune(cell, rune(m.other())) && !twoWays(cell) {
				return true
			}
		}
		return false
	})
	return dialect{mark: m, groups: groups}
}

// number returns NaN for a cell that is no number, or not surely one.
func (d dialect) number(cell string) float64 {
	v, ok := d.mark.parse(cell)
	if !ok || (strings.IndexByte(cell, byte(d.mark.other())) >= 0 && twoWays(cell) && !d.groups()) {
		return math.NaN()
	}
	return v
}

// complaint says why number gave NaN.
func (d dialect) complaint(cell string) string {
	switch {
	case cell == "":
		return "the cell is empty; give each channel its position"
	case !isNumber(cell):
		return fmt.Sprintf("%.40q is not a number", cell)
	case twoWays(cell):
		small, _ := d.mark.other().parse(cell)
		large, _ := d.mark.parse(cell)
		return fmt.Sprintf("%q could be %g or %g; save the table with decimal points, commas between cells and no thousands separators",
			cell, small, large)
	}
	return fmt.Sprintf("%q has a decimal %s, but other values have a decimal %s; use one of them throughout", cell, d.mark.other(), d.mark)
}

// isMissing reports whether a cell is a missing value as R, pandas, MATLAB or Excel write one.
// Case counts, since Na is sodium.
func isMissing(cell string) bool {
	switch cell {
	case "", "NA", "N/A", "n/a", "<NA>", "NaN", "nan", "NAN", "#N/A", "#NA", "#NV":
		return true
	}
	return false
}

// undefined matches what programs write for a division by zero or its logarithm.
var undefined = regexp.MustCompile(`(?i)^[-+]?(inf(inity)?|∞|nan(\(ind\))?|1[.,]#(inf|ind|qnan)\d*|#div/0!|#num!)$`)

// isValue reports whether a cell can stand among the values of a spectrum.
func isValue(cell string) bool {
	return isMissing(cell) || isNumber(cell) || undefined.MatchString(cell)
}

// value reads a cell of a spectrum, which is NaN if it is missing.
func (g *grid) value(d dialect, r row, column int) (float64, error) {
	cell := r.cell(column)
	v := d.number(cell)
	if math.IsNaN(v) && !isMissing(cell) && !undefined.MatchString(cell) {
		return 0, g.errorAt(r, column, "%s", d.complaint(cell))
	}
	if decode.IsDeleted(v) {
		return math.NaN(), nil
	}
	return v, nil
}
