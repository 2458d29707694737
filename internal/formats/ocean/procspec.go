// Package ocean reads the .ProcSpec files of Ocean Optics' SpectraSuite: XML in a ZIP archive. It follows
// two public descriptions, and has met no real file. Exports are text, which package table reads.
package ocean

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"

	"spectrad/internal/formats/decode"
	"spectrad/internal/spectrum"
)

// maxUnpacked is thirty times the size of a usual file.
const maxUnpacked = 32 << 20

var (
	documentName = regexp.MustCompile(`^ps_\d+\.xml$`)
	// The documents hold stray bytes that no XML parser takes.
	wavelengths = regexp.MustCompile(`(?s)<channelWavelengths(?: [^>/]*)?>(.*?)</channelWavelengths>`)
	processed   = regexp.MustCompile(`(?s)<processedPixels(?: [^>/]*)?>(.*?)</processedPixels>`)
	double      = regexp.MustCompile(`<double>\s*([^<\s]*)\s*</double>`)
	mode        = regexp.MustCompile(`(Transmission|Reflection|Absorbance)(?:CoreProcessor|IntensityDescriptor)`)
)

var quantities = map[string]spectrum.Quantity{
	"Transmission": spectrum.TransmittancePercent, "Reflection": spectrum.ReflectancePercent, "Absorbance": spectrum.Absorbance,
}

func findDocument(data []byte) *zip.File {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil
	}
	for _, file := range archive.File {
		if documentName.MatchString(file.Name) {
			return file
		}
	}
	return nil
}

// Is reports whether a whole file is a .ProcSpec, which starts like an .xlsx workbook.
func Is(data []byte) bool { return findDocument(data) != nil }

// Parse reads the processed spectrum, and leaves the raw signals.
func Parse(data decode.Bytes) (*decode.File, error) {
	document, err := unpack(data)
	if err != nil {
		return nil, fmt.Errorf("this .ProcSpec file cannot be unpacked: %w", err)
	}
	x, err := numbers(document, wavelengths)
	if err != nil {
		return nil, err
	}
	y, err := numbers(document, processed)
	if err != nil {
		return nil, err
	}
	if len(x) != len(y) {
		return nil, fmt.Errorf("this .ProcSpec file has %d values for %d wavelengths; export it as text", len(y), len(x))
	}
	var quantity spectrum.Quantity
	if found := mode.FindSubmatch(document); found != nil {
		quantity = quantities[string(found[1])]
	}
	return decode.Single(decode.Nanometres.Axis(x), quantity, spectrum.Row{Y: y}), nil
}

func unpack(data []byte) ([]byte, error) {
	file := findDocument(data)
	if file == nil || file.UncompressedSize64 > maxUnpacked {
		return nil, fmt.Errorf("it holds no spectrum of up to %d MiB", maxUnpacked>>20)
	}
	content, err := file.Open()
	if err != nil {
		return nil, err
	}
	defer content.Close()
	return io.ReadAll(content) // which fails beyond the declared size
}

func numbers(document []byte, list *regexp.Regexp) ([]float64, error) {
	found := list.FindSubmatch(document)
	if found == nil {
		return nil, errors.New("this .ProcSpec file lacks its wavelengths or its processed spectrum; export it as text")
	}
	var values []float64
	for _, item := range double.FindAllSubmatch(found[1], decode.MaxChannels+1) {
		v, err := strconv.ParseFloat(string(item[1]), 64)
		if err != nil {
			return nil, fmt.Errorf("this .ProcSpec file is damaged: %.20q is not a number", item[1])
		}
		values = append(values, v)
	}
	return values, decode.CheckChannels(int64(len(values)))
}
