package formats

import (
	"slices"
	"testing"

	"spectrad/internal/spectrum"
)

func TestALibraryHoldsTablesAndExclusions(t *testing.T) {
	const heading = "id,specimen,species,excluded,400,401\n"
	got, err := ReadTable(folderOf(t, map[string]string{
		"labels.csv": "file,species,voucher,excluded\n" +
			"a.csv,oak,K-1,no\nold.csv,elm,K-2,\nbroken.asd,oak,K-3,cut short\nshort.csv,ash,K-4,another range\n",
		"a.csv":      "nm,y\n400,1\n401,2\n",
		"old.csv":    heading + "p,P,ash,,2,3\nq,Q,,,3,4\nr,R,oak,sapwood,4,5\n",
		"broken.asd": "\x00",
		"short.csv":  "nm,y\n900,1\n901,2\n",
	}), Options{Unit: spectrum.Nanometre})
	if err != nil {
		t.Fatal(err)
	}
	const want = "400–401 nm (2 channels) : a file=a.csv species=oak voucher=K-1 specimen=. 1; " +
		"p file=old.csv species=ash voucher=K-2 specimen=P 2; q file=old.csv species=elm voucher=K-2 specimen=Q 3"
	if text := describeTable(got); text != want {
		t.Errorf("\n got %s\nwant %s", text, want)
	}
	excluded := []spectrum.Exclusion{
		{Sample: "r", Reason: "sapwood"}, {Sample: "short", Reason: "another range"}, {Sample: "broken", Reason: "cut short"},
	}
	if !slices.Equal(got.Excluded, excluded) {
		t.Errorf("excluded: %v", got.Excluded)
	}
}

func TestALibraryThatExcludesEverythingIsRefused(t *testing.T) {
	_, err := ReadTable(folderOf(t, map[string]string{"a.csv": "id,excluded,400,401\np,wet,1,2\n"}), Options{})
	wantError(t, err, "every sample is excluded")
}
