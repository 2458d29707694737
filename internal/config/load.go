package config

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"

	"github.com/pelletier/go-toml/v2"

	"spectrad/internal/fsutil"
)

// maxFileSize holds for the configuration and the small files that it names.
const maxFileSize = 1 << 20

// Load reads and checks a configuration. It opens none of the files named in it.
func Load(path string) (*Config, error) { return load(path, "`spectrad init` writes one", Parse) }

// load says what to do if there is no such file.
func load[File any](path, remedy string, parse func(text []byte, dir string) (*File, error)) (*File, error) {
	text, err := fsutil.ReadText(path, maxFileSize)
	if errors.Is(err, os.ErrNotExist) {
		return nil, fmt.Errorf("there is no configuration at %s: %s", path, remedy)
	}
	if err != nil {
		return nil, fmt.Errorf("reading the configuration: %w", err)
	}
	dir, err := filepath.Abs(filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	config, err := parse(text, dir)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return config, nil
}

// Parse reads a configuration whose relative paths start at dir.
func Parse(text []byte, dir string) (*Config, error) {
	if hasSection(text, "hub") && !hasSection(text, "station") {
		return nil, errors.New("this is a hub's configuration, for the commands under `spectrad hub`")
	}
	config := new(Config)
	if err := decode(text, dir, config); err != nil {
		return nil, err
	}
	if err := config.resolve(dir); err != nil {
		return nil, err
	}
	return config, nil
}

// decode reads a file into a struct, and applies the tags.
func decode[File any](text []byte, dir string, into *File) error {
	decoder := toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields()
	if err := decoder.Decode(into); err != nil {
		return explain(err, text, keysIn[File]())
	}
	var given map[string]any
	if err := toml.Unmarshal(text, &given); err != nil {
		return explain(err, text, keysIn[File]())
	}
	return filler{dir: dir}.section(reflect.ValueOf(into).Elem(), given)
}

func hasSection(text []byte, name string) bool {
	var given map[string]any
	return toml.Unmarshal(text, &given) == nil && given[name] != nil
}
