package formats

import (
	"fmt"
	"math"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"spectrad/internal/spectrum"
)

// FolderLabel is the column that holds the subfolders' names, in a folder without a list.
const FolderLabel = "label"

const maxFolderFiles = 1_000_000

func isList(name string) bool {
	return slices.Contains([]string{"labels.csv", "labels.tsv", "labels.xlsx", "labels.xls"}, strings.ToLower(name))
}

// clutter is what lies among instrument files without being one.
var clutter = []string{"thumbs.db", "desktop.ini", "__macosx", "readme", "readme.txt", "license", "license.txt"}

// IsClutter reports whether a file or folder is hidden, temporary, or a note for people.
func IsClutter(name string) bool {
	name = strings.ToLower(name)
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~") || slices.Contains(clutter, name) ||
		slices.Contains([]string{".md", ".pdf", ".doc", ".docx", ".log", ".lnk", ".bak", ".tmp"}, path.Ext(name))
}

// ListFolder returns the paths of a folder's files, and a table without
// channels that has a row of labels for each. It reads none of the files.
// A row's Name is empty unless the list has an id column.
func ListFolder(dir string) (paths []string, labels *spectrum.Table, err error) {
	files, err := walk(dir)
	if err != nil {
		return nil, nil, err
	}
	var lists []string
	for _, name := range files {
		if isList(name) {
			lists = append(lists, name)
		}
	}
	switch len(lists) {
	case 0:
		labels, err = labelsFromSubfolders(dir, files)
	case 1:
		files, labels, err = labelsFromList(filepath.Join(dir, lists[0]), slices.DeleteFunc(files, isList))
	default:
		err = fmt.Errorf("%s has both %s and %s; keep one", dir, lists[0], lists[1])
	}
	if err != nil {
		return nil, nil, err
	}
	for _, name := range files {
		paths = append(paths, filepath.Join(dir, name))
	}
	return paths, labels, nil
}

// Sources returns the files that ReadTable would read: the file itself, or a folder's files and its list.
func Sources(path string) []string {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return []string{path}
	}
	// What cannot be listed cannot be read either, and reading says why.
	files, _, _ := ListFolder(path)
	entries, _ := os.ReadDir(path)
	for _, entry := range entries {
		if isList(entry.Name()) {
			files = append(files, filepath.Join(path, entry.Name()))
		}
	}
	return files
}

// walk returns the names of all files under dir, with slashes, in order. It follows links.
func walk(dir string) ([]string, error) {
	const maxDepth = 16
	var files []string
	entries := 0
	var visit func(sub string, depth int) error
	visit = func(sub string, depth int) error {
		list, err := os.ReadDir(filepath.Join(dir, sub))
		if err != nil {
			return err
		}
		entries += len(list)
		if depth > maxDepth || entries > maxFolderFiles {
			return fmt.Errorf("%s has more than %d files or %d levels of folders; does a link lead in a circle?", dir, maxFolderFiles, maxDepth)
		}
		for _, entry := range list {
			if IsClutter(entry.Name()) {
				continue
			}
			name := path.Join(sub, entry.Name())
			info, err := os.Stat(filepath.Join(dir, name))
			if err != nil {
				return err
			}
			if info.IsDir() {
				if err := visit(name, depth+1); err != nil {
					return err
				}
			} else if info.Mode().IsRegular() && !isLibraryHeader(filepath.Join(dir, name)) {
				files = append(files, name)
			}
		}
		return nil
	}
	err := visit("", 0)
	return files, err
}

func labelsFromSubfolders(dir string, files []string) (*spectrum.Table, error) {
	if len(files) == 0 {
		return nil, fmt.Errorf("%s holds no files", dir)
	}
	t := &spectrum.Table{Columns: []spectrum.Column{{Name: FolderLabel}}}
	labels := &t.Columns[0]
	inSubfolder := func(name string) bool { return strings.Contains(name, "/") }
	for _, name := range files {
		t.Rows = append(t.Rows, spectrum.Row{Origin: filepath.Join(dir, name)})
		label, _, _ := strings.Cut(name, "/")
		labels.Text = append(labels.Text, strings.TrimSpace(label))
		labels.Numbers = append(labels.Numbers, math.NaN())
	}
	if !slices.ContainsFunc(files, inSubfolder) {
		t.Columns = nil
		return t, nil
	}
	if i := slices.IndexFunc(files, func(name string) bool { return !inSubfolder(name) }); i >= 0 {
		return nil, fmt.Errorf("%s has no label; move it into a subfolder or away, or list the files in labels.csv", t.Rows[i].Origin)
	}
	return t, nil
}

func stemsRepeat(paths []string) bool {
	stems := map[string]bool{}
	for _, path := range paths {
		stems[spectrum.Fold(Stem(path))] = true
	}
	return len(stems) < len(paths)
}

// prefixNames puts a file's subfolder before its samples' names, so that oak/1 and ash/1 are not taken for one sample.
func prefixNames(tables []*spectrum.Table, dir, file string) {
	sub, err := filepath.Rel(dir, filepath.Dir(file))
	if err != nil || sub == "." {
		return
	}
	for _, t := range tables {
		for i := range t.Rows {
			t.Rows[i].Name = filepath.ToSlash(sub) + "/" + t.Rows[i].Name
		}
	}
}
