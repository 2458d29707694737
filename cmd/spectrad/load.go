package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"

	"github.com/dustin/go-humanize/english"

	"spectrad/internal/formats"
	"spectrad/internal/spectrum"
	"spectrad/internal/train/dataset"
)

// termFlags say what a bare table holds. Embed them in a command with `embed:""`.
type termFlags struct {
	Unit     string `placeholder:"U" help:"Unit of the axis, where the file states none: nm or cm-1."`
	Quantity string `placeholder:"Q" help:"What the values are, where the file does not say: reflectance, reflectance%, absorbance, …"`
}

func (f termFlags) options() (formats.Options, error) {
	options, err := formats.ParseOptions(f.Unit, f.Quantity)
	if err != nil {
		return formats.Options{}, usageError{err}
	}
	return options, nil
}

// loader reads a table, a folder of instrument files, or images. It logs the kernels that it leaves out.
type loader struct {
	terms  termFlags
	images imageFlags
	scale  float64
	// label is the column of classes. Among several sources, a folder's subfolders stand for it.
	label string
	log   io.Writer
}

// load reads a library: one or several tables or folders as one table, without the rows that they exclude.
func (l loader) load(ctx context.Context, paths ...string) (*spectrum.Table, error) {
	if err := checkDistinct(paths, "rows"); err != nil {
		return nil, err
	}
	var tables []*spectrum.Table
	for _, path := range paths {
		table, err := l.loadOne(ctx, path)
		if err != nil {
			return nil, err
		}
		if len(paths) > 1 && isFolder(path) {
			formats.NameSubfolders(table, l.label)
		}
		tables = append(tables, table)
	}
	table, err := formats.Join(tables)
	if err != nil {
		return nil, err
	}
	if len(table.Excluded) > 0 {
		first := table.Excluded[0]
		fmt.Fprintf(l.log, "Left out as excluded: %s, the first being %s (%s).\n",
			english.Plural(len(table.Excluded), "sample", ""), printable(first.Sample), printable(first.Reason))
	}
	return table, nil
}

// checkDistinct refuses a file or folder that is given twice, whose contents would count double.
func checkDistinct(paths []string, contents string) error {
	var seen []os.FileInfo
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			return err
		}
		if slices.ContainsFunc(seen, func(other os.FileInfo) bool { return os.SameFile(info, other) }) {
			return usageError{fmt.Errorf("%s is given twice, and its %s may count only once", path, contents)}
		}
		seen = append(seen, info)
	}
	return nil
}

// sourceName is a path's last element, also if the path is ".".
func sourceName(path string) string {
	if whole, err := filepath.Abs(path); err == nil {
		return filepath.Base(whole)
	}
	return filepath.Base(path)
}

func (l loader) loadOne(ctx context.Context, path string) (*spectrum.Table, error) {
	table, err := l.read(ctx, path)
	if err != nil {
		return nil, err
	}
	table.Sources = []string{sourceName(path)}
	if dropped := dataset.DropFaulty(table); dropped > 0 {
		fmt.Fprintf(l.log, "Left out as cut by the border or overexposed: %s.\n", english.Plural(dropped, "kernel", ""))
	}
	if len(table.Rows) == 0 {
		return nil, fmt.Errorf("%s holds no whole kernel; `spectrad kernels --overlay` shows what is found in an image", path)
	}
	return table, nil
}

func (l loader) read(ctx context.Context, path string) (*spectrum.Table, error) {
	opts, err := l.terms.options()
	if err != nil {
		return nil, err
	}
	images, err := dataset.List(path)
	if err != nil {
		return nil, err
	}
	if len(images) > 0 {
		return l.measure(ctx, images, opts)
	}
	if !reflect.ValueOf(l.images).IsZero() {
		return nil, usageError{fmt.Errorf("%s holds no images, so the flags that go from image to kernels do not apply", path)}
	}
	return formats.ReadTable(path, opts)
}

func (l loader) measure(ctx context.Context, images []dataset.Image, opts formats.Options) (*spectrum.Table, error) {
	job, err := l.images.job(images, opts, l.scale, nil)
	if err != nil {
		return nil, err
	}
	var rows dataset.Builder
	err = job.Each(ctx, images, func(judged dataset.Judged) error {
		if len(judged.Entries) == 0 {
			fmt.Fprintf(l.log, "No kernel was found in %s.\n", printable(judged.Path))
		}
		return rows.Add(judged.Image, judged.Tray, judged.Entries)
	})
	if err != nil {
		return nil, err
	}
	return &rows.Table, nil
}
