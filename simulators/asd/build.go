package asd

import (
	"fmt"
	"strings"

	"spectrad/simulators"
)

// band is a detector. One that is not fitted has no white.
type band struct {
	firstNM, lastNM int
	// at is the place of its first value in a spectrum.
	at int
	// white is each channel's signal from the tile, where 1 is the detector's peak.
	white []float64
}

// build is the detectors of an instrument, numbered as the IC command numbers them.
type build struct {
	bands    [3]band
	kind     int32
	channels int
}

// AllDetectors makes a full-range instrument.
const AllDetectors = "vnir+swir1+swir2"

// newBuild takes names that are joined by "+". The vendor's guide gives only the number of channels
// of an instrument with fewer than three. The ranges here are made up to have that many.
func newBuild(fitted string) (build, error) {
	var b build
	b.bands = [3]band{vnir: {firstNM: firstNM, lastNM: 1050}, swir1: {firstNM: 1000, lastNM: 1800}, swir2: {firstNM: 1800, lastNM: lastNM}}
	if fitted == AllDetectors {
		b.bands[vnir].lastNM = 1000
		b.bands[swir1].firstNM = 1001
		b.bands[swir2].firstNM = 1801
	}
	var names []string
	for _, detector := range []struct {
		name   string
		number int
		bit    int32
	}{{"vnir", vnir, 1}, {"swir1", swir1, 4}, {"swir2", swir2, 8}} {
		if !strings.Contains(fitted, detector.name) {
			continue
		}
		names = append(names, detector.name)
		band := &b.bands[detector.number]
		band.at = b.channels
		band.white = simulators.LampCurve(band.lastNM - band.firstNM + 1)
		b.channels += len(band.white)
		b.kind |= detector.bit
	}
	if b.kind == 0 || strings.Join(names, "+") != fitted {
		return build{}, fmt.Errorf("there are no detectors %q: write some of %s, in that order", fitted, AllDetectors)
	}
	return b, nil
}

func (b *build) has(detector int32) bool {
	return detector >= 0 && detector <= vnir && b.bands[detector].white != nil
}

// ranges are the settings that give wavelengths.
func (b *build) ranges() []setting {
	var settings []setting
	for _, d := range []int32{vnir, swir1, swir2} {
		if b.has(d) {
			prefix := [...]string{vnir: "V", swir1: "S1", swir2: "S2"}[d]
			settings = append(settings,
				setting{prefix + "StartingWavelength", float64(b.bands[d].firstNM)}, setting{prefix + "EndingWavelength", float64(b.bands[d].lastNM)})
		}
	}
	return append(settings, setting{"StartingWavelength", settings[0].value}, setting{"EndingWavelength", settings[len(settings)-1].value})
}
