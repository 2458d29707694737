package main

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// maxTitle limits a model's name, its version and a unit, in characters, since every result repeats them.
const maxTitle = 64

type titleFlags struct {
	Name         string `placeholder:"TEXT" help:"What results call the model (default: its columns)."`
	ModelVersion string `placeholder:"TEXT" help:"The model's version (default: 1). A model that is made from this one counts on."`
}

func (f titleFlags) check() error {
	if !isTitle(f.Name) || !isTitle(f.ModelVersion) || strings.Contains(f.ModelVersion, "@") {
		return fmt.Errorf("--name and --model-version take up to %d printable characters, and a version has no @", maxTitle)
	}
	return nil
}

func isTitle(text string) bool {
	return utf8.ValidString(text) && utf8.RuneCountInString(text) <= maxTitle && printable(text) == text
}

// parseUnits reads flags such as "protein=%" and "g/kg" as train.Options.Units.
func parseUnits(flags []string) (map[string]string, error) {
	units := map[string]string{}
	for _, flag := range flags {
		at := strings.LastIndex(flag, "=")
		column := strings.TrimSpace(flag[:max(at, 0)])
		unit := strings.TrimSpace(flag[at+1:])
		if unit == "" || !isTitle(unit) || units[column] != "" {
			return nil, fmt.Errorf("--value-unit %q: give each value one unit of up to %d characters, as in protein=%%", flag, maxTitle)
		}
		units[column] = unit
	}
	return units, nil
}
