package table

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"spectrad/internal/formats/decode"
	"spectrad/internal/spectrum"
)

// statements are what the lines above a table say of it.
type statements struct {
	unit     decode.Unit
	quantity spectrum.Quantity
	// wavelengths is set if the axis is called so, with or without a unit.
	wavelengths bool
	// fractions is set if the values are known not to be percent.
	fractions bool
	// channels is the declared length, or 0.
	channels int
	// raw is set if the file was measured as counts. The export may still be of their ratio.
	raw bool
	// excited is set if the file records the laser of a Raman instrument.
	excited bool
}

// The keys of headers, as decode.Key gives them.
var (
	unitKey     = regexp.MustCompile(`^(x(axis)?(units?|label|mode)|xaxis|wavelengthunits?|axisunit1|column1)$`)
	quantityKey = regexp.MustCompile(`^(y(axis)?(units?|label|mode)|yaxis|(measurement|measuring|photometric|data)mode|spectrumfileis)$`)
	kindKey     = regexp.MustCompile(`^((data|spectrum|measurement)type|technique)$`)
	lengthKey   = regexp.MustCompile(`^(npoints|channels|numberofxvalues|numberofpixelsin(processedspectrum|spectrum|file))$`)
	laserKey    = regexp.MustCompile(`^(laser|excitation|laserwavelength|excitationwavelength)(nm)?$`)
)

var (
	// entry splits a line into its key and its value. ViewSpec alone says it in a sentence.
	entry = regexp.MustCompile(`^[\s#;"]*(Spectrum file is|[^:=,;\t]{1,60}?)"?(?:\s*[:=,;\t]|\b (reflectance|raw) data)[\s:=,;"]*([^\t;"]*)`)
	shift = regexp.MustCompile(`(?i)raman[ _]?shift|拉曼位移|\brel\. ?(1/cm|cm-1)`)
)

// checkShift refuses a text that names the axis of a Raman spectrum, which would pass for an infrared one.
func checkShift(text string) error {
	if shift.MatchString(text) {
		return decode.Foreign("a Raman spectrum")
	}
	return nil
}

// statements reads the grid's notes and the given rows.
func (g *grid) statements(titles []row) (statements, error) {
	lines := slices.Clone(g.notes)
	between := "\t"
	if g.separator == ' ' {
		between = " "
	}
	for _, r := range titles {
		lines = append(lines, strings.Join(slices.Collect(r.all), between))
	}
	s := statements{fractions: g.export.fractions}
	for _, line := range lines {
		if err := checkShift(line); err != nil {
			return s, err
		}
		// A title such as "Reflectance" states the quantity too.
		key := "yunits"
		value := strings.Trim(line, "# \n")
		if parts := entry.FindStringSubmatch(line); parts != nil {
			key = decode.Key(parts[1])
			value = strings.Trim(parts[2]+parts[3], ", \n")
		} else if role, _ := decode.RoleOf(value); role != decode.Result {
			continue
		}
		if err := s.note(key, value); err != nil {
			return s, err
		}
	}
	if s.unit == (decode.Unit{}) && !s.wavelengths {
		s.unit = g.export.unit
	}
	s.quantity = cmp.Or(s.quantity, g.export.quantity)
	return s, nil
}

func (s *statements) note(key, value string) error {
	switch {
	case unitKey.MatchString(key):
		if notSpectral.MatchString(decode.Key(value)) {
			return decode.Foreign(fmt.Sprintf("a measurement whose axis is %.40q", value))
		}
		return s.take(value)
	case key == "y2units":
		return errors.New("the file has several signals of one sample, such as CD and HT; export only the spectrum")
	case quantityKey.MatchString(key):
		s.raw = s.raw || value == "raw"
		return s.take(value)
	case kindKey.MatchString(key):
		return decode.CheckKind(value)
	case lengthKey.MatchString(key):
		s.channels, _ = strconv.Atoi(value) // anything else declares nothing
	case laserKey.MatchString(key):
		s.excited = s.excited || strings.ContainsAny(value, "123456789")
	}
	return nil
}

// notSpectral matches the axes that spectrometers' programs offer beside wavelengths and wavenumbers.
var notSpectral = regexp.MustCompile(`^(pixels?|time.*|s|sec|seconds?|min|minutes?|ev|[gt]hz|gigahertz|temperature.*|deg.*)$`)

// take notes the unit or the quantity that each label names.
func (s *statements) take(labels ...string) error {
	if err := decode.CheckKind(labels...); err != nil {
		return err
	}
	for _, label := range labels {
		unit, isAxis := decode.ParseAxisTitle(label)
		if isAxis && decode.Key(label) != "x" && decode.Key(label) != "xaxis" {
			s.wavelengths = unit == decode.Unit{}
		}
		var err error
		if s.unit, err = s.unitWith(unit); err != nil {
			return err
		}
		if role, quantity := decode.RoleOf(label); role == decode.Result {
			if s.quantity, err = agree(s.quantity, quantity); err != nil {
				return err
			}
			s.fractions = s.fractions || decode.SaysFraction(label)
		}
	}
	return nil
}

// unitWith returns the unit that is stated or headed.
func (s *statements) unitWith(headed decode.Unit) (decode.Unit, error) {
	if headed != (decode.Unit{}) && s.unit != (decode.Unit{}) && headed != s.unit {
		return headed, fmt.Errorf("the file gives its axis two units, %s and %s; correct one", s.unit, headed)
	}
	return cmp.Or(headed, s.unit), nil
}

// agree returns the more exact of two statements, of which either may be empty.
func agree(a, b spectrum.Quantity) (spectrum.Quantity, error) {
	switch {
	case a == "" || a == b || a+"%" == b:
		return b, nil
	case b == "" || b+"%" == a:
		return a, nil
	}
	return "", fmt.Errorf("the file calls its values both %s and %s; correct one, or save them in separate files", a, b)
}

// complete gives t the quantity that its headings, its columns and the statements agree on.
func (s *statements) complete(t *spectrum.Table) (*decode.File, error) {
	sure, err := takeTerms(t)
	if err != nil {
		return nil, err
	}
	if t.Quantity, err = agree(s.quantity, t.Quantity); err != nil {
		return nil, err
	}
	if t.Quantity == "" && s.raw && isMostlyAbove(t.Rows[0].Y, highestPercent) {
		t.Quantity = spectrum.Counts
	}
	if _, err := t.Quantity.Converter(spectrum.Absorbance); err != nil && s.excited && t.Axis.Unit != spectrum.Nanometre {
		return nil, decode.Foreign("a Raman spectrum, by the laser that it records")
	}
	return &decode.File{Tables: []*spectrum.Table{t}, SureOfFractions: sure || s.fractions}, nil
}

// highestPercent is above any ratio but noise and glints.
const highestPercent = 150

func isMostlyAbove(y []float64, level float64) bool {
	above := 0
	for _, v := range y {
		if v > level {
			above++
		}
	}
	return 2*above > len(y)
}
