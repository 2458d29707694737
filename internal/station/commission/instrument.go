package commission

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"spectrad/drivers/capture"
	"spectrad/drivers/folder"
	"spectrad/internal/config"
	"spectrad/internal/modelstore"
	"spectrad/internal/record"
	"spectrad/internal/station/instrument"
	"spectrad/pipeline"
)

const (
	// probeFrames is enough for a rough figure of noise and pace.
	probeFrames = 10
	// maxReads leaves room for an instrument's lag, and for stale frames after a change of exposure.
	maxReads = 3 * probeFrames
)

// probe is an instrument being checked.
type probe struct {
	// configured is nil if the models could not be loaded.
	configured *modelstore.Configured
	reporter
	config config.Instrument
	rig    *instrument.Rig
	device record.Device
	// recorder is nil unless a capture is taken.
	recorder *capture.Recorder
}

func checkInstrument(ctx context.Context, c *config.Config, in config.Instrument, captured *capture.Capture, r reporter) {
	configured, err := modelstore.LoadConfigured(in)
	modelLoaded := !r.failed("model", err)
	hook, err := in.Hookup(new(folder.MemoryLedger))
	if r.failed("connect", err) {
		return
	}
	defer hook.Close()
	p := &probe{reporter: r, config: in, rig: &instrument.Rig{Hookup: hook, Admit: func(record.Device) error { return nil }}}
	if modelLoaded {
		p.configured = &configured
	}
	if captured != nil {
		p.checkCaptured(ctx, c.Station.DiskBudget.Bytes, captured, capture.MaxBytes/len(c.Instruments))
		return
	}
	p.check(ctx, c.Station.DiskBudget.Bytes)
}

func (p *probe) check(ctx context.Context, budget int64) {
	defer p.rig.Close()
	event, err := p.do(ctx, record.Request{Op: record.OpConnect})
	if p.failed("connect", err) {
		return
	}
	p.device = event.Link.Device
	p.found("identity", "%s", identity(p.device))
	if p.device.Axis.Len() > 0 {
		p.found("axis", "%s", p.device.Axis)
	}
	var model *pipeline.Model
	var configured modelstore.Configured
	if p.configured != nil {
		configured = *p.configured
		p.describeModels(configured)
		model = configured.Products[0].Lead()
	}
	switch {
	case event.Link.Analyser:
		p.checkAnalyser(ctx, configured)
	case event.Link.Feed:
		p.found("pace", "set by the instrument's own software; each file is checked against the model as it arrives")
	case p.config.Capabilities().TakesPictures:
		p.checkCamera(ctx, model, budget)
	default:
		p.checkSpectrometer(ctx, budget)
	}
}

func (p *probe) describeModels(configured modelstore.Configured) {
	if p.failed("model", configured.Fit(modelstore.Instrument{Config: p.config, Device: p.device})) {
		return
	}
	for _, product := range configured.Products {
		switch model := product.Lead(); {
		case model == nil:
			p.found("model", "none: the station will collect spectra")
		case product.Name == "":
			p.found("model", "%.12s passes its self-test and fits", model.ID())
		default:
			p.found("model", "%.12s, for %s, passes its self-test and fits", model.ID(), product.Name)
		}
	}
	if configured.Recogniser != nil {
		p.found("model", "%.12s, the recogniser, passes its self-test and fits", configured.Recogniser.ID())
	}
}

func identity(device record.Device) string {
	parts := []string{device.Model}
	if device.Serial != "" {
		parts = append(parts, "serial "+device.Serial)
	}
	if device.Firmware != "" {
		parts = append(parts, "firmware "+device.Firmware)
	}
	return strings.Join(parts, ", ")
}

func (p *probe) do(ctx context.Context, request record.Request) (record.Event, error) {
	event, err := p.rig.Do(ctx, request)
	if err != nil {
		return event, err
	}
	p.noteStep(request, event)
	if event.Failure != nil {
		return event, event.Failure
	}
	return event, nil
}

// expose sets the exposure that the station would use on what lies there.
func (p *probe) expose(ctx context.Context) error {
	event, err := p.do(ctx, record.Request{Op: record.OpOptimise})
	if fixed := p.config.Exposure.Fixed; fixed > 0 {
		// The optimisation has only chosen the other settings, such as gains, and may have failed.
		_, err := p.do(ctx, record.Request{Op: record.OpExpose, Exposure: record.Exposure{Time: fixed}})
		return err
	}
	if err != nil {
		return err
	}
	if event.Exposure.Time > p.config.MaxExposure.Duration {
		return fmt.Errorf("the light is so dim that it needs an exposure of %s", event.Exposure.Time)
	}
	return nil
}

// read sets the exposure, and takes fresh frames.
func (p *probe) read(ctx context.Context, count int) ([]record.Event, error) {
	if err := p.expose(ctx); err != nil {
		return nil, fmt.Errorf("%w; the check needs the lamp on and the white tile in place", err)
	}
	var frames []record.Event
	for n := 0; len(frames) < count; n++ {
		event, err := p.do(ctx, record.Request{Op: record.OpRead})
		if err != nil {
			return nil, err
		}
		if n > maxReads {
			return nil, errors.New("the instrument keeps sending stale frames: switch it off and on again")
		}
		if n >= p.device.Lag && !event.Frame.Stale {
			frames = append(frames, event)
		}
	}
	return frames, nil
}
