package asd

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"spectrad/drivers"
	"spectrad/internal/record"
)

const (
	// The VNIR integration time is baseTime·2^index.
	baseTime           = 17 * time.Millisecond
	minIndex, maxIndex = -1, 15
	maxSWIRSetting     = 4096
	// sweepTime is what the SWIR gratings need for one scan.
	sweepTime = 100 * time.Millisecond
)

// The SWIR settings by their names in record.Exposure, and the knobs that set them.
var (
	swirNames = []string{"swir1_gain", "swir2_gain", "swir1_offset", "swir2_offset"}
	swirKnobs = []knob{{0, 1}, {1, 1}, {0, 2}, {1, 2}}
)

// exposure is a setting of the detectors in the instrument's own terms. It is zero for those that are lacking.
type exposure struct {
	build
	index int
	swir  [4]int // in the order of swirNames
}

func (e exposure) time() time.Duration {
	if e.lacks[vnir] {
		return sweepTime
	}
	return baseTime << (e.index + 1) / 2
}

// hasSetting reports whether the detector of one of swirNames is there.
func (e exposure) hasSetting(i int) bool { return !e.lacks[swir1+i%2] }

// cleaned drops whatever the instrument says of detectors that it lacks.
func (e exposure) cleaned() exposure {
	if e.lacks[vnir] {
		e.index = 0
	}
	for i := range e.swir {
		if !e.hasSetting(i) {
			e.swir[i] = 0
		}
	}
	return e
}

func (e exposure) validate() error {
	if e.index < minIndex || e.index > maxIndex {
		return fmt.Errorf("the integration time must be from %v to %v", exposure{index: minIndex}.time(), exposure{index: maxIndex}.time())
	}
	for i, v := range e.swir {
		if v < 0 || v > maxSWIRSetting {
			return fmt.Errorf("%s is %d, and must be from 0 to %d", swirNames[i], v, maxSWIRSetting)
		}
	}
	return nil
}

func (e exposure) record() record.Exposure {
	settings := make(map[string]int, len(swirNames))
	for i, name := range swirNames {
		if e.hasSetting(i) {
			settings[name] = e.swir[i]
		}
	}
	// A smaller gain number is more sensitive.
	responses := [...]float64{e.time().Seconds() * 1000, 2048 / float64(max(e.swir[0], 1)), 2048 / float64(max(e.swir[1], 1))}
	var response []float64
	for _, d := range e.present() {
		response = append(response, responses[d])
	}
	return record.Exposure{Time: e.time(), Settings: settings, Response: response}
}

// with returns e changed by whatever want states.
func (e exposure) with(want record.Exposure) (exposure, error) {
	if want.Time != 0 {
		e.index = int(math.Round(math.Log2(float64(max(want.Time, 1)) / float64(baseTime))))
	}
	for name, value := range want.Settings {
		i := slices.Index(swirNames, name)
		if i < 0 {
			return e, fmt.Errorf("there is no setting %q, only %s", name, strings.Join(swirNames, ", "))
		}
		e.swir[i] = value
	}
	e = e.cleaned()
	return e, e.validate()
}

// SetExposure rounds the time, which only VNIR uses, to 17 ms times a power of
// two. The settings are swir1_gain, swir2_gain, swir1_offset and swir2_offset.
func (s *Spectrometer) SetExposure(ctx context.Context, want record.Exposure) (record.Exposure, error) {
	e, err := s.exposure.with(want)
	if err != nil {
		return record.Exposure{}, fmt.Errorf("asd: exposure %w: %w", drivers.ErrRefused, err)
	}
	if err := s.apply(ctx, e); err != nil {
		return record.Exposure{}, s.undo(ctx, "setting the exposure", err)
	}
	return e.record(), nil
}

// Optimise has the instrument choose its own exposure.
func (s *Spectrometer) Optimise(ctx context.Context) (record.Exposure, error) {
	reply, err := s.ask(ctx, s.exposure.optimise(), 10*s.timeout)
	if err != nil {
		return record.Exposure{}, s.undo(ctx, "optimising", err)
	}
	swir := [4]int{word(reply, 3), word(reply, 4), word(reply, 5), word(reply, 6)}
	e := exposure{build: s.exposure.build, index: word(reply, 2), swir: swir}.cleaned()
	if e.validate() != nil {
		// Gains of −1 under a good status are its other way of saying that it failed.
		return record.Exposure{}, s.undo(ctx, "optimising", failure{status: 800})
	}
	s.exposure = e
	return e.record(), nil
}

func (s *Spectrometer) setIndex(ctx context.Context, index int) error {
	if s.exposure.lacks[vnir] {
		return nil
	}
	return s.turn(ctx, integrationKnob, index)
}

func (s *Spectrometer) apply(ctx context.Context, e exposure) error {
	if err := s.setIndex(ctx, e.index); err != nil {
		return err
	}
	for i, k := range swirKnobs {
		if !e.hasSetting(i) {
			continue
		}
		if err := s.turn(ctx, k, e.swir[i]); err != nil {
			return err
		}
	}
	s.exposure = e
	return nil
}

// undo puts the last exposure back after a refusal, since some detectors may
// have changed before another gave up, and returns the error to report.
func (s *Spectrometer) undo(ctx context.Context, action string, cause error) error {
	if errors.As(cause, new(failure)) {
		if err := s.apply(ctx, s.exposure); err != nil {
			return fmt.Errorf("asd: %s: %w; then restoring the exposure: %w", action, cause, err)
		}
	}
	return explain(action, cause)
}
