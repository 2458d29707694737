package pipeline

import (
	"slices"
	"testing"

	"spectrad/internal/record"
)

func TestNamesAreTakenAsPapersGiveThem(t *testing.T) {
	m := seal(t, testSpec())
	retusa := []float64{1, 0, 0, 0}
	between := []float64{0.52, 0.48, 0, 0}
	for _, c := range []struct {
		y        []float64
		declared string
		want     record.Verdict
	}{
		{retusa, "Dalbergia retusa Hemsl.", record.Match},
		{retusa, "D. retusa", record.Match},
		{retusa, "Cocobolo (Dalbergia retusa Hemsl.)", record.Match},
		{retusa, "Dalbergia retusa (palisandre)", record.Match},
		{retusa, "Dalbergia nigra Allemão ex Benth.", record.Mismatch},
		{retusa, "Dalbergia spp.", record.Match},
		{retusa, "rosewood (Dalbergia sp.)", record.Match},
		{between, "DALBERGIA SPP", record.Match},
		{between, "Dalbergia retusa Hemsl.", record.Undecided},
		// It may be an oak that the model lacks.
		{retusa, "Quercus spp.", record.Undecided},
		{between, "Quercus", record.Undecided},
		{[]float64{2.5, 0, 0, 0}, "Dalbergia spp.", record.Undecided},
		// Names that the model lacks, or that contradict each other.
		{retusa, "rosewood (Dalbergia latifolia)", record.Undecided},
		{retusa, "Dalbergia retusa (Oak)", record.Undecided},
		{retusa, "Dalbergia nigra, Dalbergia retusa", record.Undecided},
		{retusa, "Dalbergia retsua", record.Undecided},
	} {
		sample := measured(c.y...)
		sample.Declared = c.declared
		if got := m.Judge(sample); got.Verdict != c.want {
			t.Errorf("%v declared as %q: %s, want %s", c.y, c.declared, got.Verdict, c.want)
		}
	}
}

func TestAModelOfFormat1TakesNamesAsItsRecordingsDid(t *testing.T) {
	spec := testSpec()
	spec.Format = oldestFormat
	for _, name := range []string{"Dalbergia retusa Hemsl.", "Dalbergia spp.", "cocobolo (Dalbergia retusa)"} {
		if claim := NewNames(&spec).Claim(name); claim.Classes != nil {
			t.Errorf("%q stands for %v", name, claim.Classes)
		}
	}
}

func TestSlipsAreToldFromOtherNames(t *testing.T) {
	names := seal(t, testSpec()).Names()
	for name, want := range map[string][]string{
		"Dalbergia retsua Hemsl.": {"Dalbergia retusa"},
		"Dalberiga spp.":          {"Dalbergia"},
		"cocobola":                {"cocobolo"},
		"Dalbergia latifolia":     nil,
	} {
		if got := names.SlipsFor(name); !slices.Equal(got, want) {
			t.Errorf("%q may be %q, want %q", name, got, want)
		}
	}
}

func TestWhatLooksProtectedIsFlagged(t *testing.T) {
	spec := testSpec()
	spec.Classes[1].Protected = "CITES I"
	m := seal(t, spec)
	for name, c := range map[string]struct {
		y       []float64
		flagged bool
	}{
		"named":              {[]float64{0, 1, 0, 0}, true},
		"the runner-up":      {[]float64{0.52, 0.48, 0, 0}, true},
		"refused a name":     {[]float64{0, 2.5, 0, 0}, true},
		"another class":      {[]float64{1, 0, 0, 0}, false},
		"unlike the library": {[]float64{0, 1, 0, 9}, false},
	} {
		got := m.Judge(measured(c.y...)).Protected
		if slices.Equal(got, []record.Protected{{Label: "Dalbergia nigra", Listing: "CITES I"}}) != c.flagged {
			t.Errorf("%s: flagged as %v", name, got)
		}
	}
}

func TestALabelNeedNotLookLatinToHaveAuthorsOrAGenus(t *testing.T) {
	names := NewNames(&Spec{Classes: []Class{{Label: "Peltogyne paniculata"}, {Label: "Shorea"}, {Label: "Red oak"}, {Label: "Red Meranti"}}})
	for name, want := range map[string][]int{
		"Peltogyne paniculata Benth.": {0}, "Peltogyne spp.": {0}, "Shorea spp.": {1}, "Red": nil, "Red Meranti Dark": nil,
	} {
		if got := names.Claim(name).Classes; !slices.Equal(got, want) {
			t.Errorf("%q stands for %v, want %v", name, got, want)
		}
	}
}
