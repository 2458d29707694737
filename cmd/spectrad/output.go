package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"spectrad/internal/datadir/outfile"
	"spectrad/pipeline"
)

// outputFlags are the flags that name a file to write.
var outputFlags = []string{"output", "report", "overlay", "residuals"}

// writesToStdout reports whether the command is to write one of its files to standard output.
func writesToStdout(chosen *kong.Context) bool {
	return slices.ContainsFunc(chosen.Flags(), func(flag *kong.Flag) bool {
		path, isText := chosen.FlagValue(flag).(string)
		return isText && slices.Contains(outputFlags, flag.Name) && outfile.IsStdout(path)
	})
}

func extensionOf(path string) string { return strings.ToLower(filepath.Ext(path)) }

// outputExtension is that of a path, or the usual one for a stream without any, such as /dev/stdout.
func outputExtension(path, usual string) string {
	if extensionOf(path) == "" && outfile.IsStream(path) {
		return usual
	}
	return extensionOf(path)
}

// outputByExtension is the file of the kind that its extension chooses. The caller checks that there is one.
func outputByExtension(flag, path, usual string) outfile.File {
	return outfile.File{Flag: flag, Path: path, Kind: outfile.ByExtension[outputExtension(path, usual)]}
}

func writeModel(path string, model *pipeline.Model) error {
	if err := writeBytes(outfile.File{Path: path, Kind: outfile.Model}, model.Bytes()); err != nil {
		return fmt.Errorf("writing the model: %w", err)
	}
	return nil
}

func writeBytes(file outfile.File, content []byte) error {
	return file.Write(func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	})
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
