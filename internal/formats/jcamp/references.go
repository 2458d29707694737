package jcamp

import (
	"errors"
	"regexp"
	"strings"

	"spectrad/internal/formats/decode"
	"spectrad/internal/spectrum"
)

// roleTitle is how Ocean Optics' programs title the blocks of one measurement.
var roleTitle = regexp.MustCompile(`(?i)(?:^|: *)((?:dark|reference|background|processed) spectrum)$`)

// role is that of a block in another program's file. Our own titles are the names of samples.
func (b *block) role() decode.Role {
	title := roleTitle.FindStringSubmatch(b.labels["TITLE"])
	if _, ours := b.labels[quantityLabel]; ours || title == nil {
		return decode.Named
	}
	role, _ := decode.RoleOf(strings.ToLower(title[1]))
	return role
}

// withoutReferences leaves out the dark and the reference beside a sample. In SpectraSuite's files
// the block called processed holds raw counts, whatever its ##YUNITS say, and is divided here.
func withoutReferences(tables []*spectrum.Table, roles []decode.Role) ([]*spectrum.Table, error) {
	var samples []*spectrum.Table
	byRole := map[decode.Role]*spectrum.Table{}
	for i, t := range tables {
		byRole[roles[i]] = t
		if roles[i] != decode.Dark && roles[i] != decode.Reference {
			samples = append(samples, t)
		}
	}
	sample := byRole[decode.Derived]
	if len(samples) == 0 {
		return tables, nil
	}
	if sample == nil {
		return samples, nil
	}
	sample.Rows[0].Name = ""
	dark := byRole[decode.Dark]
	reference := byRole[decode.Reference]
	if _, err := sample.Quantity.Converter(spectrum.Absorbance); err != nil || dark == nil || reference == nil {
		return samples, nil //nolint:nilerr // The sample is no ratio, and stays as it is.
	}
	if !dark.Axis.Equal(sample.Axis) || !reference.Axis.Equal(sample.Axis) {
		return nil, errors.New("the sample, its dark and its reference have different axes")
	}
	y := sample.Rows[0].Y
	if liesBelow(y, dark.Rows[0].Y) {
		return samples, nil
	}
	ratio, err := decode.Ratio(y, dark.Rows[0].Y, reference.Rows[0].Y, sample.Quantity)
	if err != nil {
		return nil, err
	}
	sample.Rows[0].Y = ratio
	return samples, nil
}

// liesBelow reports whether most values are under half of the dark's. Light only adds to the dark, so these are no counts.
func liesBelow(y, dark []float64) bool {
	below := 0
	for i, v := range y {
		if v < dark[i]/2 {
			below++
		}
	}
	return 2*below > len(y)
}
