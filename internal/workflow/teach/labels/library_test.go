package labels

import (
	"maps"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"spectrad/internal/formats"
	"spectrad/internal/record"
	"spectrad/internal/spectrum"
	"spectrad/store"
)

func sloped(name, source string, from, to int, values map[string]string) Labelled {
	s := &record.Spectrum{Unit: spectrum.Nanometre, Quantity: spectrum.Reflectance}
	for x := from; x <= to; x++ {
		s.X = append(s.X, float64(x))
		s.Y = append(s.Y, float64(x+len(name))/3000)
	}
	return Labelled{Sample: name, Source: source, Instrument: "bench", Spectrum: s, Values: values}
}

func TestALibraryComesBackFromItsFolderAsItWas(t *testing.T) {
	samples := []Labelled{
		sloped("../紫檀 1", "woods", 400, 499, map[string]string{"species": "=oak", "specimen": "007", "origin": "Pará, \"BR\""}),
		sloped("b", "woods", 400, 450, map[string]string{"species": "ash", "excluded": "cut short"}),
	}
	dir := filepath.Join(t.TempDir(), "woods")
	if err := WriteLibrary(dir, samples); err != nil {
		t.Fatal(err)
	}
	again, err := ReadLibrary(dir, "woods", "species", formats.Options{})
	same := func(a, b Labelled) bool {
		return a.ID() == b.ID() && a.Sample == b.Sample && maps.Equal(a.Values, b.Values)
	}
	if err != nil || !slices.EqualFunc(again, samples, same) {
		t.Errorf("read back %+v, %v", again, err)
	}
}

func TestANarrowerLibraryIsAddedTo(t *testing.T) {
	oak := map[string]string{"species": "oak"}
	samples := []Labelled{sloped("a", "woods", 420, 480, oak), sloped("bb", "", 400, 499, oak), sloped("ccc", "", 400, 499, oak)}
	table, err := LibraryTable(samples)
	if err != nil || len(table.Rows) != 3 || table.Axis.Len() != 61 {
		t.Errorf("the table is %+v, %v", table, err)
	}
}

func TestImportsStayWithinTheirPartOfTheBudget(t *testing.T) {
	results, err := store.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer results.Close()
	const budget = 3500 * budgetsPerLibrary // holds one sample
	add := func(name string, replace bool) error {
		batch := Import{Instrument: "bench", Replace: replace, Samples: []Labelled{sloped(name, "woods", 400, 499, nil)}}
		return Add(results, batch, budget, time.Now())
	}
	for range 2 {
		if err := add("a", false); err != nil {
			t.Fatal(err)
		}
	}
	if err := add("bb", false); record.CauseOf(err).Code != record.LibraryTooLarge {
		t.Errorf("a second sample: %v", err)
	}
	if err := add("bb", true); err != nil {
		t.Fatal(err)
	}
	if kept, err := Library(results, "bench"); err != nil || len(kept) != 1 || kept[0].Sample != "bb" {
		t.Errorf("kept %+v, %v", kept, err)
	}
}
