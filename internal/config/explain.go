package config

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
	"github.com/pelletier/go-toml/v2"
)

// explain gives a decoding error its line, and an unknown key its nearest known one.
func explain(err error, text []byte, known []key) error {
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		first := unknown.Errors[0]
		line, _ := first.Position()
		name := strings.Join(first.Key(), ".")
		return fmt.Errorf("line %d: unknown key %q; the nearest known one is %q", line, name, nearestKey(name, known))
	}
	decoding, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return errors.New(strings.TrimPrefix(err.Error(), "toml: "))
	}
	line, column := decoding.Position()
	name := strings.Join(decoding.Key(), ".")
	problem := strings.TrimPrefix(decoding.Error(), "toml: ")
	// The decoder would name only the first byte of such a character.
	if odd := runeAt(text, line, column); odd > unicode.MaxASCII && odd != utf8.RuneError {
		problem = fmt.Sprintf("%#U cannot stand here: use plain spaces and straight quotes", odd)
	}
	// The decoder has no type for this error, and its text names Go's types.
	for _, k := range known {
		if strings.EqualFold(k.path, name) && strings.Contains(problem, "cannot decode") {
			problem = fmt.Sprintf("%s has the wrong kind of value: write it as in %s", name, k.sample())
		}
	}
	return fmt.Errorf("line %d: %s", line, problem)
}

// runeAt counts lines, and the bytes in one, from 1.
func runeAt(text []byte, line, column int) rune {
	for range line - 1 {
		_, text, _ = bytes.Cut(text, []byte("\n"))
	}
	offset := min(max(column-1, 0), len(text))
	r, _ := utf8.DecodeRune(text[offset:])
	return r
}

// The weights of nearestKey.
const (
	// nameWeight makes a key's own name count for more than its section.
	nameWeight = 8
	// maxPathDistance lets a wrong section cost less than two wrong letters in the name.
	maxPathDistance = 2*nameWeight - 1
	// partDivisor favours a key of which the name is a part, as age is of max_age.
	partDivisor = 4
)

// nearestKey goes by Levenshtein distance. It also finds a key that is spelt right but stands in the wrong section.
func nearestKey(path string, known []key) string {
	path = strings.ToLower(path)
	name := path[strings.LastIndex(path, ".")+1:]
	distance := func(k key) int {
		d := nameWeight * levenshtein.ComputeDistance(name, k.name)
		d += min(levenshtein.ComputeDistance(path, k.path), maxPathDistance)
		if strings.Contains(k.name, name) {
			return d / partDivisor
		}
		return d
	}
	return slices.MinFunc(known, func(a, b key) int { return distance(a) - distance(b) }).path
}
