package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/google/renameio/v2"

	"spectrad/internal/formats"
)

// checkOutput refuses a path that cannot be written, or that is one of the others or is read as part of one.
func checkOutput(flag, path string, others ...string) error {
	existing, err := os.Stat(path)
	exists := err == nil
	isExisting := func(other string) bool {
		info, err := os.Stat(other)
		return err == nil && os.SameFile(existing, info)
	}
	clashes := func(other string) bool {
		return filepath.Clean(other) == filepath.Clean(path) || exists && slices.ContainsFunc(formats.Sources(other), isExisting)
	}
	if exists && !existing.Mode().IsRegular() || slices.ContainsFunc(others, clashes) {
		return usageError{fmt.Errorf("%s %s is a folder, a device or one of this command's other files; name a file of its own", flag, path)}
	}
	probe, err := pendingFile(path)
	if err != nil {
		return fmt.Errorf("%s cannot be written: %w", path, err)
	}
	return probe.Cleanup()
}

// replaceFile writes path whole or not at all.
func replaceFile(path string, write func(io.Writer) error) error {
	file, err := pendingFile(path)
	if err != nil {
		return err
	}
	defer file.Cleanup() //nolint:errcheck // Only the temporary file is at stake.
	if err := write(file); err != nil {
		return err
	}
	return file.CloseAtomicallyReplace()
}

func pendingFile(path string) (*renameio.PendingFile, error) {
	file, err := renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)),
		renameio.WithPermissions(0o666), renameio.WithExistingPermissions())
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, failure.Err // without the temporary file's name
	}
	return file, err
}
