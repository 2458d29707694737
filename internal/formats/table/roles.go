package table

import (
	"regexp"
	"slices"
	"strings"

	"spectrad/internal/formats/decode"
	"spectrad/internal/spectrum"
)

var bracketed = regexp.MustCompile(`^[(\[].*[)\]]$`)

// withUnits joins a last row of units to the headings above it, so that "Wave" over "[nm]" reads as "Wave [nm]".
func withUnits(headings []row, axisColumn int) []row {
	n := len(headings)
	if n < 2 {
		return headings
	}
	names := headings[n-2]
	units := headings[n-1]
	_, isUnit := decode.ParseUnit(units.cell(axisColumn))
	if !isUnit || !namesAxis(names.cell(axisColumn)+" "+units.cell(axisColumn)) {
		return headings
	}
	cells := make([]string, max(names.len(), units.len()))
	for i := range cells {
		unit := units.cell(i)
		if unit != "" && !bracketed.MatchString(unit) {
			unit = "[" + unit + "]"
		}
		cells[i] = names.cell(i)
		// A sample keeps its bare name, and the row of units then gives the quantity.
		if role, _ := decode.RoleOf(cells[i]); i == axisColumn || role != decode.Named || namesAxis(cells[i]) {
			cells[i] = strings.TrimSpace(cells[i] + " " + unit)
		} else if i > axisColumn {
			return headings
		}
	}
	return append(slices.Clone(headings[:n-2]), newRow(names.line, cells))
}

// chooseByRole leaves out the dark, reference and raw columns beside a sample's own, by their headings in
// the row title. If the heading of what is left is a role, it gives t its quantity and names no sample.
func (c *columns) chooseByRole(t *spectrum.Table, title int, spectra []int) ([]int, error) {
	heading := c.headings[title]
	byRole := map[decode.Role][]int{}
	best := decode.Named
	for _, column := range spectra {
		role, _ := decode.RoleOf(heading.cell(column))
		byRole[role] = append(byRole[role], column)
		best = max(best, role)
	}
	if named := byRole[decode.Named]; named != nil && (best < decode.Derived || len(named) > len(byRole[best])) {
		return c.withoutReferences(heading, spectra, byRole)
	}
	isPlain := len(byRole[best])+len(byRole[decode.Named]) == len(spectra) && c.export.signature == nil
	if isPlain {
		return spectra, nil
	}
	if best < decode.Raw {
		return nil, c.errorAt(heading, spectra[0], "there is only a dark or a reference here, and no sample; if these are samples, rename them")
	}
	// Of two results, such as absorbance and reflectance, the program's first is taken.
	first := heading.cell(byRole[best][0])
	// In a user's own table, a column headed Sample may hold anything.
	if c.export.signature != nil || !namesSamples(first) {
		_, t.Quantity = decode.RoleOf(first)
	}
	chosen := slices.DeleteFunc(byRole[best], func(column int) bool { return heading.cell(column) != first })
	c.headings = c.headings[title:]
	c.unnamed = true
	return chosen, nil
}

// withoutReferences serves a table of named samples, where a sample too may be called Reference or Dark.
func (c *columns) withoutReferences(heading row, spectra []int, byRole map[decode.Role][]int) ([]int, error) {
	references := slices.Concat(byRole[decode.Dark], byRole[decode.Reference])
	both := byRole[decode.Dark] != nil && byRole[decode.Reference] != nil
	var dropped []int
	for _, column := range references {
		key := decode.Key(heading.cell(column))
		if both && key == "white" {
			return nil, c.errorAt(heading, column, `%q could be a sample or the white reference; head it "white reference", or rename the sample`,
				heading.cell(column))
		}
		if both || !couldBeSample.MatchString(key) {
			dropped = append(dropped, column)
		}
	}
	return slices.DeleteFunc(spectra, func(column int) bool { return slices.Contains(dropped, column) }), nil
}

var couldBeSample = regexp.MustCompile(`^(dark|white|ref|reference|wr)\d*$`)
