package decode

import (
	"math"
	"regexp"

	"spectrad/internal/spectrum"
)

// Role is what a column or a block of an instrument's file is for. Of those in one file, the highest is the sample's spectrum.
type Role int

// The roles, from lowest to highest.
const (
	// Named is no role: the label is the name of a sample.
	Named Role = iota
	// Aside is a pixel's number, or an uncertainty.
	Aside
	Dark
	Reference
	// Raw is the sample's signal before it was divided by the reference.
	Raw
	// Derived is a result that is none of our quantities, or that a better one may replace.
	Derived
	// Result has a quantity that can be converted.
	Result
)

// signal matches the words that say what was recorded, but not of what.
const signal = `(signal|spectrum|scan|counts?|dn|normdn|raw|data|intensity|current|scope|rad|radiance|irrad|irradiance|unitless|au|\d)`

// roles match whole keys. The first that fits counts.
var roles = []struct {
	words    *regexp.Regexp
	role     Role
	quantity spectrum.Quantity
}{
	{whole(`(pixel|chan|channel|index)(no|nr|number)?|std|sd|stdev|stddev|standarddeviation|error|errorbars?|uncertainty`), Aside, ""},
	{whole(`(scope)?(correctedfordark|minusdark)(counts)?|darksubtracted\d?`), Derived, spectrum.Counts},
	{whole(signal + `*(dark|暗电流|暗背景)(ref|reference)?` + signal + `*`), Dark, spectrum.Counts},
	{whole(signal + `*((white)?(ref|reference)|white|wr|background|参比|参考|白板)` + signal + `*`), Reference, spectrum.Counts},
	{whole(`(rad|radiance|irrad|irradiance)(target|tgt)|(target|tgt)(rad|radiance|irrad|irradiance)`), Raw, spectrum.Other},
	{whole(signal + `*(sample|target|tgt)` + signal + `*|(raw|scope|counts|intensity)` + signal + `*|photoncounts.*`), Raw, spectrum.Counts},
	{whole(`tgtref%`), Derived, spectrum.ReflectancePercent},
	{whole(`processed(spectrum)?`), Derived, ""},
	{whole(`(absolute|relative)irradiance.*`), Derived, spectrum.Other},
}

func whole(pattern string) *regexp.Regexp { return regexp.MustCompile(`^(?:` + pattern + `)$`) }

// numberedSample is the name of one sample among others, and no raw signal.
var numberedSample = whole(`(sample|target)\d+`)

// RoleOf reads a label such as "Dark [counts]" or "Norm. DN (Target)".
func RoleOf(label string) (Role, spectrum.Quantity) {
	key := Key(label)
	if numberedSample.MatchString(key) {
		return Named, ""
	}
	for _, r := range roles {
		if r.words.MatchString(key) {
			return r.role, r.quantity
		}
	}
	// A lone letter is likelier the name of a sample.
	if quantity := ParseQuantity(label); quantity != "" && key != "a" {
		return Result, quantity
	}
	return Named, ""
}

// Ratio divides a sample's signal by the reference's, each less the dark, and gives it
// as the quantity. A channel in which the reference has no light has no value.
func Ratio(sample, dark, reference []float64, quantity spectrum.Quantity) ([]float64, error) {
	fraction := spectrum.Transmittance
	if _, err := fraction.Converter(quantity); err != nil {
		fraction = spectrum.Reflectance
	}
	convert, err := fraction.Converter(quantity)
	if err != nil {
		return nil, err
	}
	y := make([]float64, len(sample))
	for i := range y {
		y[i] = math.NaN()
		if light := reference[i] - dark[i]; light > 0 {
			y[i] = convert((sample[i] - dark[i]) / light)
		}
	}
	return y, nil
}
