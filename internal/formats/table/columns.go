package table

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"spectrad/internal/formats/decode"
	"spectrad/internal/spectrum"
)

func (c *columns) read() (*decode.File, error) {
	if err := c.checkShape(); err != nil {
		return nil, err
	}
	stated, err := c.statements(c.titles)
	if err != nil {
		return nil, err
	}
	if err := c.checkExport(stated); err != nil {
		return nil, err
	}
	title := c.heading(namesAxis)
	axis, err := c.readAxis(title, stated)
	if err != nil {
		return nil, err
	}
	spectra, err := c.spectrumColumns(title)
	if err != nil {
		return nil, err
	}
	t := &spectrum.Table{Axis: axis}
	if title >= 0 {
		heading := c.headings[title]
		if spectra, err = c.chooseByRole(t, title, spectra); err != nil {
			return nil, err
		}
		stated.fractions = stated.fractions || decode.SaysFraction(heading.cell(spectra[0]))
	}
	if t.Rows, err = c.readValues(spectra); err != nil {
		return nil, err
	}
	if err := c.readHeadings(t, spectra); err != nil {
		return nil, err
	}
	return stated.complete(t)
}

// readAxis takes the unit from the heading in the row title, or else from what the file states above it.
func (c *columns) readAxis(title int, stated statements) (spectrum.Axis, error) {
	if n := len(c.headings); n > 0 && c.export.signature == nil {
		if err := c.checkEncoding(c.headings[n-1], c.axisColumn); err != nil {
			return spectrum.Axis{}, err
		}
	}
	var headed decode.Unit
	if title >= 0 {
		headed, _ = decode.ParseAxisTitle(c.headings[title].cell(c.axisColumn))
	}
	unit, err := stated.unitWith(headed)
	if err != nil {
		return spectrum.Axis{}, err
	}
	axis, err := c.axis(c.channels, unit)
	if err != nil {
		return axis, err
	}
	if low, _ := axis.Range(); (title >= 0 || stated.wavelengths) && axis.Unit == "" && low >= lowestPosition {
		axis.Unit = spectrum.Nanometre // a wavelength, and too long for micrometres
	}
	return axis, nil
}

func (c *columns) readValues(spectra []int) (rows []spectrum.Row, err error) {
	rows = make([]spectrum.Row, len(spectra))
	for k, column := range spectra {
		rows[k] = spectrum.Row{Origin: c.name + ", " + c.columnName(column), Y: make([]float64, len(c.body))}
	}
	d := c.dialectOf(block(c.body, spectra...))
	for i, r := range c.body {
		for k, column := range spectra {
			if rows[k].Y[i], err = c.value(d, r, column); err != nil {
				return nil, err
			}
		}
	}
	return rows, nil
}

func (c *columns) checkShape() error {
	width := c.width()
	for _, r := range c.body {
		if err := c.checkWidth(r, c.body[0], width); err != nil {
			return err
		}
	}
	if r, lost := c.lostFirstPosition(); lost {
		return c.noPosition(r)
	}
	// Programs add their settings below the values, but always after a gap or a title.
	for i, r := range c.footer {
		_, isPosition := asChannel(r, c.axisColumn)
		adjoins := i == 0 && r.line == c.body[len(c.body)-1].line+1 && !isTotal(r)
		if (isPosition || adjoins) && isNumber(r.cell(c.axisColumn+1)) {
			return c.noPosition(c.footer[0])
		}
	}
	hasFraction := func(r row) bool { return strings.ContainsAny(r.text, ".eE") }
	if c.separator == ',' && width > c.axisColumn+2 && !c.isHeadedThroughout() && !slices.ContainsFunc(c.body, hasFraction) {
		return fmt.Errorf("%s: these commas may be decimal ones as well as separators; "+
			"save the table with decimal points or with semicolons, or give each column a heading", c.lineName(c.body[0]))
	}
	return nil
}

// lostFirstPosition returns the last heading if it is rather the first row of values. Whole numbers at the very top may be ids.
func (c *columns) lostFirstPosition() (row, bool) {
	n := len(c.headings)
	if n == 0 {
		return row{}, false
	}
	r := c.headings[n-1]
	value := r.cell(c.axisColumn + 1)
	unlikeID := strings.ContainsAny(value, ".,")
	if n > 1 {
		unlikeID = titlesAxis(c.headings[n-2].cell(c.axisColumn))
	}
	return r, unlikeID && isNumber(value) && lostPosition.MatchString(r.cell(c.axisColumn))
}

