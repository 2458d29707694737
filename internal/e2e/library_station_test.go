package e2e

import (
	"fmt"
	"path/filepath"
	"testing"

	"spectrad/internal/modelstore"
	"spectrad/internal/train/library"
	"spectrad/pipeline"
)

// This test runs alone, since the station trains at a low priority.
func TestTeachingAddsToAnImportedLibrary(t *testing.T) {
	const added = "Guibourtia coleosperma"
	known := timberLibrary(func(species string, n int) bool { return n < 6 && species != added })
	addColumn(known, "excluded", func(row int) string { return map[int]string{0: "sapwood"}[row] })
	table := writeSamples(t, known)
	model := filepath.Join(t.TempDir(), "wood.model")
	spectrad(t, "train", table, "--label", "species", "--protected", "Dalbergia spp.=CITES II", "--output", model)
	arrivals := writeSamples(t, timberLibrary(func(species string, n int) bool { return n < 6 && species == added }))
	s := newSite(t, "", simulated("bench", "asd", arrivals, "reflectance", fmt.Sprintf("model = %q\nscans = 5", model), ""))
	s.start()
	for n := range 8 {
		s.do("scan", "--attach", "species="+added, "--attach", fmt.Sprint("specimen=G", n/2))
	}
	s.try("teach", "train").wantFailure(t, 1, "library import", filepath.Base(table))
	s.do("library", "import", table)
	taught := func() *pipeline.Model {
		m, err := pipeline.LoadFile(jsonLines[modelstore.Entry](t, s.do("teach", "train", "--json"))[0].Path)
		check(t, err)
		return m
	}
	m := taught()
	if len(m.Classes) != 5 || m.Classes[0].Protected != "CITES II" || len(m.Library.Specimens) != 28 || len(m.Library.Excluded) != 1 {
		t.Errorf("the model has %v, %d specimens and the exclusions %v", m.Labels(), len(m.Library.Specimens), m.Library.Excluded)
	}

	// What is exported and imported again is still there once.
	folder := filepath.Join(s.dir, "library")
	s.do("library", "export", "--output", folder)
	s.try("library", "export", "--output", folder).wantFailure(t, 2, "there already")
	findings := jsonLines[library.Findings](t, spectrad(t, "library", "check", folder, "--json"))[0]
	if findings.Samples != 55 || findings.Specimens != 28 || len(findings.Excluded) != 1 {
		t.Errorf("the export has %+v", findings)
	}
	s.do("library", "import", folder)
	if again := taught(); again.Training.Rows != m.Training.Rows || again.Library.Specimens[0].Voucher == "" {
		t.Errorf("%d rows became %d, and the first specimen %+v", m.Training.Rows, again.Training.Rows, again.Library.Specimens[0])
	}
	s.do("library", "import", arrivals, "--replace")
	s.try("teach", "train").wantFailure(t, 1, "would drop")
}
