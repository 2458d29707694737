package main

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"spectrad/internal/record"

	"spectrad/internal/formats"
	"spectrad/internal/train/dataset"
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
	ScaleFrom    string  `placeholder:"KIND=MM" help:"Take the scale from the card, strip, ruler or label in each picture, of this length: strip=100."`
}

// job reads the references and the mask. A scale of 0 leaves each image its own, and model may be nil.
func (f imageFlags) job(images []dataset.Image, terms formats.Options, scale float64, model *pipeline.Model) (*dataset.Job, error) {
	if !areSizes(f.FullScale, f.MinLength, scale) {
		return nil, usageError{errors.New("--full-scale, --min-length and --pixel-scale must be numbers above 0")}
	}
	switch {
	case f.Mask == "" && f.MaskImage != "", f.White == "" && f.FullScale > 0:
		return nil, usageError{errors.New("--mask-image goes with --mask, and --full-scale with --dark and --white")}
	case f.Mask != "" && f.MaskImage == "" && len(images) > 1:
		return nil, usageError{errors.New("with several images, give --mask-image: the one that the mask was drawn on")}
	}
	known, err := f.knownLength(scale)
	if err != nil {
		return nil, usageError{err}
	}
	job := &dataset.Job{
		Terms:    terms,
		Model:    model,
		Settings: imaging.Settings{WithoutBands: f.WithoutBands, MMPerPixel: scale, MinLength: f.MinLength, Known: known},
	}
	if f.White != "" {
		if err := job.Calibrate(f.Dark, f.White, f.FullScale); err != nil {
			return nil, err
		}
	}
	if f.Mask != "" {
		if err := job.LearnMask(f.Mask, cmp.Or(f.MaskImage, images[0].Path)); err != nil {
			return nil, err
		}
	}
	return job, nil
}

func (f imageFlags) knownLength(scale float64) (imaging.KnownLength, error) {
	if f.ScaleFrom == "" {
		return imaging.KnownLength{}, nil
	}
	if scale > 0 || f.Mask != "" {
		return imaging.KnownLength{}, errors.New("--scale-from goes with neither --pixel-scale nor --mask")
	}
	kind, length, _ := strings.Cut(f.ScaleFrom, "=")
	mm, err := strconv.ParseFloat(length, 64)
	kinds := []record.Fixture{record.ColourCard, record.ScaleStrip, record.Ruler, record.PaperLabel}
	if err != nil || mm == 0 || !areSizes(mm) || !slices.Contains(kinds, record.Fixture(kind)) {
		return imaging.KnownLength{}, errors.New("--scale-from takes card, strip, ruler or label, and its length in millimetres, as in strip=100")
	}
	return imaging.KnownLength{Of: record.Fixture(kind), MM: mm}, nil
}
