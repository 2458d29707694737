package e2e

import "testing"

func TestOtherMakesOfSpectrometerMeasure(t *testing.T) {
	t.Parallel()
	for name, instrument := range map[string]struct{ driver, simulate string }{
		"an ASD without VNIR":      {"asd", `detectors = "swir1+swir2"`},
		"an ASD with VNIR alone":   {"asd", `detectors = "vnir"`},
		"an ASD that is not ready": {"asd", `faults = ["not-ready@9+2"]`},
		"an Ocean that speaks OBP": {"ocean", `product = "sts"`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newSite(t, simulated("bench", instrument.driver, rippleTable(t, 2), "reflectance", "", instrument.simulate))
			s.do("check")
			s.start()
			s.scan().wantRipple(t, 0)
		})
	}
}
