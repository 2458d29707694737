package acquire

import (
	"math"

	"spectrad/internal/record"
)

const (
	// minSpikeFrames is the fewest frames among which an odd one can be told.
	minSpikeFrames = 5
	// spikeSigmas is far enough out that plain noise does not reach it in
	// thousands of channels, even with the spread estimated from few frames.
	spikeSigmas = 8
	// madToSigma turns a normal distribution's median absolute deviation into
	// its standard deviation.
	madToSigma = 1.4826
	// minSpread, as a share of full scale, keeps a converter's single steps
	// from counting as spikes on a very quiet detector.
	minSpread = 1.0 / 65536
)

// findSpikes lists, in rising order, the frames that lie far from the others in
// some channel.
func findSpikes(frames []record.Frame, device record.Device) []int {
	if len(frames) < minSpikeFrames {
		return nil
	}
	centre, reach := centreAndSpread(frames)
	// One channel's spread is too uncertain to go by where it happens to be small.
	for _, b := range allBlocks(device) {
		floor := max(mean(reach[b.from:b.to]), minSpread*device.FullScale)
		for i := b.from; i < b.to; i++ {
			reach[i] = spikeSigmas * max(reach[i], floor)
		}
	}
	var spiked []int
	for f, frame := range frames {
		for i, v := range frame.Values {
			if math.Abs(v-centre[i]) > reach[i] {
				spiked = append(spiked, f)
				break
			}
		}
	}
	return spiked
}

// centreAndSpread gives each channel's median and robust standard deviation.
func centreAndSpread(frames []record.Frame) (centre, spread []float64) {
	channels := len(frames[0].Values)
	centre, spread = make([]float64, channels), make([]float64, channels)
	column := make([]float64, len(frames))
	for i := range channels {
		for f := range frames {
			column[f] = frames[f].Values[i]
		}
		centre[i] = medianInPlace(column)
		spread[i] = madToSigma * medianDistance(column, centre[i])
	}
	return centre, spread
}

// medianDistance gives the median distance of sorted values from their median,
// by walking outwards from the middle, nearest first.
func medianDistance(sorted []float64, centre float64) float64 {
	n := len(sorted)
	below, above := (n-1)/2, (n-1)/2+1
	var previous, distance float64
	for range n/2 + 1 {
		previous = distance
		if above == n || (below >= 0 && centre-sorted[below] <= sorted[above]-centre) {
			distance = centre - sorted[below]
			below--
		} else {
			distance = sorted[above] - centre
			above++
		}
	}
	if n%2 == 1 {
		return distance
	}
	return (previous + distance) / 2
}
