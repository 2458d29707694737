package imager

import (
	"math"
	"math/rand/v2"
	"time"

	"spectrad/internal/record"
	"spectrad/internal/spectrum"
	"spectrad/simulators"
)

// The sensor has 12 bits.
const (
	highestCount = 4095
	blackLevel   = 100
	// The noise of a count grows from readNoise by noiseFraction of the signal.
	readNoise     = 2.5
	noiseFraction = 0.002
	// cornerLoss is the fraction of the light that does not reach the darkest corner.
	cornerLoss = 0.25
	// roomLight is what the fault ambient adds, in counts a millisecond.
	roomLight = 40
	// noiseLength is the number of deviates that each row takes a run from.
	noiseLength = 1 << 14
)

// sensor turns the scene and the lights into counts. One goroutine uses it.
type sensor struct {
	bench  *simulators.Bench
	view   *simulators.View
	source *Source
	lights *lights

	random *rand.Rand
	noise  []float32
	// tray is the source's sample of that number, which has slid by shift pixels.
	tray          *spectrum.Cube
	number, shift int
}

func newSensor(bench *simulators.Bench, view *simulators.View, source *Source, lights *lights) *sensor {
	s := &sensor{bench: bench, view: view, source: source, lights: lights, noise: make([]float32, noiseLength+source.Cols)}
	// The view's noise follows the bench's seed.
	s.random = rand.New(rand.NewPCG(math.Float64bits(view.Noise(0)), 0))
	for i := range s.noise {
		s.noise[i] = float32(s.random.NormFloat64())
	}
	return s
}

// power is what an LED gives on the white tile, in counts a millisecond. The
// ends of the range are the dimmest, as with real LEDs and silicon.
func (s *sensor) power(band int) float64 {
	return 100 + 500*math.Sin(math.Pi*float64(band)/float64(s.source.Axis.Len()-1)) + 60*float64(band%3)
}

// expose returns a frame's counts under the lights as they are now.
func (s *sensor) expose(exposure time.Duration) ([]uint16, simulators.Shot, error) {
	shot := s.view.Expose(exposure)
	levels := s.lights.levels()
	tray, err := s.scene(shot)
	if err != nil {
		return nil, shot, err
	}
	if shot.Has(simulators.NoShutter) {
		levels[0] = 1
	}
	if shot.Has(deadLED) {
		levels[1] = 0
	}
	ms := exposure.Seconds() * 1000
	for b := range levels {
		levels[b] *= ms * s.power(b) * shot.Light[b]
	}
	var stray float32
	if shot.Has(ambient) {
		stray = float32(roomLight * ms)
	}
	rows, cols := s.source.Rows, s.source.Cols
	pixels := make([]uint16, 0, rows*cols)
	signal := make([]float32, cols)
	reflectance := make([]float32, cols)
	for y := range rows {
		for x := range signal {
			signal[x] = stray
			reflectance[x] = 1
		}
		for b, level := range levels {
			if level == 0 {
				continue
			}
			if tray != nil {
				tray.Bands[b].Read(reflectance, (y+s.shift)%rows*cols)
			}
			for x, r := range reflectance {
				signal[x] += float32(level) * r
			}
		}
		pixels = s.digitise(pixels, signal, y)
	}
	return pixels, shot, nil
}

// scene returns the tray in place, or nil for the white tile and for darkness.
func (s *sensor) scene(shot simulators.Shot) (tray *spectrum.Cube, err error) {
	target, number := s.bench.InPlace()
	if target != record.Sample {
		return nil, nil
	}
	if s.tray == nil || number != s.number {
		s.number = number
		s.shift = 0
		s.tray, err = s.source.Tray(number)
	}
	if shot.Has(jolt) || shot.Has(simulators.Moving) {
		s.shift++
	}
	return s.tray, err
}

// digitise appends a row. The lights are off centre, and each column has a dark level of its own.
func (s *sensor) digitise(pixels []uint16, signal []float32, y int) []uint16 {
	dy := float32(y)/float32(s.source.Rows) - 0.4
	noise := s.noise[s.random.IntN(noiseLength):]
	for x, light := range signal {
		dx := float32(x)/float32(len(signal)) - 0.4
		light *= 1 - cornerLoss/0.72*(dx*dx+dy*dy)
		count := float32(blackLevel+x*5%13) + light + noise[x]*(readNoise+noiseFraction*min(light, highestCount)) + 0.5
		if !(count > 0) {
			count = 0
		}
		count = min(count, highestCount)
		pixels = append(pixels, uint16(count))
	}
	return pixels
}
