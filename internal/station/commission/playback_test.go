package commission

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"spectrad/drivers/capture"
	"spectrad/drivers/folder"
	"spectrad/internal/config"
	"spectrad/internal/drivertable"
	"spectrad/internal/record"
	"spectrad/internal/station/instrument"
)

// captures has a line for each file in testdata, with something that the driver must say when that is played to it.
// Those named "simulated" were taken of our simulators, and keep format 1 readable.
var captures = map[string]string{
	"simulated-insion.capture": "SIMULATED_SDCM4",
}

func TestCaptures(t *testing.T) {
	files, _ := filepath.Glob("testdata/*.capture")
	if len(files) != len(captures) {
		t.Errorf("testdata has %v: give each a line in captures", files)
	}
	for name, says := range captures {
		t.Run(name, func(t *testing.T) {
			file, err := os.ReadFile(filepath.Join("testdata", name))
			must(t, err)
			wantPlayed(t, file, says)
		})
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantPlayed(t *testing.T, file []byte, says string) *capture.Capture {
	t.Helper()
	c, err := capture.Read(bytes.NewReader(file))
	must(t, err)
	var said []string
	for _, captured := range c.Instruments {
		outcomes, err := play(t, captured)
		must(t, err)
		said = append(said, outcomes...)
	}
	if text := strings.Join(said, "\n"); !strings.Contains(text, says) {
		t.Errorf("the driver does not say %q:\n%s", says, text)
	}
	return c
}

// play runs the real driver against a capture, on a fake clock.
func play(t *testing.T, captured *capture.Instrument) (outcomes []string, strayed error) {
	t.Helper()
	in, err := drivertable.FromCapture(captured)
	must(t, err)
	dir := t.TempDir()
	synctest.Test(t, func(t *testing.T) {
		player := capture.NewPlayer(captured.Events)
		if in.Row().Capabilities.WatchesFolder {
			in.Address = dir
			must(t, player.Restore(dir))
		}
		hook, err := in.Hookup(new(folder.MemoryLedger))
		must(t, err)
		rig := &instrument.Rig{Hookup: hook, Admit: func(record.Device) error { return nil }}
		defer rig.Close()
		outcomes, strayed = player.Play(t.Context(), rig.Do)
	})
	return outcomes, strayed
}

func writeFile(t *testing.T, dir, name, text string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	must(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

// captureOf checks an instrument whose keys are given, in a folder that has some sources and a folder "saved".
func captureOf(t *testing.T, keys string) []byte {
	t.Helper()
	dir := t.TempDir()
	writeFile(t, dir, "grey.csv", "id,300,2600\ngrey,0.5,0.5\n")
	writeFile(t, dir, "trays.toml", "trays = 1\nrows = 64\ncols = 64\nkernels = 0\n")
	saved := filepath.Join(dir, "saved")
	must(t, os.Mkdir(saved, 0o700))
	writeFile(t, saved, "oak.csv", "cm-1,A\n4000,0.1\n3999,0.2\n3998,0.4\n")
	writeFile(t, saved, "private.txt", "hunter2")
	c, err := config.Load(writeFile(t, dir, "spectrad.toml", "[station]\nid = 's'\ndata_dir = 'data'\n[[instrument]]\nname = 'a'\n"+keys))
	must(t, err)
	taken := new(capture.Capture)
	must(t, Check(t.Context(), c, taken, func(f Finding) { t.Log(f) }))
	var file bytes.Buffer
	must(t, taken.Write(&file))
	return file.Bytes()
}

func simulating(driver, keys string) string {
	source := "source = 'grey.csv'\nquantity = 'reflectance'"
	if strings.HasPrefix(driver, "'imager'") {
		source = "source = 'trays.toml'"
	}
	return fmt.Sprintf("driver = %s\n[instrument.simulate]\nspeed = 0\n%s\n%s", driver, source, keys)
}

func TestEachKindOfWirePlaysBack(t *testing.T) {
	for name, c := range map[string]struct{ keys, says string }{
		"TCP":                    {simulating("'asd'", "faults = ['split']"), "2151 values"},
		"TCP that is cut":        {simulating("'asd'", "faults = ['disconnect@4']"), "the connection was lost"},
		"TCP that stalls":        {simulating("'asd'\ntimeout = '1s'", "faults = ['stall@4']"), "timed out"},
		"TCP and files":          {simulating("'opus'", "faults = ['busy', 'late-file@2']"), "Bruker OPUS"},
		"serial":                 {simulating("'insion'", ""), "stale false"},
		"USB":                    {simulating("'ocean'", ""), "512 values"},
		"USB that halts":         {simulating("'ocean'", "product = 'sts'\nfaults = ['halt@9']"), "halted"},
		"UDP":                    {simulating("'imager'", "faults = ['loss', 'lost-trigger@3', 'lost-trigger@9', 'double@20']"), "19 values"},
		"a folder with a remote": {simulating("'imager'\nimager.kind = 'videometer'", ""), "VideometerLab"},
		"a port that is missing": {"driver = 'insion'\naddress = '" + filepath.Join(t.TempDir(), "tty") + "'", "no serial port"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			wantPlayed(t, captureOf(t, c.keys), c.says)
		})
	}
}

func TestAFolderGivesUpOnlyItsSpectra(t *testing.T) {
	keys := "driver = 'ftir'\naddress = 'saved'\nftir.unit = 'cm-1'\nftir.quantity = 'absorbance'"
	captured := wantPlayed(t, captureOf(t, keys), "FT-IR").Instruments[0]
	spectrum := slices.IndexFunc(captured.Events, func(e capture.Event) bool { return e.Data != nil })
	if spectrum < 0 || strings.Contains(fmt.Sprintf("%s", captured.Findings), "hunter2") {
		t.Fatalf("%+v", captured)
	}
	for _, e := range captured.Events {
		if e.Data != nil && e.Name != "oak.csv" {
			t.Errorf("it holds %s", e.Name)
		}
	}
	captured.Events[spectrum].Data = bytes.Replace(captured.Events[spectrum].Data, []byte("0.2"), []byte("0.3"), 1)
	if _, err := play(t, captured); err == nil {
		t.Error("a file that reads otherwise passes")
	}
}

func TestADriverThatStraysIsNoticed(t *testing.T) {
	file := captureOf(t, simulating("'ocean'", ""))
	for kind, says := range map[capture.Kind]string{capture.Sent: "the driver sends", capture.Received: "and gave"} {
		captured := wantPlayed(t, file, "").Instruments[0]
		for _, e := range slices.Backward(captured.Events) {
			if e.Kind == kind && (kind == capture.Sent || len(e.Data) > 100) {
				e.Data[0]++
				break
			}
		}
		if _, err := play(t, captured); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("with another byte %s: %v", kind, err)
		}
	}
}
