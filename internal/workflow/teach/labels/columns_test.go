package labels

import (
	"maps"
	"os"
	"path/filepath"
	"testing"
)

func TestOnlySlipsAreQueried(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"protien", "protein_pct"}: true, {"moistur", "moisture (%)"}: true, {"speceis", "species"}: true, {"oli", "oil"}: true,
		{"test weight", "test_weight"}: true, {"adf", "ndf"}: false, {"oil", "soil"}: false, {"protein2", "protein"}: false,
		{"farmer", "farm"}: false, {"水分", "灰分"}: false,
	} {
		if resembles(pair[0], pair[1]) != want {
			t.Errorf("%q: want %t", pair, want)
		}
	}
}

func TestALaboratorysNumbersAreUnderstoodAndItsTextIsKept(t *testing.T) {
	path := filepath.Join(t.TempDir(), "lab.csv")
	text := "Sample ID;protein;bag;remark\nA;11,09 %;007;5 %\nB;12.5;008;wet\nC;-;009;none\n"
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	named, err := ReadTable(path)
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range []map[string]string{
		{"protein": "11.09", "bag": "007", "remark": "5 %"},
		{"protein": "12.5", "bag": "008", "remark": "wet"},
		{"bag": "009", "remark": "none"},
	} {
		if !maps.Equal(named[i].Values, want) {
			t.Errorf("%s has %q", named[i].Sample, named[i].Values)
		}
	}
}
