package kerneltest

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"spectrad/internal/record"
	oceansim "spectrad/simulators/ocean"
)

func TestBuiltStationOverUSB(t *testing.T) {
	g := newGadget(t)
	config := filepath.Join(t.TempDir(), "spectrad.toml")
	must(t, os.WriteFile(config, fmt.Appendf(nil, "[station]\nid = 'usb'\n[[instrument]]\nname = 'bench'\ndriver = 'ocean'\naddress = %q\n"+
		"[instrument.ocean]\nlamp = true\nlamp_settle = '0s'\n", oceansim.Serial), 0o600))
	command := func(args ...string) *exec.Cmd { return exec.Command("/spectrad", append(args, "--config", config)...) }
	// Each is tried until it works, since the station connects and reconnects in its own time.
	succeed := func(args ...string) (out []byte) {
		eventually(t, func() (err error) {
			if out, err = command(args...).CombinedOutput(); err != nil {
				return fmt.Errorf("%v: %w: %s", args, err, out)
			}
			return nil
		})
		return out
	}
	t.Logf("%s", succeed("check"))
	station := command("run")
	station.Stderr = os.Stderr
	must(t, station.Start())
	defer func() {
		must(t, station.Process.Signal(os.Interrupt))
		must(t, station.Wait())
	}()
	succeed("reference", "white")
	must(t, g.bench.Select(t.Context(), "ramp"))
	for _, replug := range []bool{false, true} {
		if replug {
			g.unplug()
			g.plug()
		}
		var got struct {
			record.Result
			Y []float64
		}
		must(t, json.Unmarshal(succeed("scan", "--spectrum", "--json"), &got))
		if got.Status != record.OK || got.Reference.White != 1 || math.Abs(got.Y[300]-rampAt300) > 0.001 {
			t.Errorf("got %v in %+v", got.Y[300], got.Result)
		}
	}
}
