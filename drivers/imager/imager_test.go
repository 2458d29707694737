package imager

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"spectrad/drivers"
	"spectrad/drivers/imager/gige"
	"spectrad/internal/record"
	"spectrad/internal/spectrum"
	"spectrad/simulators"
	imagersim "spectrad/simulators/imager"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const (
	rows      = 24
	cols      = 40
	bandCount = 10
)

// truth gives every band a stripe of its own, so that no band and no packet can pass for another.
func truth(band, pixel int) float32 {
	if pixel%cols/4 == band {
		return 0.9
	}
	return 0.1 + 0.02*float32(pixel/cols)
}

type stand struct {
	*testing.T
	*Imager
	bench   *simulators.Bench
	server  *imagersim.Server
	options Options
}

// newStand has two controllers, whose channels run from the longest wavelength down.
func newStand(t *testing.T, faults ...string) *stand {
	t.Helper()
	return newStandWith(t, simulators.Options{Faults: faults})
}

func newStandWith(t *testing.T, options simulators.Options) *stand {
	t.Helper()
	tray := &spectrum.Cube{Bands: make([]spectrum.Band, bandCount)}
	for b := range tray.Bands {
		band := spectrum.Band{F32: make([]float32, rows*cols), Gain: 1}
		for i := range band.F32 {
			band.F32[i] = truth(b, i)
		}
		tray.Bands[bandCount-1-b] = band
	}
	source := &imagersim.Source{
		Names: []string{"stripes"}, Axis: spectrum.Even(spectrum.Nanometre, 900, -50, bandCount), Rows: rows, Cols: cols,
		Tray: func(int) (*spectrum.Cube, error) { return tray, nil },
	}
	s := &stand{T: t, options: Options{Transport: gige.Transport{PacketSize: 578}, Longest: time.Second, Timeout: 30 * time.Second}}
	var err error
	s.bench, err = source.Bench(options)
	s.must(err)
	s.server, err = imagersim.Listen("127.0.0.1:0", s.bench, source)
	s.must(err)
	t.Cleanup(func() { s.server.Close() })
	for _, c := range s.server.Controllers {
		s.options.Lights = append(s.options.Lights, Lights{Port: c.Port, Bands: c.Bands, Percent: 80})
	}
	return s
}

func (s *stand) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *stand) connect() *stand {
	s.Helper()
	im, err := Open(s.Context(), s.server.Address(), s.options)
	s.must(err)
	s.Imager = im
	s.Cleanup(func() { im.Close() })
	return s
}

func (s *stand) read() record.Frame {
	s.Helper()
	frame, err := s.Read(s.Context())
	s.must(err)
	return frame
}

// wantTruth takes clean references, and then the tray under the faults.
func (s *stand) wantTruth(faults ...string) {
	s.Helper()
	_, err := s.Optimise(s.Context())
	s.must(err)
	white := s.read().Cube
	s.must(s.SetDark(s.Context(), true))
	dark := s.read().Cube
	s.must(s.SetDark(s.Context(), false))
	s.must(s.bench.Select(s.Context(), "stripes"))
	for _, fault := range faults {
		s.must(s.bench.Inject(fault))
	}
	frame := s.read()
	for _, cube := range []*spectrum.Cube{frame.Cube, frame.Again} {
		for n, band := range cube.Bands {
			b := slices.Index(s.Device().Axis.X, cube.Axis.X[n])
			for i, v := range band.U16 {
				low, high := float64(dark.Bands[b].U16[i]), float64(white.Bands[b].U16[i])
				if got := (float64(v) - low) / (high - low); math.Abs(got-float64(truth(b, i))) > 0.04 {
					s.Fatalf("pixel %d at %g nm is %.3f, want %.3f", i, cube.Axis.X[n], got, truth(b, i))
				}
			}
		}
	}
	if len(frame.Cube.Bands) != bandCount || len(frame.Again.Bands) != 2 || s.server.Lit() != 0 {
		s.Errorf("%d bands, %d again, %d lights left on", len(frame.Cube.Bands), len(frame.Again.Bands), s.server.Lit())
	}
}

func TestEveryPixelOfEveryBandIsItsOwn(t *testing.T) {
	for _, faults := range []string{
		"clear", "double+99", "double/3 no-clock", "double/2 loss", "loss no-resend", "loss extended", "split stale",
		"lost-trigger@3 lost-reply@5", "lost-reply@2 double@2 no-clock", "truncate@4", "freeze/2",
	} {
		t.Run(faults, func(t *testing.T) {
			t.Parallel()
			newStand(t).connect().wantTruth(strings.Fields(faults)...)
		})
	}
}

