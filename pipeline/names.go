package pipeline

import (
	"cmp"
	"slices"
	"strings"

	"spectrad/internal/spectrum"
)

// Names finds what a declared name stands for among a model's classes.
type Names struct {
	classes *spectrum.NameIndex
	open    map[string]bool // by folded name
	// species has the classes by their scientific names without authors, in full and with the genus's initial. genera has
	// them by genus. firstWords serves
	// for the genus of a label that is not plainly Latin. All are empty for a model of format 1, whose recorded answers
	// took every name as it was written.
	species, genera, firstWords spectrum.NameIndex
	// genusOf has each class's genus, or else its first word.
	genusOf []string
	// known are the labels, synonyms and genera.
	known []string
}

// Claim is what a declared name says of a sample. It has no classes if the model lacks the name.
type Claim struct {
	Classes []int
	// Genus is set if only that is claimed. It has species that no model knows, so it can match but never be ruled out.
	Genus string
	// open is set if the name may also stand for something that the model lacks.
	open bool
}

// NewNames indexes a spec's classes.
func NewNames(spec *Spec) *Names {
	n := &Names{classes: IndexClasses(spec.Classes), open: map[string]bool{}}
	for _, name := range spec.OpenNames {
		n.open[spectrum.Fold(name)] = true
	}
	for i, class := range spec.Classes {
		n.known = slices.Concat(n.known, []string{class.Label}, class.Synonyms)
		if spec.Format != oldestFormat {
			n.addTaxa(i, class)
		}
	}
	return n
}

func (n *Names) addTaxa(i int, class Class) {
	if class.Genus != "" {
		n.genera.Add(i, class.Genus)
		n.known = append(n.known, class.Genus)
	}
	label, _ := spectrum.ParseTaxon(class.Label)
	n.genusOf = append(n.genusOf, cmp.Or(class.Genus, label.Genus))
	n.firstWords.Add(i, n.genusOf[i])
	for _, name := range append([]string{class.Label}, class.Synonyms...) {
		taxon, ok := spectrum.ParseTaxon(name)
		// The capitals of a name such as "Red Meranti Dark" are no authors'.
		isBinomial := taxon.Epithet != "" && taxon.Epithet == strings.ToLower(taxon.Epithet)
		if ok && isBinomial && (taxon.Authors == nil || spectrum.GenusOf(name) != "") {
			n.species.Add(i, taxon.Name(), string([]rune(taxon.Genus)[0])+". "+taxon.Epithet)
		}
	}
}

// IndexClasses gives the numbers of the classes by their labels and synonyms.
func IndexClasses(classes []Class) *spectrum.NameIndex {
	index := new(spectrum.NameIndex)
	for i, class := range classes {
		index.Add(i, class.Label)
		index.Add(i, class.Synonyms...)
	}
	return index
}

// Names has the model's.
func (m *Model) Names() *Names { return m.names }

// Claim reads a label or a synonym, a scientific name with its authors, a genus, or two names as in "cocobolo (Dalbergia retusa)".
func (n *Names) Claim(name string) Claim {
	if claim := n.claimOfOne(name); claim.Classes != nil {
		return claim
	}
	outer, inner, found := strings.Cut(strings.TrimSpace(name), "(")
	inner, closed := strings.CutSuffix(inner, ")")
	if !found || !closed {
		return Claim{}
	}
	if claim := n.claimOfTwo(inner, outer); claim.Classes != nil {
		return claim
	}
	return n.claimOfTwo(outer, inner)
}

func (n *Names) claimOfOne(name string) Claim {
	if classes := n.classes.Find(name); classes != nil {
		return Claim{Classes: classes, open: n.open[spectrum.Fold(name)]}
	}
	return n.claimOfTaxon(name)
}

func (n *Names) claimOfTaxon(name string) Claim {
	taxon, ok := spectrum.ParseTaxon(name)
	if !ok || slices.ContainsFunc(taxon.Authors, n.isKnown) {
		return Claim{}
	}
	if taxon.Epithet != "" {
		// An initial also stands for other genera.
		open := strings.HasSuffix(taxon.Genus, ".") || n.open[spectrum.Fold(taxon.Name())]
		return Claim{Classes: n.species.Find(taxon.Name()), open: open}
	}
	classes := n.genera.Find(taxon.Genus)
	if taxon.Unnamed {
		classes = n.firstWords.Find(taxon.Genus)
	}
	if classes == nil {
		return Claim{}
	}
	return Claim{Classes: classes, Genus: n.genusOf[classes[0]]}
}

// isKnown tells a second name from an author.
func (n *Names) isKnown(word string) bool {
	word = strings.Trim(word, "(),")
	return n.classes.Find(word) != nil || n.genera.Find(word) != nil
}

// claimOfTwo goes by the scientific name, unless the other contradicts it.
func (n *Names) claimOfTwo(scientific, other string) Claim {
	claim := n.claimOfTaxon(scientific)
	second := n.claimOfOne(other)
	agree := slices.ContainsFunc(second.Classes, func(class int) bool { return slices.Contains(claim.Classes, class) })
	isTradeName := second.Classes == nil && spectrum.GenusOf(strings.TrimSpace(other)) == ""
	if agree || isTradeName {
		return claim
	}
	return Claim{}
}

// SlipsFor returns the names that an unknown one may be a typing error for.
func (n *Names) SlipsFor(name string) (meant []string) {
	taxon, isTaxon := spectrum.ParseTaxon(name)
	for _, known := range n.known {
		bare := known
		if t, ok := spectrum.ParseTaxon(known); ok && t.Epithet != "" {
			bare = t.Name()
		}
		isSlip := spectrum.IsTypo(name, known) || (isTaxon && spectrum.IsTypo(taxon.Name(), bare))
		if isSlip && !slices.Contains(meant, known) {
			meant = append(meant, known)
		}
	}
	return meant
}

// ruledOn are the classes on which the rules give a verdict.
func (c Claim) ruledOn() []int {
	if c.Genus != "" {
		return nil
	}
	return c.Classes
}
