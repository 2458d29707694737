package e2e

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"strings"
	"testing"

	"spectrad/internal/api"
	"spectrad/internal/record"
)

// wantRippleInWavenumbers is wantRipple for an FT-IR.
func (got scanned) wantRippleInWavenumbers(t testing.TB, n int) {
	t.Helper()
	if len(got.X) == 0 {
		t.Fatalf("there is no spectrum: %+v", got.Result)
	}
	for i, x := range got.X {
		if want := ripple(n, 1e7/x); math.Abs(got.Y[i]-want) > 0.01 {
			t.Fatalf("at %g cm-1 it is %g, and should be %g", x, got.Y[i], want)
		}
	}
}

func TestOPUSMeasuresForAnOperator(t *testing.T) {
	t.Parallel()
	s := newSite(t, simulated("ir", "opus", rippleTable(t, 3), "reflectance", "scans = 12",
		"unit = 'nm'\noperator = true\nloops = 0\nfaults = ['restart@4']"))
	station := s.start()
	s.until("it wants a background", func(status api.Status) bool { return status.Instruments[0].Needs == record.White })
	s.try("scan").wantFailure(t, 1, "there is no background")
	s.try("reference", "dark").wantFailure(t, 1, "none to take")
	s.do("reference", "white")

	first := s.scan()
	// The operator has used the first sample for the scan that was refused.
	first.wantRippleInWavenumbers(t, 1)
	if first.Scans != 12 || first.BackgroundUnchecked || first.Reference.White != 1 {
		t.Errorf("got %+v", first.Acquisition)
	}
	const name = `橡木', NSS=1})%0D`
	second := s.scan("--sample", name)
	second.wantRippleInWavenumbers(t, 2)
	if second.Sample != name || second.Scans != 12 || !strings.HasPrefix(second.Files[0], "_NSS_1_0D_") {
		t.Errorf("got %+v", second.Result)
	}

	s.try("scan").wantFailure(t, 1, "did not answer MeasureSample")
	s.try("scan").wantFailure(t, 1, "there is no background")
	s.do("reference", "white")
	s.do("control", "register", "standard")
	s.do("control", "measure")
	if third := s.scan(); third.Reference.White != 2 {
		t.Errorf("got %+v", third.Acquisition)
	}
	station.stop()
	s.wantReplay()
}

func TestOPUSGoesFromInitToCheck(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	simulator := launch(t, exec.Command(binary, "simulate", "opus", "--source", rippleTable(t, 1), "--quantity", "reflectance",
		"--speed", "0", "--folder", dir+"/share"))
	eventually(t, "the simulator listens", func() bool { return simulator.stdout.lines() != "" })
	s := &site{t: t, dir: dir, config: dir + "/spectrad.toml"}
	s.do("init", "--driver", "opus", "--address", strings.TrimSpace(simulator.stdout.lines()))
	if got := s.try("check"); !strings.Contains(got.stdout, "set opus.folder") {
		t.Errorf("without a folder: %s", got.stdout)
	}
	text, err := os.ReadFile(s.config)
	check(t, err)
	filled := strings.NewReplacer(`# folder = "/mnt/opus"`, fmt.Sprintf("folder = %q", dir+"/share"), "# experiment =", "experiment =")
	writeFile(t, dir, "spectrad.toml", filled.Replace(string(text)))
	if got := s.do("check", "--capture", dir+"/first.capture"); !strings.Contains(got, "of 30 scans: reflectance") {
		t.Errorf("got %s", got)
	}
}

func TestOPUSLosesNoSampleToItsFaults(t *testing.T) {
	t.Parallel()
	faults := "faults = ['busy@3', 'restart@5', 'blackout@6+1', 'late-file@8', 'disconnect@10', 'truncate@15', 'freeze@19']"
	s := newSite(t, simulated("ir", "opus", rippleTable(t, 8), "reflectance", "trigger = 'continuous'\nspots = 2\ntimeout = '1s'",
		faults))
	s.do("run", "--until-done")
	results := s.results()
	for _, result := range results {
		if result.Status == record.BadScan || len(result.Files) != 2 || result.Reference == nil {
			t.Errorf("got %+v", result)
		}
	}
	if last := results[len(results)-1]; last.Reference.White != 2 {
		t.Errorf("only the restart calls for a new background, and the dark one is refused: %+v", last.Reference)
	}
	if len(results) != 8 {
		t.Errorf("%d samples of 8 have a result", len(results))
	}
	s.wantReplay()
}
