package envi

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"spectrad/internal/formats/decode"
	"spectrad/internal/formats/plane"
	"spectrad/internal/spectrum"
)

func headerEntries(header []byte) (*entries, error) {
	text, err := decode.Text(header)
	if err != nil {
		return nil, err
	}
	return parseEntries(string(text))
}

// IsLibrary reports whether a header describes a spectral library, and not a cube.
func IsLibrary(header []byte) bool {
	e, err := headerEntries(header)
	return err == nil && strings.Contains(spectrum.Fold(e.values["file type"]), "spectrallibrary")
}

// ParseLibrary reads a spectral library: an image of one band, with a spectrum in each line.
func ParseLibrary(header []byte, data decode.Bytes) (*decode.File, error) {
	e, err := headerEntries(header)
	if err != nil {
		return nil, err
	}
	count := e.whole("lines", true)
	channels := e.whole("samples", true)
	positions := e.numbers("wavelength")
	names := strings.Split(e.values["spectra names"], ",")
	switch {
	case e.err != nil:
		return nil, e.err
	case count == 0 || channels == 0 || e.whole("bands", false) > 1:
		return nil, errors.New("a spectral library has one band, and at least one line of samples")
	case len(positions) != channels:
		return nil, fmt.Errorf("the header lists %d wavelengths for %d channels", len(positions), channels)
	case e.values["spectra names"] != "" && len(names) != count:
		return nil, fmt.Errorf("the header lists %d names for %d spectra; does a name hold a comma?", len(names), count)
	case !utf8.ValidString(e.values["spectra names"]):
		return nil, errors.New("the names of the spectra are not UTF-8 text, but in an older encoding; save the header as UTF-8")
	}
	t, err := e.libraryTerms(positions)
	if err != nil {
		return nil, err
	}
	values, err := e.libraryValues(data, count, channels)
	if err != nil {
		return nil, err
	}
	for y := range slices.Chunk(values, channels) {
		row := spectrum.Row{Y: y}
		if len(names) == count {
			row.Name = strings.Join(strings.Fields(names[len(t.Rows)]), " ")
		}
		t.Rows = append(t.Rows, row)
	}
	return &decode.File{Tables: []*spectrum.Table{t}}, nil
}

func (e *entries) libraryTerms(positions []float64) (*spectrum.Table, error) {
	if err := decode.CheckKind(e.values["z plot titles"]); err != nil {
		return nil, err
	}
	unit, _ := decode.ParseAxisTitle(e.values["wavelength units"])
	_, title, _ := strings.Cut(e.values["z plot titles"], ",")
	t := &spectrum.Table{Axis: unit.Axis(positions), Quantity: decode.ParseQuantity(title)}
	// ENVI writes a factor of 1 whatever the values are.
	if e.number("reflectance scale factor", 1) > 1 {
		t.Quantity = spectrum.Reflectance
	}
	return t, e.err
}

func (e *entries) libraryValues(data decode.Bytes, count, channels int) ([]float64, error) {
	code := e.whole("data type", true)
	sample, known := sampleTypes[code]
	offset := e.whole("header offset", false)
	bigEndian := e.whole("byte order", false) == 1
	good := e.numbers("bbl")
	ignore := e.number("data ignore value", math.NaN())
	white := max(1, e.number("reflectance scale factor", 1))
	if e.err != nil {
		return nil, e.err
	}
	if !known {
		return nil, fmt.Errorf("data type %d is not supported: use 1 to 5 or 12 to 15", code)
	}
	if want := int64(offset) + int64(count)*int64(channels)*int64(sample.Size()); int64(len(data)) != want {
		return nil, fmt.Errorf("the data file has %d bytes, but the header describes %d: check that they belong together", len(data), want)
	}
	raw := slices.Clone(data[offset:])
	if bigEndian {
		for value := range slices.Chunk(raw, sample.Size()) {
			slices.Reverse(value)
		}
	}
	values := widen(raw, sample)
	for i, v := range values {
		values[i] = v / white
		if float32(v) == float32(ignore) || decode.IsDeleted(v) || (len(good) == channels && good[i%channels] == 0) {
			values[i] = math.NaN()
		}
	}
	return values, nil
}

// widen keeps doubles whole, which a cube's band would not.
func widen(raw decode.Bytes, sample plane.Type) []float64 {
	if sample == plane.Float64 {
		return raw.Values(sample.Size(), decode.Bytes.F64, 1)
	}
	narrow := make([]float32, len(raw)/sample.Size())
	band := sample.New(len(narrow))
	sample.Decode(band, 0, len(narrow), raw, 1)
	band.Read(narrow, 0)
	values := make([]float64, len(narrow))
	for i, v := range narrow {
		values[i] = float64(v)
	}
	return values
}
