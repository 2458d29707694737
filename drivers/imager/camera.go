package imager

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"spectrad/drivers/imager/genicam"
	"spectrad/drivers/imager/gige"
	"spectrad/drivers/link"
	"spectrad/internal/spectrum"
)

// usableRange is the fraction of the highest code from which a pixel counts as
// saturated, since many cameras never quite reach that code.
const usableRange = 0.99

// leastSide is the smallest picture whose evenness can be judged.
const leastSide = 16

// The exposures permitted where a camera states no limits.
const (
	shortestExposure = 10 * time.Microsecond
	longestExposure  = time.Minute
)

// camera is set up, and waits for triggers.
type camera struct {
	*gige.Camera
	features *genicam.Features
	stream   *gige.Stream

	layout    gige.Layout
	fullScale float64
	// exposureFeature is in microseconds.
	exposureFeature   string
	shortest, longest time.Duration
}

func openCamera(ctx context.Context, address string, options Options) (*camera, error) {
	connected, err := gige.Open(ctx, address, options.Timeout)
	if err != nil {
		return nil, err
	}
	c := &camera{Camera: connected}
	for _, step := range []func(context.Context, Options) error{c.learn, c.configure, c.measure, c.start} {
		if err := step(ctx, options); err != nil {
			_ = c.close() // the first error says the most
			return nil, err
		}
	}
	return c, nil
}

func (c *camera) learn(ctx context.Context, options Options) error {
	description, err := c.Description(ctx)
	if err != nil {
		return err
	}
	if c.features, err = genicam.Parse(description, c.Camera); err != nil {
		return err
	}
	for _, register := range options.Registers {
		if err := c.features.Override(register); err != nil {
			return err
		}
	}
	return nil
}

// measure learns the size, the depth and the exposures of the camera as it is now set.
func (c *camera) measure(ctx context.Context, _ Options) error {
	c.exposureFeature = c.nameOf(ctx, "ExposureTime")
	rows, err := c.features.Get(ctx, "Height")
	if err != nil {
		return err
	}
	cols, err := c.features.Get(ctx, "Width")
	if err != nil {
		return err
	}
	code, err := c.features.Get(ctx, "PixelFormat")
	if err != nil {
		return err
	}
	low, high, err := c.features.Range(ctx, c.exposureFeature)
	if err != nil {
		return err
	}
	i := slices.IndexFunc(formats, func(f pixelFormat) bool { return float64(f.code) == code })
	if i < 0 {
		return fmt.Errorf("the camera's pixel format is %#08x, and only monochrome ones of 8, 10, 12 and 16 bits are read; it offers %s",
			uint32(code), strings.Join(c.features.Choices(ctx, "PixelFormat"), ", "))
	}
	c.layout = gige.Layout{Rows: int(rows), Cols: int(cols), Format: formats[i].code}
	c.fullScale = math.Floor(usableRange * float64(int(1)<<formats[i].bits-1))
	c.shortest = microseconds(max(low, float64(shortestExposure.Microseconds())))
	c.longest = microseconds(min(high, float64(longestExposure.Microseconds())))
	if min(rows, cols) < leastSide {
		return fmt.Errorf("the camera is set to %g × %g pixels, and the least is %d a side", cols, rows, leastSide)
	}
	return spectrum.CheckCubeSize(c.layout.Rows, c.layout.Cols, 1, 2)
}

func microseconds(us float64) time.Duration { return time.Duration(math.Round(1000 * us)) }

func (c *camera) clamp(d time.Duration) time.Duration { return min(max(d, c.shortest), c.longest) }

func (c *camera) start(ctx context.Context, options Options) (err error) {
	if c.stream, err = c.Listen(ctx, c.layout, options.Transport); err != nil {
		return err
	}
	if err := c.lock(ctx, 1); err != nil {
		return err
	}
	return c.features.Run(ctx, "AcquisitionStart", c.Camera)
}

func (c *camera) stop(ctx context.Context) error {
	if err := c.features.Run(ctx, "AcquisitionStop", c.Camera); err != nil {
		return err
	}
	return c.lock(ctx, 0)
}

func (c *camera) lock(ctx context.Context, locked float64) error {
	if !c.features.Has(ctx, "TLParamsLocked") {
		return nil
	}
	return c.features.SetNumber(ctx, "TLParamsLocked", locked)
}

func (c *camera) close() (err error) {
	if c.stream != nil {
		ctx, cancel := link.Within(context.Background(), time.Second)
		defer cancel()
		err = errors.Join(c.stop(ctx), c.stream.Close())
	}
	return errors.Join(err, c.Close())
}

func (c *camera) expose(ctx context.Context, d time.Duration) error {
	return c.features.SetNumber(ctx, c.exposureFeature, float64(d)/float64(time.Microsecond))
}

// once is the camera's memory for a command that must not be sent twice.
type once struct{ *gige.Camera }

func (o once) Write(ctx context.Context, address uint32, data []byte) error {
	return o.WriteOnce(ctx, address, data)
}

func (o once) WriteMemory(ctx context.Context, address uint32, data []byte) error {
	return o.WriteMemoryOnce(ctx, address, data)
}

func (c *camera) grab(ctx context.Context, exposure time.Duration) ([]uint16, error) {
	return c.stream.Grab(ctx, exposure, c.trigger)
}

func (c *camera) trigger(ctx context.Context) error {
	return c.features.Run(ctx, "TriggerSoftware", once{c.Camera})
}
