package e2e

import (
	"fmt"
	"math"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"spectrad/internal/api"
	"spectrad/internal/record"
)

// site is a station's folder and configuration.
type site struct {
	t           testing.TB
	dir, config string
}

// newSite configures the station "test". Relative paths in sections start at its dir.
func newSite(t testing.TB, sections ...string) *site {
	t.Helper()
	s := &site{t: t, dir: t.TempDir()}
	s.configure(sections...)
	return s
}

func (s *site) configure(sections ...string) {
	s.t.Helper()
	s.config = writeFile(s.t, s.dir, "spectrad.toml", "[station]\nid = \"test\"\n"+strings.Join(sections, "\n"))
}

// simulated is the section of an instrument that replays a source as fast as it
// can. keys are further lines for the instrument, and simulate for its simulator.
func simulated(name, driver, source, quantity, keys, simulate string) string {
	return fmt.Sprintf("[[instrument]]\nname = %q\ndriver = %q\n%s\n[instrument.simulate]\nsource = %q\nquantity = %q\nspeed = 0\n%s\n",
		name, driver, keys, source, quantity, simulate)
}

// try and do are the package's try and spectrad, for this station.
func (s *site) try(args ...string) outcome {
	s.t.Helper()
	return try(s.t, append(args, "--config", s.config)...)
}

func (s *site) do(args ...string) string {
	s.t.Helper()
	return spectrad(s.t, append(args, "--config", s.config)...)
}

// start returns once the station answers.
func (s *site) start() *process {
	s.t.Helper()
	p := launch(s.t, exec.Command(binary, "run", "--config", s.config))
	s.until("the station answers", func(api.Status) bool { return true })
	return p
}

// until waits for the station's status to be so, and returns it.
func (s *site) until(what string, so func(api.Status) bool) (status api.Status) {
	s.t.Helper()
	client := api.NewClient(filepath.Join(s.dir, "data"))
	eventually(s.t, what, func() bool {
		var err error
		status, err = client.Status(s.t.Context())
		return err == nil && so(status)
	})
	return status
}

// stored returns the results as JSON lines.
func (s *site) stored() string {
	s.t.Helper()
	return s.do("results", "--json")
}

// results demands that they are numbered without a gap.
func (s *site) results() []record.Result {
	s.t.Helper()
	results := jsonLines[record.Result](s.t, s.stored())
	for i, result := range results {
		if result.Seq != uint64(i+1) {
			s.t.Fatalf("result %d has seq %d", i+1, result.Seq)
		}
	}
	return results
}

// scanned is what `scan --spectrum --json` prints.
type scanned struct {
	record.Result
	X, Y []float64
}

func (s *site) scan(args ...string) scanned {
	s.t.Helper()
	return jsonLines[scanned](s.t, s.do(append([]string{"scan", "--spectrum", "--json"}, args...)...))[0]
}

// ripple is the reflectance of the nth sample of rippleTable.
func ripple(n int, nm float64) float64 { return 0.5 + 0.2*math.Sin(nm/150+float64(n)) }

// rippleTable writes a table of smooth spectra from 350 to 2600 nm, named s0, s1 and so on.
func rippleTable(t testing.TB, samples int) string {
	t.Helper()
	text := []byte("id")
	for n := -1; n < samples; n++ {
		if n >= 0 {
			text = fmt.Appendf(text, "\ns%d", n)
		}
		for nm := 350.0; nm <= 2600; nm += 5 {
			if n < 0 {
				text = fmt.Appendf(text, ",%g", nm)
			} else {
				text = fmt.Appendf(text, ",%.6f", ripple(n, nm))
			}
		}
	}
	return writeFile(t, t.TempDir(), "ripples.csv", string(text))
}

// wantRipple demands a good scan of the nth sample of rippleTable.
func (got scanned) wantRipple(t testing.TB, n int) {
	t.Helper()
	if got.Status != record.OK || len(got.X) < 100 {
		t.Fatalf("%s, with %d channels: %s", got.Status, len(got.X), got.Reason)
	}
	var sum float64
	for i, nm := range got.X {
		sum += math.Pow(got.Y[i]-ripple(n, nm), 2)
	}
	if rms := math.Sqrt(sum / float64(len(got.X))); rms > 0.003 {
		t.Errorf("the spectrum of %s is off by %g", got.Sample, rms)
	}
}
