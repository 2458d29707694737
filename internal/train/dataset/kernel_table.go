package dataset

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"spectrad/internal/formats"
	"spectrad/internal/record"
	"spectrad/internal/spectrum"
	"spectrad/pipeline/imaging"
)

// The columns that say something about a kernel but are none of its features.
const (
	xColumn     = "x_px"
	faultColumn = "fault"
	scaleColumn = "mm_per_pixel"
)

// Image is a file with what its folder says about it.
type Image struct {
	Path string
	// Name is the id in the folder's list, or else the path within the folder without its extension.
	Name string
	// labels has the folder's columns, in which this image has the given row.
	labels *spectrum.Table
	row    int
}

// List returns the image at path, or the images in a folder. It returns none if path holds other things.
func List(path string) ([]Image, error) {
	info, err := os.Stat(path)
	if err != nil || !info.IsDir() {
		if !formats.IsCube(path) {
			return nil, err
		}
		return []Image{{Path: path, Name: formats.Stem(path), labels: new(spectrum.Table)}}, nil
	}
	paths, labels, err := formats.ListFolder(path)
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(paths, formats.IsCube) {
		return nil, nil
	}
	listed := map[string]bool{}
	for _, file := range paths {
		listed[file] = true
	}
	var images []Image
	for row, file := range paths {
		if listed[formats.ENVIHeader(file)] {
			continue
		}
		if !formats.IsCube(file) {
			return nil, fmt.Errorf("%s lies among images and is none; move it away, or list the images in labels.csv", file)
		}
		name := labels.Rows[row].Name
		if name == "" {
			name, _ = filepath.Rel(path, strings.TrimSuffix(file, filepath.Ext(file)))
		}
		images = append(images, Image{Path: file, Name: name, labels: labels, row: row})
	}
	return images, nil
}

// Recorded stands for a tray that a station pictured, and gives its kernels the column "declared".
func Recorded(name, declared string) Image {
	column := spectrum.Column{Name: "declared", Text: []string{declared}, Numbers: []float64{math.NaN()}}
	return Image{Path: name, Name: name, labels: &spectrum.Table{Columns: []spectrum.Column{column}}}
}

// KernelName names kernel i of n as a sample. A lone kernel has its image's name.
func (image Image) KernelName(i, n int) string {
	if n == 1 {
		return image.Name
	}
	return fmt.Sprintf("%s#%d", image.Name, i+1)
}

// Builder gathers the kernels of images that were taken alike.
type Builder struct {
	Table spectrum.Table
	// Answers adds the columns of a model's answers.
	Answers bool

	first     *imaging.Tray
	firstPath string
	// values are the columns that a model with several outputs estimates.
	values []string
}

// cell is text or a number under a heading.
type cell struct {
	column string
	value  any
}

// Add appends an image's kernels. The image is their specimen, unless its folder's list names one.
func (b *Builder) Add(image Image, tray *imaging.Tray, entries []record.Kernel) error {
	if b.first == nil {
		b.first = tray
		b.firstPath = image.Path
		b.Table.Axis = tray.Axis
		b.Table.Quantity = tray.Quantity
	}
	// Only a kernel shows which values there are, so the columns are open until the first.
	if len(b.Table.Rows) == 0 {
		b.Table.Columns = nil
		if len(entries) > 0 {
			b.values = entries[0].Values.Names()
		}
		for _, c := range b.cells(image, tray, new(imaging.Kernel), record.Kernel{}) {
			if _, taken := b.Table.Column(c.column); taken && c.column != "" {
				return fmt.Errorf("the folder's list has a column %q, and so has a kernel; rename it", c.column)
			}
			b.Table.Columns = append(b.Table.Columns, spectrum.Column{Name: c.column})
		}
	}
	if !tray.Axis.Equal(b.first.Axis) || tray.Quantity != b.first.Quantity || !sameScale(tray.MMPerPixel, b.first.MMPerPixel) {
		return fmt.Errorf("%s has %s, but %s has %s; use images that were taken alike",
			image.Path, describeTray(tray), b.firstPath, describeTray(b.first))
	}
	for i := range tray.Kernels {
		k := &tray.Kernels[i]
		row := spectrum.Row{Name: image.KernelName(i, len(tray.Kernels)), Origin: fmt.Sprintf("%s, kernel %d", image.Path, i+1), Y: k.Means}
		b.Table.Rows = append(b.Table.Rows, row)
		for column, c := range b.cells(image, tray, k, entries[i]) {
			appendCell(&b.Table.Columns[column], c.value)
		}
	}
	return nil
}

// sameScale allows one per cent, as a model's set-up does.
func sameScale(a, b float64) bool { return math.Abs(a-b) <= 0.01*max(a, b) }

func describeTray(tray *imaging.Tray) string {
	scale := "no pixel scale"
	if tray.MMPerPixel > 0 {
		scale = fmt.Sprintf("%g mm a pixel", tray.MMPerPixel)
	}
	return fmt.Sprintf("%s, %s and %s", tray.Axis, tray.Quantity.Name(), scale)
}

// valueCells are those of a model with several outputs.
func (b *Builder) valueCells(values record.Values) (cells []cell) {
	for _, column := range b.values {
		var predicted any = ""
		if value := values[column].Value; value != nil {
			predicted = *value
		}
		cells = append(cells, cell{"predicted_" + column, predicted})
	}
	return cells
}

// listed is a cell of a folder's list, which is text and may also be a number.
type listed struct {
	text   string
	number float64
}

func (b *Builder) cells(image Image, tray *imaging.Tray, k *imaging.Kernel, entry record.Kernel) []cell {
	var cells []cell
	for _, c := range image.labels.Columns {
		cells = append(cells, cell{c.Name, listed{c.Text[image.row], c.Numbers[image.row]}})
	}
	if _, named := image.labels.Column(specimenColumn); !named {
		cells = append(cells, cell{specimenColumn, image.Name})
	}
	cells = append(cells, cell{xColumn, entry.X}, cell{"y_px", entry.Y},
		cell{"border", k.Border}, cell{"touching", k.Touching}, cell{faultColumn, k.Fault})
	if b.Answers {
		var predicted any = entry.Label
		var probability any = ""
		if entry.Value != nil && entry.Label == "" {
			predicted = *entry.Value
		} else if entry.Label != "" {
			probability = entry.Candidates[0].Probability
		}
		cells = append(cells, cell{"status", string(entry.Status)}, cell{"predicted", predicted}, cell{"probability", probability})
		cells = append(cells, b.valueCells(entry.Values)...)
	}
	if tray.MMPerPixel > 0 {
		cells = append(cells, cell{scaleColumn, tray.MMPerPixel})
	}
	for _, name := range tray.Features {
		cells = append(cells, cell{name, k.Features[name]})
	}
	return cells
}

func appendCell(c *spectrum.Column, value any) {
	text := fmt.Sprint(value)
	number := math.NaN()
	switch v := value.(type) {
	case listed:
		text = v.text
		number = v.number
	case float64:
		text = strconv.FormatFloat(v, 'g', -1, 64)
		number = v
		if math.IsNaN(v) {
			text = ""
		}
	}
	c.Text = append(c.Text, text)
	c.Numbers = append(c.Numbers, number)
}
