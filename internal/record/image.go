package record

import "spectrad/internal/spectrum"

// Sensor describes a camera's pictures.
type Sensor struct {
	Rows int `json:"rows"`
	Cols int `json:"cols"`
}

// Imaging says how kernels are found in an imager's pictures. Every field may be zero.
type Imaging struct {
	// MMPerPixel replaces a picture's own scale.
	MMPerPixel float64 `json:"mm_per_pixel,omitempty"`
	// MinLength is the length below which an object is dust.
	MinLength float64 `json:"min_length,omitempty"`
	// WithoutBands are the numbers, from 1, of bands that play no part.
	WithoutBands []int `json:"without_bands,omitempty"`
	// AcceptScale lets a model judge pictures of another pixel scale than its own.
	AcceptScale bool `json:"accept_scale,omitempty"`
}

// Image is what an imager measured, with all that is needed to find its kernels.
type Image struct {
	// Cube is nil if the scan is too faulty to have a picture.
	Cube *spectrum.Cube
	// Dark and White are set if Cube holds a camera's counts, which saturate at FullScale.
	Dark, White *spectrum.Cube
	FullScale   float64
	Imaging
}

// Counts sum up a tray's kernels, also those whose entries had no room in the result.
type Counts struct {
	Kernels int `json:"kernels"`
	// Labels counts the kernels that were named.
	Labels map[string]int `json:"labels,omitempty"`
	// Unnamed counts the whole kernels that are ambiguous, unknown or bad scans.
	Unnamed map[Status]int `json:"unnamed,omitempty"`
	// Border counts the kernels that the picture's edge cuts.
	Border int `json:"border,omitempty"`
	// Debris counts the objects that were dropped. They are no kernels.
	Debris int `json:"debris,omitempty"`
}

// Cubes gives the places of a frame's pictures, in a fixed order.
func (f *Frame) Cubes() []**spectrum.Cube { return []**spectrum.Cube{&f.Cube, &f.Again, &f.Unlit} }
