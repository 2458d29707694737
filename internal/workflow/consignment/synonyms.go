package consignment

import (
	"slices"

	"spectrad/internal/record"
	"spectrad/internal/spectrum"
	"spectrad/pipeline"
)

// synonymsOf lists the other names under which an answer's verdict holds: those that stand for the very same classes.
func synonymsOf(answer record.Answer, model *pipeline.Model) (synonyms []string) {
	if model == nil {
		return nil
	}
	claim := model.Names().Claim(answer.Declared)
	declared := claim.Classes
	if len(declared) == 0 || claim.Genus != "" {
		return nil
	}
	// A piece that the model cannot name may be what an open name also stands for.
	ruledOutUnnamed := answer.Verdict == record.Mismatch && answer.Status != record.OK
	for _, name := range namesOf(model.Classes[declared[0]]) {
		switch {
		case spectrum.SameName(name, answer.Declared):
		case ruledOutUnnamed && slices.ContainsFunc(model.OpenNames, sameAs(name)):
		case slices.Equal(model.Names().Claim(name).Classes, declared):
			synonyms = append(synonyms, name)
		}
	}
	return synonyms
}

func namesOf(class pipeline.Class) []string { return append([]string{class.Label}, class.Synonyms...) }

// sameAs returns the test of whether another name is this one.
func sameAs(name string) func(string) bool {
	name = spectrum.Fold(name)
	return func(other string) bool { return spectrum.Fold(other) == name }
}
