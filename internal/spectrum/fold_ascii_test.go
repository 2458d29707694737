package spectrum

import (
	"testing"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

func TestASCIIFoldsAsUnicodeSays(t *testing.T) {
	t.Parallel()
	for r := range rune(unicode.MaxLatin1) {
		name := "A" + string(r) + "b"
		if got, want := foldLetters(name), cases.Fold().String(norm.NFKC.String(name)); got != want {
			t.Errorf("%q folds to %q, want %q", name, got, want)
		}
	}
}
