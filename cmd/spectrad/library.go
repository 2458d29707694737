package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/dustin/go-humanize/english"

	"spectrad/internal/api"
	"spectrad/internal/datadir/outfile"
	"spectrad/internal/workflow/teach/labels"
)

type libraryCommand struct {
	Check  libraryCheckCommand  `cmd:"" help:"Find duplicates, dead scans, outliers and wrong labels, and say what to collect next."`
	Import libraryImportCommand `cmd:"" help:"Give the running station a library, which teach train then adds its own samples to."`
	Export libraryExportCommand `cmd:"" help:"Write the running station's library, imported and collected, as a folder."`
}

type libraryImportCommand struct {
	Tables         []string  `arg:"" name:"table" help:"Tables, or folders of tables or instrument files."`
	Label          string    `placeholder:"COLUMN" default:"species" help:"The column that a folder's subfolders stand for (${default})."`
	Replace        bool      `help:"Forget what was imported before. Samples labelled at the station stay."`
	Terms          termFlags `embed:""`
	configFlag     `embed:""`
	instrumentFlag `embed:""`
}

// importBatch keeps a request of the longest spectra within its limit, and short.
const importBatch = 64

func (c *libraryImportCommand) Run(ctx context.Context, std streams) error {
	opts, err := c.Terms.options()
	if err != nil {
		return err
	}
	client, err := c.client()
	if err != nil {
		return err
	}
	var samples []labels.Labelled
	for _, path := range c.Tables {
		more, err := labels.ReadLibrary(path, sourceName(path), c.Label, opts)
		if err != nil {
			return err
		}
		samples = append(samples, more...)
	}
	done := 0
	for batch := range slices.Chunk(samples, importBatch) {
		request := labels.Import{Instrument: c.Instrument, Replace: c.Replace && done == 0, Samples: batch}
		if _, err := api.Routes.Import.Call(ctx, client, request); err != nil {
			return fromStation(fmt.Errorf("%w (samples imported before this: %d)", err, done))
		}
		done += len(batch)
	}
	_, err = fmt.Fprintf(std.out, "Imported %s.\n", describeSamples(samples))
	return err
}

func describeSamples(samples []labels.Labelled) string {
	text := english.Plural(len(samples), "sample", "")
	if excluded := len(samples) - len(slices.DeleteFunc(slices.Clone(samples), labels.Labelled.IsExcluded)); excluded > 0 {
		text += fmt.Sprintf(", %d of them excluded", excluded)
	}
	return text
}

type libraryExportCommand struct {
	Output         string `required:"" placeholder:"FOLDER" help:"The folder to make."`
	configFlag     `embed:""`
	instrumentFlag `embed:""`
}

func (c *libraryExportCommand) Run(ctx context.Context, std streams) error {
	dir := filepath.Clean(c.Output)
	if err := outfile.CheckPlace(dir); err != nil {
		return err
	}
	if _, err := os.Lstat(dir); !errors.Is(err, fs.ErrNotExist) {
		return usageError{fmt.Errorf("%s is there already, so it was left alone; name a new folder", c.Output)}
	}
	client, err := c.client()
	if err != nil {
		return err
	}
	var samples []labels.Labelled
	for sample, err := range api.Routes.Library.Call(ctx, client, api.InstrumentQuery{Instrument: c.Instrument}) {
		if err != nil {
			return fromStation(err)
		}
		samples = append(samples, sample)
	}
	if samples == nil {
		return errors.New("the station has no library: import one, or label samples with `spectrad scan --attach`")
	}
	if err := labels.WriteLibrary(dir, samples); err != nil {
		return fmt.Errorf("%s was not written: %w", c.Output, err)
	}
	_, err = fmt.Fprintf(std.out, "Wrote %s to %s.\n", describeSamples(samples), printable(c.Output))
	return err
}
