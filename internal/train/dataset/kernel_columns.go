package dataset

import (
	"fmt"
	"math"
	"regexp"
	"slices"

	"spectrad/internal/spectrum"
	"spectrad/pipeline/imaging"
)

// isKernelTable reports whether a Builder made the table. It goes by the features, since people delete the columns they have no use for.
func isKernelTable(t *spectrum.Table) bool {
	_, ratio := t.Column("width_over_length")
	_, ellipse := t.Column("compactness_ellipse")
	_, placed := t.Column(xColumn)
	return (ratio && ellipse) || (placed && (ratio || ellipse))
}

// unmeasured matches the folded headings in a Videometer table that tell which
// blob it is or how it happened to lie.
var unmeasured = regexp.MustCompile(`^(blob|sample|image|class)?_?(id|no|number|index)$|` +
	`^(blob)?(center|centre|position)?_?[xy](_?pix|\(.*\))?$|orientation|angle|orig|filename|time|date|operator`)

// Features returns the measured features of a kernel table, ours or
// Videometer's, but for those named in taken. It is empty for any other table.
func Features(t *spectrum.Table, taken ...string) []string {
	_, videometer := t.Column("BlobId")
	ours := isKernelTable(t)
	var names []string
	for _, c := range t.Columns {
		name := spectrum.Fold(c.Name)
		numeric := slices.ContainsFunc(c.Numbers, func(v float64) bool { return !math.IsNaN(v) })
		measured := (ours && imaging.IsFeature(name)) || (videometer && numeric && name != "" && !unmeasured.MatchString(name))
		if measured && !slices.ContainsFunc(taken, func(other string) bool { return spectrum.Fold(other) == name }) {
			names = append(names, c.Name)
		}
	}
	return names
}

// Faults returns, for each row, why its kernel must not be judged or learnt from, or "".
func Faults(t *spectrum.Table) []string {
	faults := make([]string, len(t.Rows))
	// The features may have been renamed.
	_, touching := t.Column("touching")
	if c, ok := t.Column(faultColumn); ok && (touching || isKernelTable(t)) {
		copy(faults, c.Text)
	}
	return faults
}

// DropFaulty removes the kernels that have a fault, and counts them.
func DropFaulty(t *spectrum.Table) int {
	faults := Faults(t)
	var kept []int
	for i, fault := range faults {
		if fault == "" {
			kept = append(kept, i)
		}
	}
	t.KeepRows(kept)
	return len(faults) - len(kept)
}

// PixelScale returns the millimetres per pixel of a kernel table, or 0 if it gives none.
func PixelScale(t *spectrum.Table) (float64, error) {
	c, ok := t.Column(scaleColumn)
	if !ok || !isKernelTable(t) || len(t.Rows) == 0 {
		return 0, nil
	}
	for i, scale := range c.Numbers {
		if !(scale > 0 && sameScale(scale, c.Numbers[0])) {
			return 0, fmt.Errorf("%s: %s is %q, and in the first row %q; one model serves one pixel scale",
				t.Rows[i].Origin, scaleColumn, c.Text[i], c.Text[0])
		}
	}
	return c.Numbers[0], nil
}

// UngroupLoneImages makes each kernel a specimen of its own in the classes that
// have just one specimen, which could otherwise not be validated. It returns those classes.
func UngroupLoneImages(t *spectrum.Table, label string) (classes []string) {
	labels, labelled := t.Column(label)
	specimens, grouped := t.Column(specimenColumn)
	if !labelled || !grouped || !isKernelTable(t) {
		return nil
	}
	rowsOf := map[string][]int{}
	for i, name := range labels.Text {
		rowsOf[spectrum.Fold(name)] = append(rowsOf[spectrum.Fold(name)], i)
	}
	for _, rows := range rowsOf {
		if len(rows) > 1 && !slices.ContainsFunc(rows, func(i int) bool { return specimens.Text[i] != specimens.Text[rows[0]] }) {
			classes = append(classes, labels.Text[rows[0]])
			for _, i := range rows {
				specimens.Text[i] = ""
			}
		}
	}
	slices.Sort(classes)
	return classes
}
