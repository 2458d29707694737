package ocean

import (
	"context"
	"fmt"
)

// calibration is what the driver uses of a unit's stored values.
type calibration struct {
	serial                   string
	wavelength, nonlinearity []float64
	// saturation is the raw count at which the detector is full.
	saturation float64
}

// response describes what turns raw counts into a signal.
func (c calibration) response() string {
	return fmt.Sprintf("saturation %g, non-linearity %v", c.saturation, c.nonlinearity)
}

// changedFrom names what differs, if anything does. It compares texts, since a term may be NaN.
func (c calibration) changedFrom(earlier calibration) string {
	switch {
	case c.serial != earlier.serial:
		return "serial number"
	case fmt.Sprint(c.wavelength) != fmt.Sprint(earlier.wavelength):
		return "wavelength terms"
	case c.response() != earlier.response():
		return "non-linearity terms or saturation level"
	}
	return ""
}

// Verify reads the EEPROM again.
func (s *spectrometer) Verify(ctx context.Context) error {
	now, err := s.protocol().readCalibration(ctx)
	if err != nil {
		return fmt.Errorf("ocean: %w", err)
	}
	if name := now.changedFrom(s.stored); name != "" {
		return fmt.Errorf("ocean: the EEPROM's %s changed, so the references no longer hold: "+
			"measure again, and have the maker check the unit", name)
	}
	return nil
}
