package formats

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"spectrad/internal/formats/envi"
	"spectrad/internal/formats/hips"
	"spectrad/internal/formats/photo"
	"spectrad/internal/spectrum"
)

var (
	photoExtensions = []string{".png", ".jpg", ".jpeg", ".bmp", ".tif", ".tiff"}
	// enviExtensions are those of an ENVI cube's data file.
	enviExtensions = []string{"", ".raw", ".img", ".dat", ".bil", ".bsq", ".bip", ".bin", ".cube", ".hyspex"}
)

func lowerExtension(path string) string { return strings.ToLower(filepath.Ext(path)) }

// IsCube reports whether path names an image: a .hips file, a photograph, or
// either file of an ENVI cube.
func IsCube(path string) bool {
	if findENVILibrary(path) != nil {
		return false
	}
	ext := lowerExtension(path)
	return ext == ".hips" || ext == ".hdr" || slices.Contains(photoExtensions, ext) || ENVIHeader(path) != ""
}

// ENVIHeader returns the header that lies beside an ENVI data file, or "" if path is no such file.
func ENVIHeader(path string) string {
	if !slices.Contains(enviExtensions, lowerExtension(path)) || !isRegular(path) {
		return ""
	}
	if header := beside(path, []string{".hdr"}); header != "" {
		return header
	}
	return beside(strings.TrimSuffix(path, filepath.Ext(path)), []string{".hdr"})
}

// beside returns the first file that exists of stem with each extension, in either case.
func beside(stem string, extensions []string) string {
	for _, ext := range extensions {
		for _, path := range []string{stem + ext, stem + strings.ToUpper(ext)} {
			if isRegular(path) {
				return path
			}
		}
	}
	return ""
}

func isRegular(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// ReadCube reads an image. For an ENVI cube, path may name the header or the data file.
func ReadCube(path string, opts Options) (*spectrum.Cube, error) {
	cube, err := readCube(path)
	if errors.As(err, new(*os.PathError)) {
		return nil, err // it names its file
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if err := stateCube(cube, opts); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return cube, nil
}

func readCube(path string) (*spectrum.Cube, error) {
	if header := ENVIHeader(path); header != "" {
		return readENVI(header, path)
	}
	ext := lowerExtension(path)
	switch {
	case ext == ".hdr":
		return readENVI(path, beside(path[:len(path)-len(ext)], enviExtensions))
	case ext == ".hips":
		return fromFile(path, hips.Read)
	case ext != "" && slices.Contains(enviExtensions, ext) && isRegular(path):
		return nil, errors.New("raw samples need their ENVI header, a .hdr file of the same name, beside them")
	}
	return fromFile(path, photo.Read)
}

func readENVI(headerPath, dataPath string) (*spectrum.Cube, error) {
	header, err := fromFile(headerPath, func(file *io.SectionReader) (*envi.Header, error) {
		if file.Size() > envi.MaxHeaderBytes {
			return nil, fmt.Errorf("an ENVI header may have at most %d MiB", envi.MaxHeaderBytes>>20)
		}
		text, err := io.ReadAll(file)
		if err != nil {
			return nil, err
		}
		return envi.ParseHeader(text)
	})
	if err != nil {
		return nil, err
	}
	if dataPath == "" {
		return nil, fmt.Errorf("its data file is missing: it has the header's name, bare or with one of%s", strings.Join(enviExtensions, " "))
	}
	return fromFile(dataPath, header.Read)
}

func fromFile[T any](path string, read func(*io.SectionReader) (*T, error)) (*T, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, errors.New("not a file: name one image")
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return read(io.NewSectionReader(file, 0, info.Size()))
}

// stateCube fills in what the file leaves unstated.
func stateCube(cube *spectrum.Cube, opts Options) error {
	if opts.Unit != "" {
		if cube.Axis.Unit != "" && cube.Axis.Unit != opts.Unit {
			return fmt.Errorf("its bands are in %s, not %s", cube.Axis.Unit, opts.Unit)
		}
		if cube.Axis.Equal(spectrum.BandAxis("", nil, len(cube.Bands))) {
			return errors.New("it gives its bands no positions, so no unit applies")
		}
		cube.Axis.Unit = opts.Unit
	}
	if opts.Quantity != "" {
		if cube.Quantity != "" && cube.Quantity != opts.Quantity {
			return fmt.Errorf("it holds %s, not %s", cube.Quantity, opts.Quantity)
		}
		cube.Quantity = opts.Quantity
	}
	return nil
}
