package commission

import (
	"context"
	"time"

	"spectrad/internal/modelstore"
	"spectrad/internal/record"
	"spectrad/internal/spectrum"
)

// checkAnalyser takes a background, and then the same scene as a sample.
func (p *probe) checkAnalyser(ctx context.Context, configured modelstore.Configured) {
	settings := p.config.AcquireSettings()
	background, err := p.do(ctx, settings.Analysis(record.White, ""))
	if p.failed("reference", err) {
		return
	}
	if file := background.Frame.File; file != nil {
		p.found("reference", "%s, of %d scans", file.Name, file.Scans)
	} else {
		p.found("reference", "taken, but not saved: the station cannot judge it, and will mark results background_unchecked")
	}
	sample, err := p.do(ctx, settings.Analysis(record.Sample, "check"))
	if p.failed("sample", err) {
		return
	}
	file := sample.Frame.File
	p.found("sample", "%s, of %d scans: %s on %s", file.Name, file.Scans, file.Quantity.Name(), file.Axis)
	p.found("pace", "%s for each spot", (sample.At - background.At).Round(time.Millisecond))
	measured := spectrum.Spectrum{Axis: file.Axis, Quantity: file.Quantity}
	if file.Quantity == spectrum.Counts {
		measured.Quantity = settings.Quantity
	}
	p.failed("model", configured.Fit(modelstore.Instrument{Config: p.config, Stated: file.Setup, File: measured}))
}
