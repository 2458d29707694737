package spectrum

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"
	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// Fold returns the form in which labels and column names are compared: two
// names that differ only in case, spacing or Unicode form fold to one text.
func Fold(name string) string {
	return strings.Join(strings.Fields(foldLetters(name)), "")
}

// foldLetters spares ASCII the tables of Unicode, which only lower its case.
func foldLetters(name string) string {
	if strings.ContainsFunc(name, func(r rune) bool { return r > unicode.MaxASCII }) {
		return cases.Fold().String(norm.NFKC.String(name))
	}
	return strings.ToLower(name)
}

// SameName reports whether two names fold to one.
func SameName(a, b string) bool { return Fold(a) == Fold(b) }

// NameIndex finds numbered items, such as classes, by any of their names. Several
// items may share a name. The zero value is empty and ready to use.
type NameIndex struct {
	items map[string][]int // by folded name
	// spelt has each name as it was first given.
	spelt []string
}

// Add gives an item more names.
func (x *NameIndex) Add(item int, names ...string) {
	if x.items == nil {
		x.items = map[string][]int{}
	}
	for _, name := range names {
		key := Fold(name)
		if x.items[key] == nil {
			x.spelt = append(x.spelt, name)
		}
		if !slices.Contains(x.items[key], item) {
			x.items[key] = append(x.items[key], item)
		}
	}
}

// Find returns the items that go by a name, in the order in which they got it, or nil.
// The caller must not change the result.
func (x *NameIndex) Find(name string) []int { return x.items[Fold(name)] }

// Nearest returns the names to suggest in place of one that was not found.
func (x *NameIndex) Nearest(wanted string) []string { return Nearest(wanted, x.spelt) }

const (
	// suggestions is as many names as fit in a one-line message.
	suggestions = 3
	// longestName is in bytes. No real name is longer, and the cost of comparing grows with the length.
	longestName = 200
)

// Nearest returns the few names that are spelt most like the wanted one, by
// Levenshtein distance, the nearest first.
func Nearest(wanted string, names []string) []string {
	key := Fold(wanted[:min(len(wanted), longestName)])
	distance := make(map[string]int, len(names))
	for _, name := range names {
		folded := Fold(name)
		// A name that holds the other, as a species does its genus, is nearer than any misspelling.
		if !strings.Contains(folded, key) && !strings.Contains(key, folded) {
			distance[name] = levenshtein.ComputeDistance(key, folded)
		}
	}
	sorted := slices.Clone(names)
	slices.SortStableFunc(sorted, func(a, b string) int { return cmp.Compare(distance[a], distance[b]) })
	return sorted[:min(suggestions, len(sorted))]
}
