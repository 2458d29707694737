package asd

import (
	"errors"
	"math"
	"testing"
	"time"

	"spectrad/drivers"
	"spectrad/internal/record"
	"spectrad/internal/spectrum"
	"spectrad/simulators"
	asdsim "spectrad/simulators/asd"
)

func TestFewerDetectors(t *testing.T) {
	for fitted, want := range map[string]struct {
		channels  int
		low, high float64
	}{
		"vnir": {701, 350, 1050}, "swir1": {801, 1000, 1800}, "swir2": {701, 1800, 2500},
		"vnir+swir1": {1451, 350, 1800}, "vnir+swir2": {1402, 350, 2500}, "swir1+swir2": {1501, 1000, 2500},
	} {
		t.Run(fitted, func(t *testing.T) {
			t.Parallel()
			// A steep saw shows a channel that is one place out.
			saw := &spectrum.Table{Axis: spectrum.Even("", 350, 1, channels), Quantity: spectrum.Reflectance, Rows: make([]spectrum.Row, 1)}
			reflectance := func(nm float64) float64 { return 0.1 + math.Mod(nm, 7)/8 }
			for _, nm := range saw.Axis.X {
				saw.Rows[0].Y = append(saw.Rows[0].Y, reflectance(nm))
			}
			bench, err := simulators.NewBench(saw, simulators.Options{})
			must(t, err)
			server, err := asdsim.ListenWith("127.0.0.1:0", bench, fitted)
			must(t, err)
			defer server.Close()
			s, err := Open(t.Context(), server.Address(), Options{Timeout: 30 * time.Second})
			must(t, err)
			defer s.Close()
			axis := s.Device().Axis
			if low, high := axis.Range(); axis.Validate() != nil || axis.Len() != want.channels || low != want.low || high != want.high {
				t.Fatalf("the axis is %s", axis)
			}
			chosen, err := s.Optimise(t.Context())
			must(t, err)
			_, err = s.SetExposure(t.Context(), chosen)
			must(t, err)
			white := read(t, s)
			must(t, bench.Present(t.Context(), record.Dark))
			dark := read(t, s).Values
			_, err = bench.Advance(t.Context())
			must(t, err)
			if white.Stale || !white.Exposure.Equal(chosen) || len(chosen.Response) != len(s.Device().Detectors) {
				t.Errorf("chose %+v, and the white has %+v", chosen, white.Exposure)
			}
			for i, v := range read(t, s).Values {
				if got := (v - dark[i]) / (white.Values[i] - dark[i]); math.Abs(got-reflectance(axis.X[i])) > 0.03 {
					t.Fatalf("%g nm reads %.3f", axis.X[i], got)
				}
			}
		})
	}
}

func TestALayoutIsNeverGuessed(t *testing.T) {
	c := calibration{build: build{lacks: [3]bool{swir2: true}}, spans: [3]span{{350, 1000}, {1001, 1800}}}
	_, _, err := c.layout(Options{})
	wantError(t, err, "does not fit 1502 channels")
	_, err = buildOf(2)
	wantError(t, err, "type 2")
}

func TestNotReadyIsWaitedFor(t *testing.T) {
	t.Parallel()
	s, _, bench := simulated(t, "not-ready+2")
	must(t, bench.Inject("not-ready+2"))
	_, err := s.Optimise(t.Context())
	must(t, err)
	must(t, bench.Inject("not-ready+2"))
	read(t, s)

	must(t, bench.Inject("not-ready+999"))
	s.readyTimeout = 0
	if _, err := s.Read(t.Context()); !errors.Is(err, drivers.ErrRefused) {
		t.Errorf("an instrument that stays so gives %v", err)
	}
	must(t, bench.Inject("clear"))
	read(t, s)
}
