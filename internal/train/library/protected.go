package library

import (
	"fmt"
	"strings"

	"spectrad/internal/spectrum"
	"spectrad/internal/train/dataset"
	"spectrad/pipeline"
)

// unstatedListing stands where a name is marked, but nothing says what protects it.
const unstatedListing = "protected"

// Protect marks the classes that any row of the table marks, and those that the names stand for. A name may
// be a genus, and may be followed by what protects it: "Dalbergia spp.=CITES II".
func Protect(table *spectrum.Table, spec *pipeline.Spec, names []string) error {
	index := pipeline.NewNames(spec)
	mark := func(name, listing string) bool {
		claim := index.Claim(name)
		for _, class := range claim.Classes {
			if spec.Classes[class].Protected == "" {
				spec.Classes[class].Protected = listingOf(listing)
			}
		}
		return claim.Classes != nil
	}
	labels, _ := table.Column(spec.Target)
	listings, _ := table.Column(spectrum.ProtectedColumn)
	for i, listing := range listings.Text {
		if spectrum.IsMarked(listing) && listings.Name != labels.Name {
			mark(labels.Text[i], listing)
		}
	}
	for _, entry := range names {
		name, listing, _ := strings.Cut(entry, "=")
		if mark(name, listing) {
			continue
		}
		if meant := index.SlipsFor(name); meant != nil {
			return dataset.UsageError{Err: fmt.Errorf("--protected names %q, which the table lacks; is it %q?", name, meant[0])}
		}
		spec.Training.AddNote("%q is protected, but is not among the classes, so nothing is flagged as like it", name)
	}
	return nil
}

func listingOf(text string) string {
	text = strings.TrimSpace(text)
	switch spectrum.Fold(text) {
	case "", "1", "x", "y", "yes", "true", "是":
		return unstatedListing
	}
	return strings.ToValidUTF8(text[:min(len(text), maxDetail)], "")
}
