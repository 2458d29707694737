package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"runtime/debug"

	"spectrad/internal/formats"
	"spectrad/internal/kerneltable"
	"spectrad/internal/record"
	"spectrad/internal/spectrum"
	"spectrad/pipeline"
	"spectrad/pipeline/imaging"
)

// imageFlags say how to get from images to kernels. Embed them in a command with `embed:""`.
type imageFlags struct {
	Dark         string  `placeholder:"IMAGE" and:"references" help:"A frame with the lights off."`
	White        string  `placeholder:"IMAGE" and:"references" help:"A frame of the white tile; counts become reflectance."`
	FullScale    float64 `placeholder:"COUNT" help:"The count at which the camera saturates, for use with --white."`
	Mask         string  `placeholder:"PICTURE" help:"White on the sample, black on the background: remove the background by discriminant analysis."`
	MaskImage    string  `placeholder:"IMAGE" help:"The image that the mask was drawn on, if not the one being measured."`
	WithoutBands []int   `placeholder:"N,M" help:"Bands to leave out, counting from 1."`
	MinLength    float64 `placeholder:"X" help:"Shorter objects are dust: in mm if the scale is known (default: 1), or else in pixels."`
}

// imageJob turns image files into kernels.
type imageJob struct {
	terms    formats.Options
	settings imaging.Settings
	// model may be nil.
	model       *pipeline.Model
	acceptScale bool
}

// job reads the references and the mask. A scale of 0 leaves each image its own.
func (f imageFlags) job(images []kerneltable.Image, terms formats.Options, scale float64) (*imageJob, error) {
	for _, v := range []float64{f.FullScale, f.MinLength, scale} {
		if !(v >= 0) || math.IsInf(v, 0) {
			return nil, usageError{errors.New("--full-scale, --min-length and --pixel-scale must be numbers above 0")}
		}
	}
	switch {
	case f.Mask == "" && f.MaskImage != "", f.White == "" && f.FullScale > 0:
		return nil, usageError{errors.New("--mask-image goes with --mask, and --full-scale with --dark and --white")}
	case f.Mask != "" && f.MaskImage == "" && len(images) > 1:
		return nil, usageError{errors.New("with several images, give --mask-image: the one that the mask was drawn on")}
	}
	j := &imageJob{terms: terms, settings: imaging.Settings{WithoutBands: f.WithoutBands, MMPerPixel: scale, MinLength: f.MinLength}}
	if f.White != "" {
		dark, white, err := readTwo(f.Dark, terms, f.White, terms)
		if err != nil {
			return nil, err
		}
		if j.settings.Calibration, err = imaging.NewCalibration(dark, white, f.FullScale); err != nil {
			return nil, fmt.Errorf("%s: %w", f.White, err)
		}
	}
	if f.Mask != "" {
		mask, cube, err := readTwo(f.Mask, formats.Options{}, cmp.Or(f.MaskImage, images[0].Path), terms)
		if err != nil {
			return nil, err
		}
		if j.settings.Discriminant, err = imaging.FitDiscriminant(cube, mask, j.settings); err != nil {
			return nil, fmt.Errorf("%s: %w", f.Mask, err)
		}
	}
	return j, nil
}

func readTwo(first string, firstTerms formats.Options, second string, secondTerms formats.Options) (a, b *spectrum.Cube, err error) {
	if a, err = formats.ReadCube(first, firstTerms); err == nil {
		b, err = formats.ReadCube(second, secondTerms)
	}
	return a, b, err
}

// judgedImage is one image with its kernels.
type judgedImage struct {
	kerneltable.Image
	cube    *spectrum.Cube
	tray    *imaging.Tray
	entries []record.Kernel
}

func isLarge(cube *spectrum.Cube) bool { return cube.Rows*cube.Cols*len(cube.Bands) > 50e6 }

// each takes the images one at a time, so that only one cube is in memory.
func (j *imageJob) each(ctx context.Context, images []kerneltable.Image, use func(judgedImage) error) error {
	for _, image := range images {
		judged, err := j.judge(image)
		if err != nil {
			return err
		}
		large := isLarge(judged.cube)
		if err := cmp.Or(ctx.Err(), use(judged)); err != nil {
			return err
		}
		if large {
			debug.FreeOSMemory()
		}
	}
	return nil
}

func (j *imageJob) judge(image kerneltable.Image) (judgedImage, error) {
	cube, err := formats.ReadCube(image.Path, j.terms)
	if err != nil {
		return judgedImage{}, err
	}
	if isLarge(cube) {
		// By default the heap may double before garbage is collected. Samples hold no pointers, so collecting often costs little.
		debug.SetGCPercent(20)
	}
	tray, entries, err := j.model.JudgeTray(cube, j.settings, j.acceptScale)
	if errors.As(err, new(*pipeline.SetupError)) {
		err = fmt.Errorf("%w; train at this scale, or use `spectrad kernels --accept-scale`", err)
	}
	if err != nil {
		return judgedImage{}, fmt.Errorf("%s: %w", image.Path, err)
	}
	return judgedImage{image, cube, tray, entries}, nil
}
