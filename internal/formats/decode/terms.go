package decode

import (
	"math"
	"regexp"
	"strings"

	"spectrad/internal/spectrum"
)

// Unit is an axis unit as a file spells it. The zero value is the unstated unit.
type Unit struct {
	unit       spectrum.Unit
	micrometre bool
}

// The units that files use. Micrometres are read as nanometres.
var (
	Nanometres  = Unit{unit: spectrum.Nanometre}
	Micrometres = Unit{unit: spectrum.Nanometre, micrometre: true}
	Wavenumbers = Unit{unit: spectrum.Wavenumber}
)

// String is the unit as a message spells it.
func (u Unit) String() string {
	if u.micrometre {
		return "µm"
	}
	return string(u.unit)
}

// Axis takes over x as the positions of an axis.
func (u Unit) Axis(x []float64) spectrum.Axis {
	if u.micrometre {
		for i, v := range x {
			// Rounding keeps 1.001 µm from becoming 1000.9999999999999 nm.
			x[i] = math.Round(v*1e12) / 1e9
		}
	}
	return spectrum.Axis{Unit: u.unit, X: x}
}

// Span returns n evenly spaced channels from first to last.
func (u Unit) Span(first, last float64, n int) spectrum.Axis {
	x := spectrum.Even("", first, (last-first)/float64(max(n-1, 1)), n).X
	if n > 1 {
		x[n-1] = last
	}
	return u.Axis(x)
}

// punctuation is what labels vary in without changing their meaning.
var punctuation = strings.NewReplacer("(", "", ")", "", "[", "", "]", "", "{", "", "}", "",
	"^", "", "_", "", ".", "", ":", "", "#", "", "-", "", "−", "", "/", "")

// Key returns the form in which the words of a file's header are compared.
func Key(label string) string { return punctuation.Replace(spectrum.Fold(label)) }

var units = map[string]Unit{
	"nm": Nanometres, "nanometer": Nanometres, "nanometers": Nanometres, "nanometre": Nanometres, "nanometres": Nanometres,
	"μm": Micrometres, "um": Micrometres, "micron": Micrometres, "microns": Micrometres,
	"micrometer": Micrometres, "micrometers": Micrometres, "micrometre": Micrometres, "micrometres": Micrometres,
	"cm1": Wavenumbers, "1cm": Wavenumbers, "纳米": Nanometres,
}

// ParseUnit reads a bare unit, such as "1/CM", "cm⁻¹" or "NANOMETERS".
func ParseUnit(label string) (Unit, bool) {
	unit, ok := units[Key(label)]
	return unit, ok
}

var axisTitle = regexp.MustCompile(`^(?:(wavenumbers?|wn|wellenzahl|nombred.onde|波数)|` +
	`wavelengths?|wave|wl|wvl|lambda|λ|wellenlänge|longueurd.onde|longituddeonda|波长|波長|x(?:axis)?)(?:in)?,?(.*)$`)

// ParseAxisTitle reads the heading of an axis, such as "Wavelength (nm)" or
// "cm-1". A title may leave its unit unstated.
func ParseAxisTitle(label string) (Unit, bool) {
	if unit, ok := ParseUnit(label); ok {
		return unit, true
	}
	parts := axisTitle.FindStringSubmatch(Key(label))
	switch {
	case parts == nil, parts[0] == "wave": // Raman software heads its shifts so
		return Unit{}, false
	case parts[2] != "":
		unit, ok := units[parts[2]]
		return unit, ok
	case parts[1] != "":
		return Wavenumbers, true
	}
	return Unit{}, true
}

var quantityWords = map[spectrum.Quantity]string{
	spectrum.Absorbance:    "a abs absorbance absorbances absorption absorbanz extinktion log1r log1t log101r log101t 吸光度",
	spectrum.Transmittance: "transmittance transmission transmitance 透过率 透射率 透過率",
	spectrum.Reflectance:   "reflectance reflectances reflect refl reflection reflectivity reflexion 反射率",
	spectrum.KubelkaMunk:   "km kubelkamunk",
	spectrum.Counts:        "counts singlebeam egy energy",
}

var quantities = func() map[string]spectrum.Quantity {
	byWord := map[string]spectrum.Quantity{}
	for quantity, words := range quantityWords {
		for word := range strings.FieldsSeq(words) {
			byWord[word] = quantity
		}
	}
	return byWord
}()

var (
	percentSign = regexp.MustCompile(`%|percent(age)?`)
	// annotated splits a label from the unit in brackets that follows it.
	annotated    = regexp.MustCompile(`^(.+?)\s*[(\[]([^()\[\]]*)[)\]]$`)
	plainUnit    = regexp.MustCompile(`^(|au|od|arbunits?|unitless|units?|%|percent(age)?|1|10|01|fraction|factor)$`)
	fractionUnit = regexp.MustCompile(`(?i)[(\[](1\.0|0-1|fraction)[)\]]`)
)

// ParseQuantity reads the label of a spectrum's values, such as "%T" or
// "Reflectance (%)". One that it does not know is the unstated quantity.
func ParseQuantity(label string) spectrum.Quantity {
	key := Key(label)
	if quantity := quantityOfKey(key); quantity != "" {
		return quantity
	}
	parts := annotated.FindStringSubmatch(strings.TrimSpace(label))
	if parts == nil {
		return quantities[strings.TrimSuffix(key, "au")]
	}
	name := Key(parts[1])
	unit := Key(parts[2])
	if plainUnit.MatchString(unit) {
		return quantityOfKey(name)
	}
	// The unit may say it again, and more exactly: "Transmittance [% transmittance]".
	if quantityOfKey(name) != "" {
		return quantityOfKey(unit)
	}
	return ""
}

func quantityOfKey(key string) spectrum.Quantity {
	word := percentSign.ReplaceAllString(key, "")
	quantity := quantities[word]
	switch {
	case word == key:
		return quantity
	case word == "t" || quantity == spectrum.Transmittance:
		return spectrum.TransmittancePercent
	case word == "r" || quantity == spectrum.Reflectance:
		return spectrum.ReflectancePercent
	}
	return ""
}

// SaysFraction reports whether a label such as "Reflect. [1.0]" rules out percent.
func SaysFraction(label string) bool { return fractionUnit.MatchString(label) }

var foreign = []struct {
	words *regexp.Regexp
	name  string
}{
	{regexp.MustCompile(`(?i)raman|拉曼|ラマン|\brel\. ?(1/cm|cm-1)`), "a Raman spectrum"},
	{regexp.MustCompile(`(?i)\bnmr\b|chemical shift`), "an NMR spectrum"},
	{regexp.MustCompile(`(?i)mass spec|\bm/z\b`), "a mass spectrum"},
	{regexp.MustCompile(`(?i)interferogram`), "an interferogram"},
	{regexp.MustCompile(`(?i)chromatogra`), "a chromatogram"},
	{regexp.MustCompile(`(?i)circular dichroism|\bmdeg\b`), "a circular dichroism spectrum"},
}

// CheckKind refuses a file whose labels name another kind of measurement.
func CheckKind(labels ...string) error {
	text := strings.Join(labels, "\n")
	for _, kind := range foreign {
		if kind.words.MatchString(text) {
			return Foreign(kind.name)
		}
	}
	return nil
}
