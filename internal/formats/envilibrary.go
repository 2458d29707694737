package formats

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"spectrad/internal/formats/decode"
	"spectrad/internal/formats/envi"
)

// libraryExtensions are those of an ENVI spectral library's data file.
var libraryExtensions = []string{".sli", ".lib", ".slb", ".spl", "", ".dat", ".img"}

// enviLibrary is the two files of a spectral library. dataPath is empty if that file is missing.
type enviLibrary struct {
	header   []byte
	dataPath string
}

// findENVILibrary returns the library of which path names either file, or nil.
func findENVILibrary(path string) *enviLibrary {
	stem := strings.TrimSuffix(path, filepath.Ext(path))
	headerPath := path
	dataPath := path
	switch extension := lowerExtension(path); {
	case extension == ".hdr":
		dataPath = beside(stem, libraryExtensions)
	case slices.Contains(libraryExtensions, extension):
		headerPath = cmp.Or(beside(path, []string{".hdr"}), beside(stem, []string{".hdr"}))
	default:
		return nil
	}
	header, err := fromFile(headerPath, func(file *io.SectionReader) (*[]byte, error) {
		text, err := io.ReadAll(io.LimitReader(file, envi.MaxHeaderBytes))
		return &text, err
	})
	if err != nil || !envi.IsLibrary(*header) {
		return nil
	}
	return &enviLibrary{header: *header, dataPath: dataPath}
}

// isLibraryHeader reports whether path is the header of a library, which a folder's reader finds by way of the data file.
func isLibraryHeader(path string) bool {
	return lowerExtension(path) == ".hdr" && findENVILibrary(path) != nil
}

func (l *enviLibrary) read(name string, opts Options) (*decode.File, error) {
	if l.dataPath == "" {
		return nil, errors.New("its data file is missing: it has the header's name, and ends in .sli")
	}
	data, err := fromFile(l.dataPath, func(file *io.SectionReader) (*[]byte, error) {
		if file.Size() > maxInstrumentSize {
			return nil, fmt.Errorf("a spectral library may have at most %d MiB; split it", maxInstrumentSize>>20)
		}
		data, err := io.ReadAll(file)
		return &data, err
	})
	if err != nil {
		return nil, err
	}
	file, err := envi.ParseLibrary(l.header, *data)
	if err != nil {
		return nil, err
	}
	return file, opts.complete(name, file)
}
