package train

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"spectrad/internal/fsutil"
	"spectrad/internal/spectrum"
	"spectrad/internal/train/dataset"
	"spectrad/pipeline"
)

// Options say what to learn from a table, and how.
type Options struct {
	// These choose the training set, as in dataset.Options.
	Label, Value string
	Group        string
	Features     []string
	Genus        string
	Names        dataset.Names
	KeepOutliers bool

	// Batch names the column of years or batches that validation holds out whole. Empty looks for one by its heading.
	Batch string

	// Split names a column that marks each row train or test, or gives its fold's number.
	Split string

	// Values are further columns beside Value. With Label, they give a model several outputs.
	Values []string
	// Units are those of the values, by column. The one under "" serves each value whose heading states none.
	Units map[string]string
	// Name and Version are what people call the model. Either may be empty.
	Name, Version string

	// Software is this program's version, for the record.
	Software string

	// Protected names classes or genera to flag, beside those that the table marks, as in "Dalbergia spp.=CITES II".
	Protected []string

	// Recipe is the default one if nil.
	Recipe *Recipe
	Seed   uint64
	Setup  pipeline.Setup
	// OutOfClassRate is the fraction of out-of-class samples that may be given a name. 0 leaves it to training.
	OutOfClassRate float64
	// Others are samples of none of the classes. They take the place of left-out classes in setting and measuring the limit.
	Others *spectrum.Table
	// Progress, if set, is told the fraction of the work that is done. Calls do not overlap.
	Progress func(doing string, fraction float64)

	// recordsLibrary is set for a model's first output.
	recordsLibrary bool
	// division is that of the table, and listing is where an output says what became of its rows.
	division *division
	listing  *Listing
	// oneOfSeveral is set if the model has other outputs too.
	oneOfSeveral bool
}

// LoadNames reads a TOML file with lines such as "Dalbergia retusa" = ["cocobolo"].
func LoadNames(path string) (dataset.Names, error) {
	text, err := fsutil.ReadText(path, maxTOML)
	if err != nil {
		return nil, err
	}
	var names dataset.Names
	if err := decodeTOML(string(text), &names); err != nil {
		return nil, fmt.Errorf(`%s: %w; a line should read "Dalbergia retusa" = ["cocobolo"]`, path, err)
	}
	return names, nil
}

// ErrMeasured refuses a pixel scale other than the one at which a table's kernels were measured.
var ErrMeasured = errors.New("--pixel-scale cannot change a table's sizes; give it to `spectrad kernels`, and make the table again")

// FillFromKernelTable fills in the options that a kernel table implies, and returns what the user should know of that.
// It changes nothing for any other table.
func (opts *Options) FillFromKernelTable(t *spectrum.Table) (notes []string, err error) {
	measured := dataset.Features(t, append(opts.valueColumns(t), opts.Label, opts.Group, opts.Genus)...)
	if len(measured) == 0 {
		return nil, nil
	}
	if len(opts.Features) == 0 {
		opts.Features = measured
	} else if slices.Equal(opts.Features, []string{"none"}) && t.Axis.Len() > 0 {
		opts.Features = nil
	}
	if opts.Group == "" {
		for _, class := range dataset.UngroupLoneImages(t, opts.Label) {
			notes = append(notes, fmt.Sprintf(
				"%s has only one image, so it is validated on kernels of that same image and its figures flatter it; add images.", class))
		}
	}
	scale, err := dataset.PixelScale(t)
	if err != nil {
		return nil, err
	}
	stated := opts.Setup.PixelScale
	_, inPixels := t.Column("area_px")
	switch {
	case stated > 0 && (inPixels || (scale > 0 && scale != stated)):
		return nil, ErrMeasured
	case inPixels:
		notes = append(notes, "Sizes are in pixels, so the model holds at this magnification only; --pixel-scale lets that be checked.")
	}
	opts.Setup.PixelScale = cmp.Or(scale, stated)
	return notes, nil
}
