package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"image/jpeg"
	"image/png"
	"io"
	"path/filepath"
	"slices"

	"spectrad/internal/record"

	"github.com/dustin/go-humanize/english"

	"spectrad/internal/datadir/outfile"
	"spectrad/internal/formats/table"
	"spectrad/internal/spectrum"
	"spectrad/internal/train/dataset"
	"spectrad/pipeline"
	"spectrad/pipeline/imaging"
)

type kernelsCommand struct {
	Image       string     `arg:"" help:"A .hips file, an ENVI cube, a photograph, or a folder of them."`
	Model       string     `placeholder:"MODEL" help:"Name each kernel with this model."`
	JSON        bool       `help:"Print one JSON object for each image."`
	Overlay     string     `placeholder:"PICTURE" help:"Draw the outlines and names on a picture: .png or .jpg."`
	Output      string     `placeholder:"TABLE" help:"Write a row for each kernel: .csv or .xlsx."`
	PixelScale  float64    `placeholder:"MM" help:"Millimetres per pixel, in place of what the file says."`
	AcceptScale bool       `help:"Use a model that was trained at another pixel scale."`
	Terms       termFlags  `embed:""`
	Images      imageFlags `embed:"" group:"From image to kernels:"`
}

// overlayQuality keeps thin outlines and small text sharp in a JPEG.
const overlayQuality = 92

var tableFormats = map[string]table.Format{".csv": table.CSV, ".xlsx": table.XLSX}

func (c *kernelsCommand) tableExtension() string { return outputExtension(c.Output, ".csv") }

func (c *kernelsCommand) overlayExtension() string { return outputExtension(c.Overlay, ".png") }

func (c *kernelsCommand) tableFile() outfile.File {
	return outputByExtension("--output", c.Output, ".csv")
}

func (c *kernelsCommand) overlayFile() outfile.File {
	return outputByExtension("--overlay", c.Overlay, ".png")
}

func (c *kernelsCommand) Run(ctx context.Context, std streams) error {
	images, job, err := c.prepare()
	if err != nil {
		return err
	}
	out := bufio.NewWriter(std.out)
	rows := dataset.Builder{Answers: job.Model != nil}
	defer out.Flush()
	badScans := 0
	job.BadScan = func(image dataset.Image, problem *record.Problem) error {
		badScans++
		return printBadScan(out, image, problem, c.JSON)
	}
	err = job.Each(ctx, images, func(judged dataset.Judged) error {
		if job.Model != nil {
			sayAssumedTerms(std.log, judged.Path, &spectrum.Table{Axis: judged.Tray.Axis, Quantity: judged.Tray.Quantity}, job.Model)
		}
		if c.Output != "" {
			if err := rows.Add(judged.Image, judged.Tray, judged.Entries); err != nil {
				return err
			}
		}
		if err := c.writeOverlay(judged, job.Settings); err != nil {
			return fmt.Errorf("writing %s: %w", c.Overlay, err)
		}
		if c.JSON {
			return printJSON(out, reportKernels(judged, job.Model))
		}
		return printKernels(out, judged, job.Model != nil)
	})
	if err != nil {
		return err
	}
	if badScans < len(images) {
		if err := c.writeTable(&rows.Table); err != nil {
			return err
		}
	}
	if badScans > 0 {
		return fmt.Errorf("%d of %s could not be counted", badScans, english.Plural(len(images), "image", ""))
	}
	return out.Flush()
}

func (c *kernelsCommand) writeTable(rows *spectrum.Table) error {
	if c.Output == "" {
		return nil
	}
	write := func(w io.Writer) error {
		return table.WriteSamples(w, tableFormats[c.tableExtension()], rows)
	}
	if err := c.tableFile().Write(write); err != nil {
		return fmt.Errorf("writing %s: %w", c.Output, err)
	}
	return nil
}

func (c *kernelsCommand) prepare() ([]dataset.Image, *dataset.Job, error) {
	terms, err := c.Terms.options()
	if err != nil {
		return nil, nil, err
	}
	images, err := dataset.List(c.Image)
	if err != nil {
		return nil, nil, err
	}
	if len(images) == 0 {
		return nil, nil, fmt.Errorf("%s is no image and holds none: give a .hips, .png, .jpg, .bmp or .tif file, "+
			"or an ENVI cube with its .hdr beside it", c.Image)
	}
	if err := c.checkOutputs(images); err != nil {
		return nil, nil, err
	}
	var model *pipeline.Model
	if c.Model != "" {
		model, err = loadModel(c.Model)
		if err != nil {
			return nil, nil, err
		}
	}
	job, err := c.Images.job(images, terms, c.PixelScale, model)
	if err != nil {
		return nil, nil, err
	}
	job.AcceptScale = c.AcceptScale
	return images, job, nil
}

func (c *kernelsCommand) checkOutputs(images []dataset.Image) error {
	if _, known := tableFormats[c.tableExtension()]; c.Output != "" && !known {
		return usageError{fmt.Errorf("--output %q must end in .csv or .xlsx", c.Output)}
	}
	if c.Overlay != "" && (len(images) > 1 || !slices.Contains([]string{".png", ".jpg", ".jpeg"}, c.overlayExtension())) {
		return usageError{errors.New("--overlay draws one image, and must end in .png or .jpg")}
	}
	inputs := []string{
		c.Image, filepath.Join(c.Image, "labels"+c.tableExtension()), c.Model,
		c.Images.Dark, c.Images.White, c.Images.Mask, c.Images.MaskImage,
	}
	for _, file := range []outfile.File{c.tableFile(), c.overlayFile()} {
		if file.Path == "" {
			continue
		}
		if err := file.Check(inputs...); err != nil {
			return err
		}
	}
	return nil
}

func (c *kernelsCommand) writeOverlay(judged dataset.Judged, settings imaging.Settings) error {
	if c.Overlay == "" {
		return nil
	}
	picture, err := judged.Tray.Overlay(judged.Cube, settings, judged.Entries)
	if err != nil {
		return err
	}
	return c.overlayFile().Write(func(w io.Writer) error {
		if c.overlayExtension() == ".png" {
			return (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(w, picture)
		}
		return jpeg.Encode(w, picture, &jpeg.Options{Quality: overlayQuality})
	})
}
