package pipeline

import (
	"math"

	"spectrad/internal/spectrum"
)

// Add puts an amount of a shape on a spectrum.
func (c *Corrector) Add(y []float64, amount float64, shape []float64) {
	for j := range y {
		y[j] = c.added(y[j], amount*shape[j])
	}
}

func (c *Corrector) added(value, effect float64) float64 {
	if c.Logarithmic {
		return value * math.Exp(effect)
	}
	return value + effect
}

// Shift gives each channel of dst the value that y has so many channels further on, by cubic convolution (Keys 1981).
// Past the end of a run of channels, it goes on with the usual slope.
func (c *Corrector) Shift(dst, y []float64, channels float64) {
	slope := c.Disturbances[0].Shapes
	for j := range dst {
		from, to := spectrum.Segment(c.Breaks, j, len(y))
		wanted := float64(j-from) + channels
		place := min(max(wanted, 0), float64(to-from-1))
		dst[j] = cubicAt(y[from:to], place)
		if wanted != place {
			dst[j] = c.added(dst[j], (wanted-place)*slope[j])
		}
	}
}

func cubicAt(y []float64, place float64) float64 {
	if len(y) == 1 {
		return y[0]
	}
	i := min(int(place), len(y)-2)
	t := place - float64(i)
	rise := y[i+1] - y[i]
	before := SlopeAt(y, i)
	after := SlopeAt(y, i+1)
	return y[i] + t*(before+t*(3*rise-2*before-after+t*(before+after-2*rise)))
}

// SlopeAt is the change for a channel: a central difference, or a one-sided one at an end.
func SlopeAt(y []float64, i int) float64 {
	low := max(i-1, 0)
	high := min(i+1, len(y)-1)
	return (y[high] - y[low]) / float64(max(high-low, 1))
}
