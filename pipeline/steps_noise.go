package pipeline

import (
	"errors"
	"math"

	"spectrad/internal/vec"
)

// NoiseBands passes a row on, followed by the variance of its white noise in each of some bands.
// That is estimated from fourth differences, in which a smooth spectrum cancels.
type NoiseBands struct {
	// Channels are the first values of the row, and Bands divide them evenly.
	Channels int `json:"channels"`
	Bands    int `json:"bands"`
}

// noiseReach is how many channels a fourth difference takes on each side.
const noiseReach = 2

// Kind implements Step.
func (*NoiseBands) Kind() string { return "noise-bands" }

// Prepare implements Step.
func (n *NoiseBands) Prepare(in int) (out, scratch int, err error) {
	if n.Bands < 1 || n.Bands > n.Channels || n.Channels > in || n.Channels <= 2*noiseReach {
		return 0, 0, errors.New("it has too few channels for its bands")
	}
	return in + n.Bands, in, nil
}

// Span returns the first channel of a band, and that of the next.
func (n *NoiseBands) Span(band int) (from, to int) {
	return band * n.Channels / n.Bands, (band + 1) * n.Channels / n.Bands
}

// Apply implements Step.
func (n *NoiseBands) Apply(dst, src, scratch []float64) {
	copy(dst, src)
	differences := scratch[:n.Channels]
	fourthDifferences(differences, src[:n.Channels])
	for band := range n.Bands {
		from, to := n.Span(band)
		dst[len(src)+band] = noiseVariance(differences[from:to])
	}
}

// fourthDifferences repeats the outermost ones, so that each channel has one.
func fourthDifferences(dst, y []float64) {
	inner := dst[noiseReach : len(y)-noiseReach]
	vec.Correlate(inner, y, fourthDifference)
	fill(dst[:noiseReach], inner[0])
	fill(dst[len(y)-noiseReach:], inner[len(inner)-1])
}

var fourthDifference = []float64{1, -4, 6, -4, 1}

// noiseVariance is that of the white noise which would give some fourth differences.
func noiseVariance(differences []float64) float64 {
	const gain = 70 // the sum of the squared taps
	return vec.Dot(differences, differences) / float64(gain*len(differences))
}

// RelativeNoise is the standard deviation of a spectrum's white noise over its level.
func RelativeNoise(y []float64) float64 {
	differences := make([]float64, len(y))
	fourthDifferences(differences, y)
	return math.Sqrt(noiseVariance(differences)) / max(Level(y), leastDivisor)
}
