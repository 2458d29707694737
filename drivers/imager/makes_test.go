package imager

import (
	"strings"
	"testing"
	"time"

	"spectrad/simulators"
)

func TestMakesOfCamera(t *testing.T) {
	for name, camera := range map[string]struct {
		faults, features string
		fullScale        float64
	}{
		"big-endian Mono16":        {faults: "big-endian", fullScale: 64879},
		"only packed formats":      {faults: "packed", fullScale: 4054},
		"Mono12p":                  {faults: "packed", features: "PixelFormat=Mono12p", fullScale: 4054},
		"Mono10p":                  {faults: "packed", features: "PixelFormat=Mono10p", fullScale: 1012},
		"Mono10Packed":             {faults: "packed", features: "PixelFormat=Mono10Packed", fullScale: 1012},
		"no FrameStart":            {faults: "burst-trigger", fullScale: 4054},
		"the user's selector":      {faults: "burst-trigger", features: "TriggerSelector=FrameBurstStart", fullScale: 4054},
		"the user's source":        {faults: "burst-trigger", features: "TriggerSource=Software", fullScale: 4054},
		"the least gain":           {faults: "clear", features: "Gain=0", fullScale: 4054},
		"only a raw gain":          {faults: "raw-gain", features: "Gain=0", fullScale: 4054},
		"little-endian registers":  {faults: "little-endian", fullScale: 4054},
		"spaces in the URL":        {faults: "spaced-url", fullScale: 4054},
		"a leader before its time": {faults: "leader-ahead", fullScale: 4054},
		"early leaders, doubled":   {faults: "early-leader double/3", fullScale: 4054},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newStand(t, strings.Fields(camera.faults)...)
			s.options.Features = strings.Fields(camera.features)
			s.connect().wantTruth()
			if got := s.Device().FullScale; got != camera.fullScale {
				t.Errorf("full scale is %g", got)
			}
		})
	}
}

func TestAGainInDecibelsIsNotTakenAsRaw(t *testing.T) {
	s := newStand(t, "raw-gain")
	s.options.Features = []string{"Gain=200"}
	if _, err := Open(t.Context(), s.server.Address(), s.options); err == nil || !strings.Contains(err.Error(), "GainRaw") {
		t.Error(err)
	}
}

func TestALeaderMayComeAnExposureBeforeItsPixels(t *testing.T) {
	t.Parallel()
	s := newStandWith(t, simulators.Options{Speed: 1, Faults: []string{"early-leader"}}).connect()
	_, err := s.take(t.Context(), nil, 700*time.Millisecond)
	s.must(err)
	if n := s.server.Counts().Triggers; n > 2 {
		t.Errorf("it took %d triggers", n)
	}
}

func TestDeadTimeIsLearnt(t *testing.T) {
	t.Parallel()
	s := newStand(t, "dead-time").connect()
	s.read()
	if n := s.server.Counts().Ignored; n > 3 {
		t.Errorf("%d triggers were ignored", n)
	}
}

func TestPacketsWithExtendedIDsAreAskedForAgain(t *testing.T) {
	t.Parallel()
	s := newStand(t).connect()
	s.wantTruth("extended", "loss")
	s.read()
	s.read()
	if s.server.Counts().Resends == 0 {
		t.Error("none was")
	}
}
