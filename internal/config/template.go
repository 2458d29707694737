package config

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// Template returns a configuration for one instrument with every key in it,
// explained. set gives values by their dotted names, and must name the driver.
// Other keys that have a default, and sections that are optional, are commented out.
func Template(set map[string]string) ([]byte, error) {
	out := []byte("# A spectrad station. A line that is commented out shows a default, or an example where there is none.\n" +
		"# Relative paths start at this file's folder.\n")
	driver := word([]byte(set["instrument.driver"]))
	var skipped, off string
	for _, k := range allKeys() {
		if !k.serves(driver) {
			skipped = k.path
		}
		if within(k.path, skipped) {
			continue
		}
		if k.section() != nil {
			if !within(k.path, off) && (k.Type.Kind() == reflect.Pointer || k.Type.Kind() == reflect.Slice) && !setsAnyIn(set, k.path) {
				off = k.path
			}
			out = append(out, '\n')
		}
		line, err := k.forDriver(driver).templateLine(set, within(k.path, off))
		if err != nil {
			return nil, err
		}
		out = append(out, line...)
	}
	return out, nil
}

func (k key) templateLine(set map[string]string, off bool) (string, error) {
	line := k.sample()
	if value, ok := set[k.path]; ok {
		text, err := toml.Marshal(map[string]string{k.name: value})
		if err != nil {
			return "", err
		}
		line = strings.TrimSpace(string(text))
	} else if off || (k.section() == nil && !k.required()) {
		line = "# " + line
	}
	if doc := k.Tag.Get("doc"); doc != "" {
		return fmt.Sprintf("## %s\n%s\n", doc, line), nil
	}
	return line + "\n", nil
}

func within(path, section string) bool {
	return section != "" && (path == section || strings.HasPrefix(path, section+"."))
}

func setsAnyIn(set map[string]string, section string) bool {
	for path := range set {
		if within(path, section) {
			return true
		}
	}
	return false
}
