package spectrum

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"
	"golang.org/x/text/unicode/norm"
)

// binomial matches a Latin name by the endings of its two words, so that "Red oak" and "Burma teak" give no genus.
var binomial = regexp.MustCompile(`^([A-Z][a-z]+(?:[asxo]|um|on|er))[ _]+(?:[×x][ _]+)?` +
	`(?:spp?\.?|[a-z-]+(?:[aeiosx]|um|on|[eou]r))(?:[ _]|$)`)

// GenusOf returns the first word of a label that looks like a Latin name, and otherwise "".
func GenusOf(label string) string {
	if match := binomial.FindStringSubmatch(label); match != nil {
		return match[1]
	}
	return ""
}

// Taxon is a scientific name as papers give it.
type Taxon struct {
	// Genus may be an initial with its full stop.
	Genus string
	// Epithet is empty if only the genus is claimed. It includes a hybrid's sign, and any rank below the species.
	Epithet string
	// Unnamed is set if "sp." or the like shows that the first word is meant as a genus.
	Unnamed bool
	// Authors are the words that were taken for the authors and the year.
	Authors []string
}

// Name is the name without its authors.
func (t Taxon) Name() string { return strings.TrimSpace(t.Genus + " " + t.Epithet) }

var (
	// unnamed stand for one or several species of a genus, and doubting go before an epithet that is not vouched for.
	unnamed  = []string{"sp", "spp", "sps", "ssp", "spec", "species"}
	doubting = []string{"cf", "aff"}
	// ranks lie below the species.
	ranks = map[string]string{"subsp": "subsp.", "ssp": "subsp.", "var": "var.", "f": "f.", "forma": "f."}
	// particles are the words of an author citation that have no capital.
	particles = []string{"", "ex", "et", "al", "in", "f", "fil", "de", "del", "der", "den", "da", "du", "la", "le", "van", "von", "emend"}
)

// ParseTaxon reads a name such as "Swietenia mahagoni (L.) Jacq.", "S. mahagoni" or "Swietenia spp.". It knows no
// taxa, so it takes any two words for one. It fails if something follows that is no author, such as a second name.
func ParseTaxon(text string) (Taxon, bool) {
	words := strings.Fields(strings.NewReplacer("_", " ", "×", " x ", "(", " (", ".", ". ").Replace(norm.NFKC.String(text)))
	if len(words) == 0 {
		return Taxon{}, false
	}
	t := Taxon{Genus: words[0]}
	rest := words[1:]
	switch {
	case len(rest) == 0:
	case slices.Contains(unnamed, bare(rest[0])):
		t.Unnamed = true
		rest = rest[1:]
	case slices.Contains(doubting, bare(rest[0])):
		t.Unnamed = true
		rest = rest[min(2, len(rest)):]
	case bare(rest[0]) == "x" && len(rest) > 1:
		t.Epithet = "x " + rest[1]
		rest = rest[2:]
	case isInitial(rest[0]) || (strings.HasSuffix(rest[0], ".") && isCapitalised(rest[0])):
		// The genus has its own author.
	default:
		t.Epithet = strings.TrimRight(rest[0], ",.")
		rest = rest[1:]
	}
	for len(rest) > 0 {
		rank, isRank := ranks[bare(rest[0])]
		if isRank && len(rest) > 1 && t.Epithet != "" && isEpithet(rest[1], rank) {
			t.Epithet += " " + rank + " " + rest[1]
			rest = rest[2:]
			continue
		}
		t.Authors = append(t.Authors, rest[0])
		rest = rest[1:]
	}
	return t, areAuthors(t.Authors, text)
}

// bare is a word in lower case, without the marks around it.
func bare(word string) string { return strings.ToLower(strings.Trim(word, ".,()&")) }

func isInitial(word string) bool { return len(word) == 2 && word[1] == '.' }

func isCapitalised(word string) bool {
	return strings.IndexFunc(word, unicode.IsUpper) == 0 && strings.ContainsFunc(word, unicode.IsLower)
}

// isEpithet tells a form, "f. alba", from an author's son, "Hook. f. & Thomson".
func isEpithet(word, rank string) bool {
	return rank != "f." || (strings.IndexFunc(word, unicode.IsLower) == 0 && !slices.Contains(particles, bare(word)))
}

func areAuthors(words []string, text string) bool {
	citation := strings.Join(words, " ")
	if strings.ContainsAny(citation, "/;+") || slices.ContainsFunc(words, isConjunction) {
		return false
	}
	// Where all is in one case, only its full stops and brackets tell a citation from a second name.
	if text == strings.ToUpper(text) || text == strings.ToLower(text) {
		return len(words) < 2 || strings.ContainsAny(citation, ".(")
	}
	return !slices.ContainsFunc(words, func(word string) bool {
		hasCapital := strings.ContainsFunc(word, unicode.IsUpper) || strings.ContainsFunc(word, unicode.IsDigit)
		return !hasCapital && !slices.Contains(particles, bare(word))
	})
}

func isConjunction(word string) bool {
	return slices.Contains([]string{"and", "or", "x"}, strings.ToLower(word))
}

// IsTypo reports whether a name is so near a known one as to be a slip for it: one edit in six letters, and at most
// two. Most slips are of one edit (Damerau 1964), and two letters that change places count as two here.
func IsTypo(name, known string) bool {
	const (
		lettersPerEdit = 6
		maxEdits       = 2
	)
	a := Fold(name[:min(len(name), longestName)])
	b := Fold(known)
	return a != b && levenshtein.ComputeDistance(a, b) <= min(maxEdits, (len([]rune(b))+lettersPerEdit/2)/lettersPerEdit)
}
