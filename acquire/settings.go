package acquire

import (
	"time"

	"spectrad/internal/record"
	"spectrad/internal/spectrum"
)

// Settings say how one instrument measures. docs/configuration.md explains each.
type Settings struct {
	Scans int `json:"scans"`
	Spots int `json:"spots"`
	// MaxSpots is how many a sample may reach by further spots after its result. It is zero where nobody could present them.
	MaxSpots int `json:"max_spots,omitempty"`
	// Exposure is fixed, or zero to have one chosen on each white.
	Exposure    time.Duration `json:"exposure"`
	MaxExposure time.Duration `json:"max_exposure"`
	// Automatic instruments measure every Interval, or without pause if that is zero.
	Automatic bool          `json:"automatic"`
	Interval  time.Duration `json:"interval"`
	// KeepReady renews references as they expire, so that no sample has to wait for one.
	KeepReady bool `json:"keep_ready,omitempty"`
	// Quantity is what the ratio to the white is: reflectance or transmittance.
	Quantity spectrum.Quantity `json:"quantity"`
	// MaxMotion is how far the signal may vary between frames, as a fraction of itself.
	MaxMotion float64 `json:"max_motion"`
	// SpotTimeout is how long an open sample waits for its next spot.
	SpotTimeout time.Duration `json:"spot_timeout"`
	Reference   Limits        `json:"reference"`
	// Imager is set for an instrument that takes pictures.
	Imager *record.Imaging `json:"imager,omitempty"`
	// Discounts lets Discount act. A recording made without it replays as it was measured.
	Discounts bool `json:"discounts,omitempty"`
}

// Limits decide whether a reference is accepted, and for how long.
type Limits struct {
	MaxAge time.Duration `json:"max_age"`
	// MaxSamples is zero for no limit.
	MaxSamples int `json:"max_samples"`
	// MinWhite and MaxDark are fractions of the detector's full scale.
	MinWhite float64 `json:"min_white"`
	MaxDark  float64 `json:"max_dark"`
	// MaxStep and MaxDrift are how far a white may differ from the last one
	// and from the first, as fractions of those.
	MaxStep  float64 `json:"max_step"`
	MaxDrift float64 `json:"max_drift"`
	// Tolerance is how far a white may have changed by the next without having gone stale. Zero checks nothing.
	Tolerance float64 `json:"tolerance,omitempty"`
}