func (c *columns) noPosition(r row) error {
	return c.errorAt(r, c.axisColumn, "%s", dialect{mark: point}.complaint(r.cell(c.axisColumn)))
}

// isHeadedThroughout reports whether a heading vouches for the number of columns.
func (c *columns) isHeadedThroughout() bool {
	title := c.heading(namesAxis)
	if title >= 0 && c.headings[title].len() > c.axisColumn+1 {
		return c.headings[title].len() == c.width()
	}
	return slices.ContainsFunc(c.headings, func(r row) bool { return r.len() == c.width() })
}

// spectrumColumns leaves out columns without a number, and the copies of the axis that some programs put before each spectrum.
func (c *columns) spectrumColumns(title int) ([]int, error) {
	var spectra []int
	for column := c.axisColumn + 1; column < c.width(); column++ {
		differs := slices.IndexFunc(c.body, func(r row) bool { return r.cell(column) != r.cell(c.axisColumn) })
		switch {
		case !slices.ContainsFunc(c.body, func(r row) bool { return isNumber(r.cell(column)) }):
		case differs < 0 && column < c.width()-1:
		case differs >= 0 && title >= 0 && namesAxis(c.headings[title].cell(column)):
			return nil, c.errorAt(c.body[differs], column, "this axis differs from the first; save these spectra in separate files")
		default:
			spectra = append(spectra, column)
		}
	}
	if len(spectra) == 0 {
		return nil, fmt.Errorf("%s: there are no values beside the axis", c.lineName(c.body[0]))
	}
	return spectra, nil
}

// readHeadings takes the quantity, the names and further columns from the rows above the values.
func (c *columns) readHeadings(t *spectrum.Table, spectra []int) error {
	var rows []row
	for i, r := range c.headings {
		if i == 0 && c.unnamed {
			continue
		}
		quantity, err := c.quantityIn(r, spectra)
		if err != nil {
			return err
		}
		if quantity != "" {
			t.Quantity = quantity
		} else if r.len() > spectra[0] {
			rows = append(rows, r)
		}
	}
	names := c.namesRow(rows, spectra)
	for i, r := range rows {
		// Above a lone spectrum, any line of settings has the width of the table.
		if len(spectra) == 1 && (names < 0 || i < names) {
			continue
		}
		title, err := c.text(r, c.axisColumn)
		if err != nil {
			return err
		}
		if i == names {
			title = idColumn
		}
		column, err := c.newColumn(title, len(spectra), func(k int) (row, int) { return r, spectra[k] })
		switch {
		case err != nil:
			return err
		case i == names:
			for k, name := range column.Text {
				t.Rows[k].Name = name
			}
		case title != "":
			t.Columns = append(t.Columns, column)
		}
	}
	return nil
}

var noName = regexp.MustCompile(`^(y|values?|data|signal|intensity(au)?)$`)

// namesRow returns the heading that names the spectra, or -1.
func (c *columns) namesRow(rows []row, spectra []int) int {
	for _, namesThem := range []func(row) bool{
		func(r row) bool { return namesSamples(r.cell(c.axisColumn)) },
		func(r row) bool {
			return titlesAxis(r.cell(c.axisColumn)) && !noName.MatchString(decode.Key(r.cell(spectra[0])))
		},
		func(r row) bool {
			return len(spectra) > 1 && r.count(isNumber) == 0 && !titlesAxis(r.cell(c.axisColumn))
		},
	} {
		if i := slices.IndexFunc(rows, namesThem); i >= 0 {
			return i
		}
	}
	return -1
}

// titlesAxis reports whether a cell could stand over the axis.
func titlesAxis(cell string) bool {
	_, ok := decode.ParseAxisTitle(cell)
	return ok || cell == ""
}

// quantityIn returns the quantity that heads every spectrum, if r is such a row.
func (c *columns) quantityIn(r row, spectra []int) (spectrum.Quantity, error) {
	corner := r.cell(c.axisColumn)
	if !titlesAxis(corner) {
		return "", nil
	}
	// A is absorbance in "cm-1,A", and a sample in "wavelength,A".
	_, terse := decode.ParseUnit(corner)
	quantity := decode.ParseQuantity(r.cell(spectra[0]))
	other := -1
	for _, column := range spectra {
		q := decode.ParseQuantity(r.cell(column))
		if q == "" || r.cell(column) == "a" || (r.cell(column) == "A" && !terse) {
			return "", nil
		}
		if q != quantity {
			other = column
		}
	}
	if other >= 0 {
		return "", c.errorAt(r, other, "%q is another quantity than %q; keep one of them", r.cell(other), r.cell(spectra[0]))
	}
	return quantity, nil
}
