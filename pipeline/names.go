package pipeline

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"spectrad/internal/spectrum"
)

// names finds the classes that a declared name stands for.
type names struct {
	classes map[string][]int // by folded name
	open    map[string]bool
	spelt   []string
}

func newNames(spec *Spec) names {
	n := names{classes: map[string][]int{}, open: map[string]bool{}}
	for _, name := range spec.OpenNames {
		n.open[spectrum.Fold(name)] = true
	}
	for i, class := range spec.Classes {
		for _, name := range append([]string{class.Label}, class.Synonyms...) {
			key := spectrum.Fold(name)
			if n.classes[key] == nil {
				n.spelt = append(n.spelt, name)
			}
			if !slices.Contains(n.classes[key], i) {
				n.classes[key] = append(n.classes[key], i)
			}
		}
	}
	return n
}

func (n names) find(name string) []int { return n.classes[spectrum.Fold(name)] }

// Nearest returns up to count of the names, those spelt most like the wanted one first.
func Nearest(wanted string, names []string, count int) []string {
	// No real name is longer, and the cost of comparing grows with the length.
	const longest = 200
	key := spectrum.Fold(wanted[:min(len(wanted), longest)])
	distance := make(map[string]int, len(names))
	for _, name := range names {
		// A name that holds the other, as a species does its genus, is nearer than any misspelling.
		if folded := spectrum.Fold(name); !strings.Contains(folded, key) && !strings.Contains(key, folded) {
			distance[name] = levenshtein.ComputeDistance(key, folded)
		}
	}
	sorted := slices.Clone(names)
	slices.SortStableFunc(sorted, func(a, b string) int { return cmp.Compare(distance[a], distance[b]) })
	return sorted[:min(count, len(sorted))]
}
