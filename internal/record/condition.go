package record

// Condition is a physical cause that has marked a spectrum.
type Condition struct {
	Code Code `json:"code"`
	// Size is in the terms that the code states.
	Size float64 `json:"size,omitempty"`
	// Corrected is set if the model took it out before it judged the spectrum.
	Corrected bool `json:"corrected,omitempty"`
}

// What is wrong with a sample or its instrument
const (
	// SampleDamp means that the sample holds more water than the training samples, or less if the size is negative. The size is the
	// depth of the strongest band, about the fraction of light that it takes. Figures: size.
	SampleDamp Code = "sample_damp"
	// AxisShifted means that the bands lie so many channels too early, or too late if the size is negative. Figures: size.
	AxisShifted Code = "axis_shifted"
	// DetectorSteps means that the detectors are about this fraction apart where they meet, as in a cold instrument. Figures: size.
	DetectorSteps Code = "detector_steps"
	// SpectrumNoisy means that the spectrum is noisier than the training spectra. The size is its noise over its level.
	SpectrumNoisy Code = "spectrum_noisy"
	// OtherSurface means that the sample is far from the whole library, with no other cause to be seen.
	OtherSurface Code = "other_surface"
)
