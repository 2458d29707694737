package e2e

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"spectrad/internal/record"
	"spectrad/internal/spectrum"
	"spectrad/internal/train/compare"
	"spectrad/internal/train/library"
	"spectrad/internal/workflow/consignment"
	"spectrad/pipeline"
	"spectrad/simulators/timber"
)

// timberLibrary has the synthetic specimens that keep picks by their species and their number in it. Each has a voucher.
func timberLibrary(keep func(species string, number int) bool) *spectrum.Table {
	const rowsPerRound = 10 // two of each of five species
	table := timber.Training()
	species, _ := table.Column("species")
	specimens, _ := table.Column("specimen")
	vouchers := spectrum.Column{Name: "voucher", Numbers: specimens.Numbers}
	var rows []int
	for i := range table.Rows {
		vouchers.Text = append(vouchers.Text, "Kw "+specimens.Text[i])
		if keep(species.Text[i], i/rowsPerRound) {
			rows = append(rows, i)
		}
	}
	table.Columns = append(table.Columns, vouchers)
	table.KeepRows(rows)
	return table
}

func addColumn(table *spectrum.Table, name string, cell func(row int) string) {
	column := spectrum.FilledColumn(name, "", math.NaN(), len(table.Rows))
	for i := range column.Text {
		column.Text[i] = cell(i)
	}
	table.Columns = append(table.Columns, column)
}

func TestAModelKnowsItsLibrary(t *testing.T) {
	t.Parallel()
	first := timberLibrary(func(_ string, n int) bool { return n < 4 })
	second := timberLibrary(func(_ string, n int) bool { return n >= 4 && n < 8 })
	addColumn(second, "excluded", func(row int) string { return map[int]string{0: "sapwood"}[row] })
	addColumn(second, "identified by", func(int) string { return "A. Botanist" })
	species, _ := first.Column("species")
	truth := species.Text[0]
	species.Text[0] = species.Text[8]
	species.Text[1] = species.Text[8]
	tables := []string{writeSamples(t, first), writeSamples(t, second)}
	model := filepath.Join(t.TempDir(), "wood.model")
	spectrad(t, "train", tables[0], tables[1], "--label", "species", "--output", model)

	findings := jsonLines[library.Findings](t, spectrad(t, "library", "check", tables[0], tables[1], "--json"))[0]
	if len(findings.Suspects) == 0 || findings.Suspects[0].Sample != first.Rows[0].Name || findings.Suspects[0].Likely != truth {
		t.Errorf("the suspects are %+v", findings.Suspects)
	}
	loaded, err := pipeline.LoadFile(model)
	check(t, err)
	if !slices.Equal(loaded.Validation.Suspects, findings.Suspects) {
		t.Errorf("training suspects %+v", loaded.Validation.Suspects)
	}
	l := jsonLines[struct{ Library pipeline.Library }](t, spectrad(t, "inspect", model, "--json"))[0].Library
	if l.Digest != findings.Digest || len(l.Specimens) != 40 || len(l.Excluded) != 1 || l.Excluded[0].Reason != "sapwood" {
		t.Errorf("the model's library is %+v", l)
	}
	type referenced struct{ References []pipeline.Neighbour }
	vouchers, _ := second.Column("voucher")
	nearest := jsonLines[referenced](t, spectrad(t, "predict", model, tables[1], "--references", "3", "--json"))[1].References
	if len(nearest) != 3 || nearest[0].Voucher != vouchers.Text[1] || nearest[0].Details["identified by"] != "A. Botanist" {
		t.Errorf("the nearest to %s are %+v", vouchers.Text[1], nearest)
	}
}

func TestTwoModelsAreComparedOnWhatNeitherHasSeen(t *testing.T) {
	t.Parallel()
	const added = "Guibourtia coleosperma"
	old := filepath.Join(t.TempDir(), "old.model")
	next := filepath.Join(t.TempDir(), "new.model")
	oldTable := writeSamples(t, timberLibrary(func(species string, n int) bool { return n < 7 && species != added }))
	spectrad(t, "train", oldTable, "--label", "species", "--output", old)
	nextTable := writeSamples(t, timberLibrary(func(_ string, n int) bool { return n >= 1 && n < 8 }))
	spectrad(t, "train", nextTable, "--label", "species", "--output", next)
	whole := timber.Training()
	c := jsonLines[compare.Comparison](t, spectrad(t, "evaluate", next, writeSamples(t, whole), "--against", old, "--json"))[0]
	if c.Trained != 78 || c.Rows != len(whole.Rows)-78 || len(c.Classes) != 5 {
		t.Fatalf("compared %+v", c)
	}
	for _, class := range c.Classes {
		if (class.Outcome == compare.Better) != (class.Label == added) {
			t.Errorf("%s is %s, on %d specimens against %d", class.Label, class.Outcome, class.Better, class.Worse)
		}
	}
	try(t, "evaluate", next, oldTable, "--against", old).wantFailure(t, 1, "neither has seen")
}

