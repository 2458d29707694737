package e2e

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"spectrad/internal/record"
)

func contentOf(t testing.TB, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	check(t, err)
	return string(content)
}

func hashOf(t testing.TB, path string) string {
	t.Helper()
	return fmt.Sprintf("%x", sha256.Sum256([]byte(contentOf(t, path))))
}

// stateOf has the name, time and content of all in a folder.
func stateOf(t testing.TB, dir string) (state string) {
	t.Helper()
	check(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		check(t, err)
		info, err := entry.Info()
		check(t, err)
		state += fmt.Sprintln(path, info.ModTime())
		if !entry.IsDir() {
			state += hashOf(t, path)
		}
		return nil
	}))
	return state
}

func TestAThirdPartyExaminesTheFirstReleasesEvidence(t *testing.T) {
	t.Parallel()
	const file = "testdata/format1/c.evidence"
	const key = "testdata/format1/station.pub"
	unchecked := try(t, "replay", file, "--json")
	wantPhrases(t, unchecked.stderr, "signature was not checked")
	results := jsonLines[record.Result](t, unchecked.stdout)
	if unchecked.code != 0 || len(results) == 0 {
		t.Fatalf("got %+v", unchecked)
	}
	explained := try(t, "explain", fmt.Sprint(results[0].Seq), file, "--key", key)
	wantPhrases(t, explained.stderr+explained.stdout, "The signature holds", "agrees with the recorded result")
	try(t, "explain", "999", file).wantFailure(t, 1, "not in this evidence")

	dir := t.TempDir()
	table := filepath.Join(dir, "spectra.csv")
	spectrad(t, "convert", file, "--output", table)
	predicted := jsonLines[record.Answer](t, spectrad(t, "predict", "testdata/format1/kinds.model", table, "--json"))
	if len(predicted) != len(results) || predicted[0].Candidates[0].Label != results[0].Candidates[0].Label {
		t.Errorf("its spectra give %+v", predicted)
	}

	whole := contentOf(t, file)
	changed := writeFile(t, dir, "changed", strings.Replace(whole, `"build":"`, `"build":"x`, 1))
	for _, command := range [][]string{{"replay"}, {"explain", "1"}, {"convert", "--json"}} {
		try(t, append(command, changed, "--key", key)...).wantFailure(t, 1, "signature does not hold")
	}
	try(t, "replay", writeFile(t, dir, "cut", whole[:len(whole)-3000])).wantFailure(t, 1, "cut short")
}

func TestABackupGivesTheStationsOwnReportsAndEvidence(t *testing.T) {
	t.Parallel()
	keys := fmt.Sprintf("model = %q\nscans = 3", trainGraded(t, false))
	s := newSite(t, simulated("bench", "asd", gradedTable(t, false), "reflectance", keys, ""))
	station := s.start()
	s.do("consignment", "open", "C", "--declared", "early", "--operator", "Ana")
	s.scan("--consignment", "C", "--operator", "Ana")
	s.do("lot", "open", "L", "--declared", "early", "--purity", "90")
	s.scan()
	s.scan()
	s.do("lot", "close")
	dir := t.TempDir()
	backup := filepath.Join(dir, "backup")
	s.do("backup", "--output", backup)
	before := stateOf(t, backup)
	key := writeFile(t, dir, "station.pub", s.do("key"))

	for _, kind := range []struct{ command, name, page string }{{"consignment", "C", "report"}, {"lot", "L", "certificate"}} {
		at := func(name string) string { return filepath.Join(dir, kind.name+name) }
		s.do(kind.command, kind.page, kind.name, "--output", at("first.html"))
		s.do(kind.command, "evidence", kind.name, "--output", at(".evidence"))
		spectrad(t, kind.command, kind.page, kind.name, "--data-dir", backup, "--output", at("backup.html"), "--language", "zh")
		spectrad(t, kind.command, "evidence", kind.name, "--data-dir", backup, "--output", at("backup.evidence"))
		hash := hashOf(t, at(".evidence"))
		if hashOf(t, at("backup.evidence")) != hash {
			t.Errorf("the backup gives other evidence of the %s", kind.command)
		}
		verified := spectrad(t, "verify", at("backup.evidence"), "--key", key)
		wantPhrases(t, verified, hash)
		_, fingerprint, _ := strings.Cut(verified, "with the key ")
		wantPhrases(t, contentOf(t, at("first.html")), hash, fingerprint[:35], "early; late")
		wantPhrases(t, contentOf(t, at("backup.html")), hash, fingerprint[:35], "early; late", "模拟", "已知的 2 个类别")
		wantPhrases(t, spectrad(t, "replay", at(".evidence"), "--last", "1"), "Results replayed: 1. Agreeing with the recording: 1.")
		wantPhrases(t, spectrad(t, "convert", at(".evidence"), "--json"), `"y":[`)
	}
	if stateOf(t, backup) != before {
		t.Error("the backup was changed")
	}

	station.stop()
	check(t, os.RemoveAll(filepath.Join(s.data(), "sessions")))
	page := filepath.Join(dir, "late.html")
	s.do("lot", "certificate", "L", "--output", page)
	wantPhrases(t, contentOf(t, page), hashOf(t, filepath.Join(dir, "L.evidence")))
}

func TestReplaySaysWhetherAnotherModelIsBetter(t *testing.T) {
	t.Parallel()
	wrong := trainGraded(t, true)
	right := trainGraded(t, false)
	s := newSite(t, simulated("bench", "asd", gradedTable(t, false), "reflectance", fmt.Sprintf("model = %q\nscans = 3", wrong), ""))
	s.start()
	operators := []string{"Ana", "Li"}
	for i := range 8 {
		s.scan("--sample", fmt.Sprint("new-", i), "--operator", operators[i%2])
	}
	wantPhrases(t, s.do("replay", "--model", right), "nothing shows which model is better")
	s.do("label", "--seq", "1,3,5,7", "kind=early")
	s.do("label", "--seq", "2,4,6,8", "kind=late")
	wantPhrases(t, s.do("replay", "--model", right), "on 8 specimens", right+" is better overall")
	wantPhrases(t, s.do("replay", "--model", right, "--operator", "li"), "Results replayed: 4.", "on 4 specimens", "do not show")

	s.do("model", "use", right)
	latest := s.scan()
	for filter, want := range map[string]int{"--operator=ana": 4, "--model=" + wrong: 8, "--model=" + latest.Model[:8]: 1, "new-3": 1} {
		listed := jsonLines[record.Result](t, s.do("results", filter, "--json"))
		replayed := jsonLines[record.Result](t, s.do("replay", strings.Replace(filter, "--model", "--judged-by", 1), "--json"))
		if len(listed) != want || len(replayed) != want {
			t.Errorf("%s lists %d and replays %d, want %d", filter, len(listed), len(replayed), want)
		}
	}
	s.try("replay", "--operator", "nobody").wantFailure(t, 1, "no results")
}
