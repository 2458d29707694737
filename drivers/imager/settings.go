package imager

import (
	"context"
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"

	"spectrad/drivers/imager/gige"
)

// pixelFormat is one that is monochrome.
type pixelFormat struct {
	name string
	code uint32
	bits int
}

// formats are in order of preference. Cameras differ in how they spread fewer bits over Mono16, and in its byte order.
var formats = []pixelFormat{
	{name: "Mono12", code: gige.Mono12, bits: 12},
	{name: "Mono12Packed", code: gige.Mono12Packed, bits: 12},
	{name: "Mono12p", code: gige.Mono12p, bits: 12},
	{name: "Mono16", code: gige.Mono16, bits: 16},
	{name: "Mono10", code: gige.Mono10, bits: 10},
	{name: "Mono10Packed", code: gige.Mono10Packed, bits: 10},
	{name: "Mono10p", code: gige.Mono10p, bits: 10},
	{name: "Mono8", code: gige.Mono8, bits: 8},
}

var (
	// plainResponse keeps counts proportional to light, and a trigger to one frame, where a camera has the feature.
	plainResponse = []string{
		"AcquisitionMode=Continuous", "ExposureMode=Timed", "ExposureAuto=Off", "GainAuto=Off", "BlackLevelAuto=Off",
		"GammaEnable=false", "LUTEnable=false", "AcquisitionBurstFrameCount=1",
	}
	// frameTriggers are the names that makes give to the trigger which starts a frame, in order of preference.
	frameTriggers = []string{"FrameStart", "ExposureStart", "FrameBurstStart", "AcquisitionStart"}
	triggering    = []string{"TriggerSource=Software", "TriggerMode=On"}
)

// configure sets what the user's features may depend on, then those, and then what depends on them.
// The user's own word on a feature replaces ours.
func (c *camera) configure(ctx context.Context, options Options) error {
	// A camera that was left acquiring keeps its size and format locked.
	if err := c.stop(ctx); err != nil {
		return err
	}
	overridden := func(ours string) bool {
		return slices.ContainsFunc(options.Features, func(theirs string) bool { return featureOf(theirs) == featureOf(ours) })
	}
	before := slices.DeleteFunc(c.groundwork(ctx), overridden)
	after := slices.DeleteFunc(slices.Clone(triggering), overridden)
	for _, setting := range slices.Concat(before, options.Features, after) {
		_, value, _ := strings.Cut(setting, "=")
		if err := c.set(ctx, featureOf(setting), strings.TrimSpace(value)); err != nil {
			return err
		}
	}
	return nil
}

// groundwork is our settings, as far as the camera offers them.
func (c *camera) groundwork(ctx context.Context) []string {
	lacking := func(setting string) bool { return !c.features.Available(ctx, featureOf(setting)) }
	settings := slices.DeleteFunc(slices.Clone(plainResponse), lacking)
	if c.features.Available(ctx, "Gamma") && !c.features.Has(ctx, "GammaEnable") {
		settings = append(settings, "Gamma=1")
	}
	offered := c.features.Choices(ctx, "PixelFormat")
	if i := slices.IndexFunc(formats, func(f pixelFormat) bool { return slices.Contains(offered, f.name) }); i >= 0 {
		settings = append(settings, "PixelFormat="+formats[i].name)
	}
	triggers := c.features.Choices(ctx, "TriggerSelector")
	if i := slices.IndexFunc(frameTriggers, func(name string) bool { return slices.Contains(triggers, name) }); i >= 0 {
		settings = append(settings, "TriggerSelector="+frameTriggers[i])
	}
	return settings
}

func featureOf(setting string) string {
	name, _, _ := strings.Cut(setting, "=")
	return strings.TrimSpace(name)
}

// nameOf allows for older cameras, which end the name of a feature in physical units with Abs.
func (c *camera) nameOf(ctx context.Context, feature string) string {
	if !c.features.Has(ctx, feature) && c.features.Has(ctx, feature+"Abs") {
		return feature + "Abs"
	}
	return feature
}

func (c *camera) set(ctx context.Context, feature, value string) error {
	if feature == "Gain" {
		return c.setGain(ctx, value)
	}
	return c.features.Set(ctx, c.nameOf(ctx, feature), value)
}

// setGain takes 0 as the least gain. Some cameras start above 0 dB, and a Basler ace has only GainRaw, in steps of its own.
func (c *camera) setGain(ctx context.Context, value string) error {
	name := c.nameOf(ctx, "Gain")
	raw := !c.features.Has(ctx, name) && c.features.Has(ctx, "GainRaw")
	if gain, err := strconv.ParseFloat(value, 64); err != nil || gain != 0 {
		if raw {
			return errors.New("the camera has no Gain in decibels: set GainRaw, or Gain=0 for the least")
		}
		return c.features.Set(ctx, name, value)
	}
	if raw {
		name = "GainRaw"
	}
	least, _, err := c.features.Range(ctx, name)
	if err != nil {
		return err
	}
	return c.features.Set(ctx, name, strconv.FormatFloat(math.Max(least, 0), 'g', -1, 64))
}
