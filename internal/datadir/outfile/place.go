package outfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"spectrad/internal/workflow/evidence"
	"spectrad/store"
	"spectrad/store/session"
)

// maxLinks is Linux's limit on the symbolic links in one path.
const maxLinks = 40

var descriptorPath = regexp.MustCompile(`^/(dev|proc/\d+(/task/\d+)?)/fd/\d+$`)

// follow returns the absolute path of the name itself and, while that is a
// symbolic link, of what it leads to. None need exist, and no folder in them is a link.
func follow(path string) ([]string, error) {
	if !filepath.IsAbs(path) {
		dir, err := os.Getwd()
		if err != nil {
			return nil, err
		}
		// filepath.Join would take link/.. for the folder that holds the link.
		path = dir + "/" + path
	}
	var names []string
	for range maxLinks {
		name, err := inRealFolder(path)
		if err != nil {
			return nil, err
		}
		names = append(names, name)
		if !isLink(name) {
			break
		}
		target, err := os.Readlink(name)
		if err != nil {
			return nil, err
		}
		path = target
		if !filepath.IsAbs(target) {
			path = filepath.Dir(name) + "/" + target
		}
	}
	return names, nil
}

func isLink(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode()&fs.ModeSymlink != 0
}

// inRealFolder resolves the links in an absolute path, but for its last name.
func inRealFolder(path string) (string, error) {
	dir, name := filepath.Split(strings.TrimRight(path, "/"))
	if dir == "" {
		return "/", nil
	}
	resolved, err := filepath.EvalSymlinks(dir)
	if errors.Is(err, fs.ErrNotExist) {
		resolved, err = inRealFolder(dir)
	}
	if err != nil {
		return "", err
	}
	return filepath.Join(resolved, name), nil
}

// isDescriptor reports whether names lead through a file that is open already, as /dev/stdout does.
func isDescriptor(names []string) bool { return slices.ContainsFunc(names, descriptorPath.MatchString) }

// dataFolderOf returns the data folder that one of the names is, or is in, or else "".
func dataFolderOf(names []string) string {
	for _, name := range names {
		for dir := name; ; dir = filepath.Dir(dir) {
			if isDataFolder(dir) {
				return dir
			}
			if dir == "/" {
				break
			}
		}
	}
	return ""
}

// isDataFolder also knows a backup, and a folder whose store is damaged or missing.
func isDataFolder(dir string) bool {
	has := func(name string) bool {
		_, err := os.Lstat(filepath.Join(dir, name))
		return err == nil
	}
	if store.IsIn(dir) {
		return true
	}
	return has(evidence.KeyName) && (has(store.FileName) || has(session.FolderName))
}