func TestFeaturesRegistersAndGatedLights(t *testing.T) {
	s := newStand(t)
	s.options.Gated = true
	s.options.Features = []string{"PixelFormat = mono8"}
	s.options.Transport.PacketDelay = time.Microsecond
	s.options.Registers = []string{"TriggerSoftware=0xA014", "Width = 0xA000"}
	s.connect().wantTruth()
	if s.Device().FullScale != 252 {
		t.Errorf("full scale is %g", s.Device().FullScale)
	}
}

func TestWhatCannotBeSetIsNamed(t *testing.T) {
	s := newStand(t)
	for feature, says := range map[string]string{
		"PixelFormat=BayerRG8": "only monochrome", "PixelFormat=RGB8": "only Mono8, Mono12, Mono12Packed", "Zoom=2": "Zoom: there is none",
		"ExposureTime=1": "not from 20 to 3e+07", "Width=8": "cannot be changed",
	} {
		s.options.Features = []string{feature}
		if _, err := Open(t.Context(), s.server.Address(), s.options); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%s gave %v", feature, err)
		}
	}
	s.options.Features = nil
	s.options.Lights[1].Bands = []float64{500, 450, 400}
	if _, err := Open(t.Context(), s.server.Address(), s.options); err == nil || !strings.Contains(err.Error(), `RS3,0 with "Err 1"`) {
		t.Errorf("a channel that is not there gave %v", err)
	}
}

func TestLightsAreOffOnEveryExit(t *testing.T) {
	for fault, says := range map[string]string{
		"stall@3": "timed out", "disconnect@3": "no frame", "wide@3": "80 × 24", "truncate+99": "lacked packets", "freeze@2+9": "same picture",
	} {
		t.Run(fault, func(t *testing.T) {
			t.Parallel()
			s := newStand(t, "no-resend")
			s.options.Timeout = time.Second
			_, err := s.connect().Optimise(t.Context())
			s.must(err)
			s.must(s.bench.Inject(fault))
			frame, err := s.Read(t.Context())
			if err == nil || errors.Is(err, drivers.ErrRefused) || frame.Cube != nil || s.server.Lit() != 0 {
				t.Fatalf("got %v, with %d lights on", err, s.server.Lit())
			}
			if !strings.Contains(err.Error(), says) && !strings.Contains(err.Error(), "access denied") {
				t.Errorf("got %v, want %q", err, says)
			}
		})
	}
	t.Run("cancelled with a light on", func(t *testing.T) {
		s := newStand(t)
		s.options.Settle = time.Hour
		s.connect()
		ctx, cancel := context.WithCancel(t.Context())
		go func() {
			for s.server.Lit() == 0 && ctx.Err() == nil {
				time.Sleep(time.Millisecond)
			}
			cancel()
		}()
		if _, err := s.Read(ctx); !errors.Is(err, context.Canceled) || s.server.Lit() != 0 {
			t.Errorf("got %v, with %d lights on", err, s.server.Lit())
		}
	})
	t.Run("left on by a killed station", func(t *testing.T) {
		s := newStand(t, "leftover")
		s.options.Features = []string{"Zoom=2"}
		before := s.server.Lit()
		if _, err := Open(t.Context(), s.server.Address(), s.options); err == nil || before != 1 || s.server.Lit() != 0 {
			t.Errorf("got %v, with %d lights on before and %d after", err, before, s.server.Lit())
		}
	})
}

func TestFaultyLightsAreNamed(t *testing.T) {
	s := newStand(t, "dead-led").connect()
	if _, err := s.Optimise(t.Context()); !errors.Is(err, drivers.ErrRefused) || !strings.Contains(err.Error(), "850 nm band is too dim") ||
		!strings.Contains(err.Error(), "channel 2 of") {
		t.Errorf("a dead LED gave %v", err)
	}
	s.must(s.bench.Inject("light-event"))
	if alarm := s.read().Alarm; !strings.Contains(alarm, "Evt2,34") {
		t.Errorf("the alarm is %q", alarm)
	}
}

func TestTheCameraIsNotShared(t *testing.T) {
	s := newStand(t).connect()
	if _, err := gige.Open(t.Context(), s.server.Address(), 30*time.Second); err == nil || !strings.Contains(err.Error(), "another program") {
		t.Errorf("a second connection gave %v", err)
	}
	s.wantTruth()
}

func TestOptionsAreChecked(t *testing.T) {
	for says, lights := range map[string][]Lights{
		"no lights": nil, "two channels": {{Bands: []float64{450}}, {Bands: []float64{0, 450}}},
		"at most 8": {{Bands: make([]float64, 9)}}, "no wavelength": {{Bands: []float64{0.45}}},
	} {
		if err := (Options{Lights: lights}).Validate(); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("got %v, want %q", err, says)
		}
	}
}
