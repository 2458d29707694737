package formats

import (
	"errors"
	"fmt"
	"math"
	"os"
	"slices"

	"spectrad/internal/spectrum"
)

// ReadParts returns the tables in a file or a folder, each on its own axis and with its excluded rows. Those of a
// folder have the columns of its list beside their own. An excluded file that cannot be read gives a table without rows.
func ReadParts(path string, opts Options) ([]*spectrum.Table, error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return Read(path, opts)
	}
	paths, labels, err := ListFolder(path)
	if err != nil {
		return nil, err
	}
	reasons, _ := labels.Column(spectrum.ExcludedColumn)
	qualify := stemsRepeat(paths)
	files := make([][]*spectrum.Table, len(paths))
	var unread []*spectrum.Table
	for i, file := range paths {
		tables, err := readSpectra(file, opts)
		if err != nil && reasons.Text != nil && spectrum.IsMarked(reasons.Text[i]) {
			unread = append(unread, &spectrum.Table{Excluded: []spectrum.Exclusion{{Sample: Stem(file), Reason: reasons.Text[i]}}})
			continue
		}
		if err != nil {
			return nil, err
		}
		if qualify {
			prefixNames(tables, path, file)
		}
		if id := labels.Rows[i].Name; id != "" && countRows(tables) == 1 {
			tables[0].Rows[0].Name = id
		}
		files[i] = tables
	}
	labelFiles(files, labels, paths)
	return append(slices.Concat(files...), unread...), nil
}

func readSpectra(path string, opts Options) ([]*spectrum.Table, error) {
	tables, err := Read(path, opts)
	if err != nil {
		return nil, err
	}
	if tables[0].Axis.Len() == 0 {
		return nil, fmt.Errorf("%s holds no spectra; move it away, or name it labels.csv if it lists the files", path)
	}
	return tables, nil
}

func countRows(tables []*spectrum.Table) (rows int) {
	for _, t := range tables {
		rows += len(t.Rows)
	}
	return rows
}

func readFolder(dir string, opts Options) (*spectrum.Table, error) {
	parts, err := ReadParts(dir, opts)
	if err != nil {
		return nil, err
	}
	return Join(parts)
}

// labelFiles gives each file's tables its row of the list.
func labelFiles(files [][]*spectrum.Table, labels *spectrum.Table, paths []string) {
	// Spectra in one file are repeats of one sample, and must not be split in validation.
	hasRepeats := func(tables []*spectrum.Table) bool { return countRows(tables) > 1 && !holdsSamples(tables) }
	byFile := !namesSpecimens(labels) && slices.ContainsFunc(files, hasRepeats)
	for i, tables := range files {
		isSpecimen := byFile && !holdsSamples(tables)
		for _, t := range tables {
			for _, c := range labels.Columns {
				setCells(t, c.Name, c.Text[i], c.Numbers[i])
			}
			if isSpecimen && !namesSpecimens(t) {
				setCells(t, spectrum.SpecimenColumn, paths[i], math.NaN())
			}
		}
	}
}

func namesSpecimens(t *spectrum.Table) bool {
	_, hasSpecimens := t.Column(spectrum.SpecimenColumn)
	_, hasVouchers := t.Column(spectrum.VoucherColumn)
	return hasSpecimens || hasVouchers
}

// holdsSamples reports whether a file is a table of different samples: one with a column that tells its rows apart.
func holdsSamples(tables []*spectrum.Table) bool {
	return slices.ContainsFunc(tables, func(t *spectrum.Table) bool { return slices.ContainsFunc(t.Columns, varies) })
}

func varies(c spectrum.Column) bool {
	return slices.ContainsFunc(c.Text, func(cell string) bool { return cell != c.Text[0] })
}

// setCells gives every row a cell of the list. Where the table's own column tells its rows apart, it only fills the gaps.
func setCells(t *spectrum.Table, name, text string, number float64) {
	own, found := t.Column(name)
	if !found {
		t.Columns = append(t.Columns, spectrum.FilledColumn(name, text, number, len(t.Rows)))
		return
	}
	if text == "" {
		return
	}
	excludesAll := spectrum.SameName(name, spectrum.ExcludedColumn) && spectrum.IsMarked(text)
	replace := excludesAll || !varies(own)
	for i, cell := range own.Text {
		if replace || cell == "" {
			own.Text[i] = text
			own.Numbers[i] = number
		}
	}
}

// NameSubfolders lets a folder's subfolders stand for a column that it lacks.
func NameSubfolders(t *spectrum.Table, column string) {
	_, found := t.Column(column)
	_, listed := t.Column("file")
	if found || listed || column == "" {
		return
	}
	for i, c := range t.Columns {
		if c.Name == FolderLabel {
			t.Columns[i].Name = column
		}
	}
}

// Join makes one table of a library's parts, which it uses up. Their excluded rows are set aside first, so those need not fit.
func Join(parts []*spectrum.Table) (*spectrum.Table, error) {
	var (
		used     []*spectrum.Table
		sources  []string
		excluded []spectrum.Exclusion
	)
	for _, t := range parts {
		setAsideExcluded(t)
		sources = append(sources, t.Sources...)
		excluded = append(excluded, t.Excluded...)
		if len(t.Rows) > 0 {
			used = append(used, t)
		}
	}
	if used == nil {
		return nil, errors.New("every sample is excluded; the column excluded should be empty but for the reasons of those to leave out")
	}
	t, err := join(used)
	if err != nil {
		return nil, err
	}
	t.Sources = sources
	t.Excluded = excluded
	return t, nil
}

func setAsideExcluded(t *spectrum.Table) {
	reasons, found := t.Column(spectrum.ExcludedColumn)
	if !found {
		return
	}
	var kept []int
	for i, reason := range reasons.Text {
		if spectrum.IsMarked(reason) {
			t.Excluded = append(t.Excluded, spectrum.Exclusion{Sample: t.Rows[i].Name, Reason: reason})
		} else {
			kept = append(kept, i)
		}
	}
	t.KeepRows(kept)
	// What is left of the column says nothing, and its zeros must not pass for a feature.
	t.Columns = slices.DeleteFunc(t.Columns, func(c spectrum.Column) bool { return c.Name == reasons.Name })
}
