package asd

import (
	"context"
	"math"
	"time"

	"spectrad/simulators"
)

// aim is the fraction of a detector's range that optimising fills. It leaves room
// for samples brighter than the tile.
const aim = 0.7

// darkLevels are as in real captures.
var darkLevels = [3]float64{vnir: 1770, swir1: 13200, swir2: 15200}

func (c controls) milliseconds() float64 { return 17 * math.Exp2(float64(c.index)) }

// peak is a detector's highest signal from the white tile, in counts.
func (c controls) peak(detector int) float64 {
	if detector == vnir {
		return 325 * c.milliseconds()
	}
	return [2]float64{1.5e7, 1.1e7}[detector] / float64(max(c.gain[detector], 1))
}

type vnirHeader struct {
	Index, Scans, Highest, Lowest, Saturated, Shutter, Drift, DarkSubtracted int32
	_                                                                        [8]int32
}

type swirHeader struct {
	CoolerAlarm, CoolerCurrent, Highest, Lowest, Saturated int32
	SweepsA, SweepsB, Dark, Gain, Offset                   int32
	_                                                      [6]int32
}

type spectrumHeader struct {
	outcome
	Scans, Trigger int32
	_              [6]int32
	Type, Sweeps   int32
	_              [4]int32
	VNIR           vnirHeader
	SWIR           [2]swirHeader
}

func (in *instrument) failedScan(o outcome) []byte {
	return encode(spectrumHeader{outcome: o, Type: in.kind}, make([]float32, in.channels))
}

// acquire answers A in all its forms.
func (in *instrument) acquire(ctx context.Context, args [3]int32) ([]byte, simulators.Shot) {
	scans := int32(1)
	valid := args[0] == 0
	switch args[0] {
	case 1:
		scans = args[1]
		valid = args[1] >= 1 && args[1] <= math.MaxInt16
	case 2:
		valid = in.control(vnir, 0, args[1])
	case 3, 4:
		valid = in.control(args[0]-3, 1, args[1]) && in.control(args[0]-3, 2, args[2])
	case 5:
		valid = in.control(vnir, 3, args[1])
	}
	duration := time.Duration(float64(scans) * max(in.milliseconds(), 100) * float64(time.Millisecond))
	switch {
	case !valid:
		return in.failedScan(outcome{200, -6}), simulators.Shot{}
	case in.unready():
		return in.failedScan(outcome{200, -13}), simulators.Shot{}
	case !in.restored:
		return in.failedScan(outcome{300, -1}), simulators.Shot{}
	case in.bench.Wait(ctx, duration) != nil:
		return in.failedScan(outcome{200, -18}), simulators.Shot{}
	}
	shot := in.view.Expose(duration)
	if shot.Has(scanError) {
		return in.failedScan(outcome{200, -2}), shot
	}
	if !shot.Has(simulators.Freeze) || in.previous == nil {
		in.previous = in.measure(shot, scans)
	}
	return in.previous, shot
}

func (in *instrument) measure(shot simulators.Shot, scans int32) []byte {
	c := in.controls
	if shot.Has(simulators.Stale) {
		c = in.latched
	}
	in.latched = in.controls
	header := spectrumHeader{outcome: success, Scans: scans, Type: in.kind}
	values := make([]float32, in.channels)
	averaging := 1 / math.Sqrt(float64(scans))
	for d, band := range in.bands {
		if band.white == nil {
			continue
		}
		peak := c.peak(d)
		dark := darkLevels[d] + shot.Drift
		highest := 0.0
		if d == vnir && c.shutter == 1 && !shot.Has(simulators.NoShutter) {
			peak = 0
		}
		for i, white := range band.white {
			signal := peak * white * shot.Light[band.firstNM-firstNM+i]
			raw := min(dark+signal+averaging*in.view.Noise(signal), simulators.FullScale)
			highest = max(highest, raw)
			if d != vnir {
				raw -= dark
			}
			values[band.at+i] = float32(raw)
		}
		saturated := flag(highest == simulators.FullScale)
		if d == vnir {
			// The masked pixels sit a little above the lit ones' dark level.
			header.VNIR = vnirHeader{
				Index: c.index, Scans: scans, Highest: int32(highest), Saturated: saturated, Shutter: c.shutter,
				Drift: int32(math.Round(dark + 30)),
			}
			continue
		}
		header.SWIR[d] = swirHeader{
			CoolerAlarm: flag(d == swir2 && shot.Has(simulators.Cooler)), CoolerCurrent: 40, Highest: int32(highest), Saturated: saturated,
			SweepsA: (scans + 1) / 2, SweepsB: scans / 2, Dark: int32(dark), Gain: c.gain[d], Offset: c.offset[d],
		}
	}
	if shot.Has(simulators.Wide) {
		wide := make([]float32, 2*len(values))
		for i, v := range values {
			wide[2*i] = v
		}
		values = wide
	}
	return encode(header, values)
}

func flag(set bool) int32 {
	if set {
		return 1
	}
	return 0
}

// optimise answers OPT for the detectors in the mask, stopping at one that has too little light.
func (in *instrument) optimise(ctx context.Context, mask int32) []byte {
	failed := func(code int32) []byte { return encode(outcome{800, code}, [5]int32{-1, -1, -1, -1, -1}) }
	if in.bench.Wait(ctx, 3*time.Second) != nil {
		return failed(-18)
	}
	if in.unready() {
		return failed(-1)
	}
	light := in.view.Meter()
	for bit, d := range []int{vnir, swir1, swir2} {
		if mask&(1<<bit) == 0 {
			continue
		}
		brightest := 0.0
		for i, white := range in.bands[d].white {
			brightest = max(brightest, white*light[in.bands[d].firstNM-firstNM+i])
		}
		if brightest < 0.002 || (d == vnir && in.shutter == 1 && !in.view.Has(simulators.NoShutter)) {
			return failed(-15 - int32(bit))
		}
		excess := brightest * in.peak(d) / (aim * (simulators.FullScale - darkLevels[d]))
		if d == vnir {
			in.index = min(max(in.index-int32(math.Ceil(math.Log2(excess/1.05))), -1), 15)
		} else {
			in.gain[d] = int32(min(max(math.Round(float64(max(in.gain[d], 1))*excess), 16), 4096))
		}
	}
	return encode(success, in.index, in.gain, in.offset)
}
