package table

import (
	"math"
	"regexp"
	"slices"

	"spectrad/internal/formats/decode"
)

// columns is a table that has the axis in one column and a spectrum in each of those after it.
type columns struct {
	*grid
	axisColumn int
	channels   []channel
	// headings are the rows above the values that belong to the table, and footer is all below them.
	headings, body, footer []row
	// titles are all the rows above the values.
	titles []row
	// unnamed is set if the first heading has the roles of the columns, and so no names.
	unnamed bool
}

// namesAxis reports whether a heading can only be that of an axis, which "x" need not be.
func namesAxis(cell string) bool {
	_, ok := decode.ParseAxisTitle(cell)
	return ok && decode.Key(cell) != "x"
}

var sampleHeading = regexp.MustCompile(`^(id|name|sample(s|id|name|no|nr|number|code)?|样品(名称?|编号)?|样本(名称?|编号)?)$`)

func namesSamples(cell string) bool { return sampleHeading.MatchString(decode.Key(cell)) }

// findColumns returns nil if the samples are in rows, under the given header.
func (g *grid) findColumns(header int) (*columns, error) {
	c := g.columnsFrom(g.findAxisColumn())
	if c == nil {
		return nil, nil
	}
	inColumns, err := c.isLikely(g.likelyAxis(channelsIn(g.rows[header])))
	if err != nil {
		return nil, err
	}
	if !inColumns {
		return nil, nil
	}
	return c, nil
}

// findAxisColumn returns the first column in use, or the second if that is
// headed as the axis and follows an index.
func (g *grid) findAxisColumn() int {
	rows := g.rows[:min(len(g.rows), lookAhead)]
	first := typicalRow(rows).find(isFilled)
	for _, r := range rows {
		if namesAxis(r.cell(first)) {
			break
		}
		if namesAxis(r.cell(first+1)) && r.len() > first+2 {
			return first + 1
		}
	}
	return first
}

// columnsFrom finds the rows that have a position in the axis column and numbers after it.
func (g *grid) columnsFrom(axisColumn int) *columns {
	isPosition := func(r row) bool {
		_, ok := asChannel(r, axisColumn)
		return ok
	}
	start := slices.IndexFunc(g.rows[:min(len(g.rows), lookAhead)], func(r row) bool {
		next := r.cell(axisColumn + 1)
		return isPosition(r) && ((next != "" && isValue(next)) || (isNumber(r.cell(r.len()-1)) && r.len() > axisColumn+1))
	})
	if start < 0 {
		return nil
	}
	for start > 0 && isPosition(g.rows[start-1]) && g.rows[start-1].fields > axisColumn+1 {
		start--
	}
	c := &columns{grid: g, axisColumn: axisColumn}
	for _, r := range g.rows[start:] {
		channel, ok := asChannel(r, axisColumn)
		if !ok {
			break
		}
		c.channels = append(c.channels, channel)
	}
	end := start + len(c.channels)
	c.body = g.rows[start:end]
	c.footer = g.rows[end:]
	width := c.width()
	top := start
	for top > 0 {
		r := g.rows[top-1]
		sparse := 2*r.count(isFilled) <= width-axisColumn
		if sparse && r.len() != width && !namesAxis(r.cell(axisColumn)) {
			break
		}
		top--
	}
	c.titles = g.rows[:start]
	c.headings = withUnits(g.rows[top:start], axisColumn)
	return c
}

// width looks at two rows and the heading, so that missing values do not narrow the table.
func (c *columns) width() int {
	width := max(c.body[0].len(), c.body[len(c.body)/2].len())
	if n := len(c.headings); n > 0 && (c.separator == 0 || c.headings[n-1].len() <= c.body[0].fields) {
		return max(width, c.headings[n-1].len())
	}
	return width
}

// heading returns the lowest of the headings whose cell in the axis column is wanted, or -1.
func (c *columns) heading(wanted func(string) bool) int {
	for i := len(c.headings) - 1; i >= 0; i-- {
		if wanted(c.headings[i].cell(c.axisColumn)) {
			return i
		}
	}
	return -1
}

// isLikely weighs the axis column against across, the axis that the header would be.
func (c *columns) isLikely(across []float64) (bool, error) {
	down := c.likelyAxis(c.channels)
	pair := c.width() == c.axisColumn+2
	if c.hasTextColumn() {
		// Remarks may stand beside the spectra, but a label for each row means samples in rows.
		return c.heading(namesAxis) >= 0 && down != nil && across == nil && len(c.footer) == 0, nil
	}
	if n := len(c.headings); n > 0 && (down != nil || pair) {
		if err := decode.CheckKind(c.headings[n-1].cell(c.axisColumn)); err != nil {
			return false, err
		}
	}
	ids := c.heading(namesSamples)
	switch {
	case c.heading(namesAxis) >= 0:
		return down != nil || across == nil, nil
	case len(c.headings) == 0 && pair:
		// Unless the first row is a header of two channels, with values below it.
		return across == nil || len(c.body) == 1 || c.likelyAxis(c.channels[:2]) != nil, nil
	case len(c.headings) == 0 && across == nil:
		return down != nil || len(c.footer) == 0, nil
	case pair && c.heading(func(cell string) bool { return decode.Key(cell) == "x" }) >= 0:
		return true, nil
	case down == nil:
		return false, nil
	case ids >= 0 && c.hasLabelsBelow(ids):
		return true, nil
	case across == nil:
		return c.isSmooth() || (ids < 0 && evenlySpaced(down)), nil
	case len(c.headings) > 0 && c.heading(isFilled) >= 0:
		return false, nil
	case (len(down) >= longRun) == (len(across) >= longRun):
		return false, errEitherWay
	}
	return len(down) >= longRun, nil
}

// hasTextColumn reports whether a column holds labels, as only a table of samples in rows does.
func (c *columns) hasTextColumn() bool {
	for column := range c.width() {
		isText := func(r row) bool { return !isValue(r.cell(column)) }
		if column != c.axisColumn && len(c.body) > 1 && isText(c.body[0]) && isText(c.body[len(c.body)-1]) {
			return true
		}
	}
	return false
}

func (c *columns) hasLabelsBelow(heading int) bool {
	return slices.ContainsFunc(c.headings[heading+1:], func(r row) bool { return r.count(isNumber) == 0 })
}

// isSmooth reports whether values follow on from those above them, as
// channels do and the features of separate samples do not.
func (c *columns) isSmooth() bool {
	const probes = 8
	if len(c.body) < longRun {
		return false
	}
	for column := c.axisColumn + 1; column < min(c.width(), c.axisColumn+1+probes); column++ {
		d := c.dialectOf(block(c.body, column))
		var near, far float64
		for i, r := range c.body[1:] {
			v := d.number(r.cell(column))
			a := d.number(c.body[i].cell(column))
			b := d.number(c.body[(i+1+len(c.body)/2)%len(c.body)].cell(column))
			if !math.IsNaN(v + a + b) {
				near += math.Abs(v - a)
				far += math.Abs(v - b)
			}
		}
		if 2*near > far {
			return false
		}
	}
	return true
}
