// Package decode holds what the readers of spectrum files share: the value
// they return, bounds-checked access to bytes, and the words for units.
package decode

import (
	"fmt"
	"time"

	"spectrad/internal/spectrum"
)

// MaxChannels is the most channels that one spectrum may have.
const MaxChannels = 1 << 20

// File is what a file says, before the user's statements are applied. A row's
// Name and Origin are empty where the format gives none.
type File struct {
	Tables []*spectrum.Table
	// SureOfFractions is set if Reflectance and Transmittance are known to be
	// fractions. Most formats use the same words for percent.
	SureOfFractions bool
	// Bare is set for a user's own values, which like a table may leave their quantity unstated.
	Bare bool
	// Background is set for a single-beam spectrum marked as taken without a sample.
	Background bool
	// Unbounded is set if the file declares no length, so that a part of it may read as a whole.
	Unbounded bool
	Setup     spectrum.Setup
	// Taken is when the instrument's computer says that it scanned, or zero. Its
	// time zone is not known, so only the time between two such files means anything.
	Taken time.Time
	// Measurement is the same in every file that holds this scan, however it was processed. It is empty if that cannot be told.
	Measurement string
}

// Single returns a file of one spectrum.
func Single(axis spectrum.Axis, quantity spectrum.Quantity, row spectrum.Row) *File {
	return &File{Tables: []*spectrum.Table{{Axis: axis, Quantity: quantity, Rows: []spectrum.Row{row}}}}
}

// CheckChannels refuses a declared number of channels before anything is allocated for it.
func CheckChannels(n int64) error {
	if n < 1 || n > MaxChannels {
		return fmt.Errorf("the file declares %d channels; a spectrum may have 1 to %d", n, MaxChannels)
	}
	return nil
}

// Foreign refuses a measurement of another kind, such as "a Raman spectrum".
func Foreign(what string) error {
	return fmt.Errorf("this is %s; spectrad reads only UV, visible and infrared spectra", what)
}