func TestAConsignmentTakesNamesAsPapersGiveThem(t *testing.T) {
	t.Parallel()
	model := filepath.Join(t.TempDir(), "wood.model")
	table := timberLibrary(func(_ string, n int) bool { return n < 10 })
	species, _ := table.Column("species")
	addColumn(table, "protected", func(row int) string { return map[string]string{"Dalbergia retusa": "CITES II"}[species.Text[row]] })
	spectrad(t, "train", writeSamples(t, table), "--label", "species", "--output", model)
	pieces := writeSamples(t, timberLibrary(func(species string, _ int) bool { return species == "Dalbergia retusa" }))
	s := newSite(t, "", simulated("bench", "asd", pieces, "reflectance", fmt.Sprintf("model = %q\nscans = 30", model), ""))
	s.start()
	s.try("consignment", "open", "C0", "--operator", "Ana", "--declared", "Dalbergia retsua").wantFailure(t, 1, `"Dalbergia retusa"`)
	s.do("consignment", "open", "C0", "--operator", "Ana", "--declared", "Dalbergia retsua", "--as-written")
	for i, c := range []struct {
		declared string
		want     record.Verdict
	}{
		{"Dalbergia retusa Hemsl.", record.Match},
		{"Dalbergia spp.", record.Match},
		{"Pterocarpus spp.", record.Undecided},
		{"Pterocarpus santalinus L.f.", record.Mismatch},
		{"Tectona grandis", record.Undecided},
	} {
		id := fmt.Sprint("C", i+1)
		s.do("consignment", "open", id, "--operator", "Ana", "--declared", c.declared)
		got := s.scan("--consignment", id, "--operator", "Ana")
		if got.Verdict != c.want || len(got.Protected) != 1 || got.Protected[0].Listing != "CITES II" {
			t.Errorf("declared as %q: %+v", c.declared, got.Answer)
		}
	}
	shown := jsonLines[consignment.Consignment](t, s.do("consignment", "show", "C3", "--json"))[0]
	if shown.Tally.Protected != 1 || shown.Pieces[0].Advice != consignment.OtherGenus {
		t.Errorf("the tally is %+v, and the advice %s", shown.Tally, shown.Pieces[0].Advice)
	}
	page := filepath.Join(s.dir, "report.html")
	s.do("consignment", "report", "C3", "--output", page)
	if text, _ := os.ReadFile(page); !strings.Contains(string(text), "protected species: Dalbergia retusa (CITES II)") {
		t.Error("the report does not flag the piece")
	}
	evidence := filepath.Join(s.dir, "C3.zip")
	s.do("consignment", "evidence", "C3", "--output", evidence)
	spectrad(t, "verify", evidence, "--key", writeFile(t, s.dir, "station.pub", s.do("key")))
	if explained := s.do("explain", "1"); !strings.Contains(explained, "voucher Kw ") {
		t.Errorf("no reference specimen is shown:\n%s", explained)
	}
}

func TestThePageQueriesAMistypedName(t *testing.T) {
	t.Parallel()
	arrivals, _ := timber.Arrivals()
	s := newSite(t, withConsole, simulated("bench", "asd", writeSamples(t, arrivals), "reflectance", timberModelKey(t), ""))
	s.start()
	b := openTab(t, s.consoleAddress())
	b.enter("#consignment", "C1")
	b.enter("#declared", "Dalbergia retsua")
	b.enter("#operator", "Ana")
	b.tap("#start")
	b.see(".notice", "typing error", "Dalbergia retusa")
	b.tap("#start")
	b.until("it is open", func() bool { return s.try("consignment", "show", "C1").code == 0 })
	if opened := s.consignment("C1").Entries[0]; !opened.AsWritten {
		t.Errorf("the entry is %+v", opened)
	}
}
