package e2e

import (
	"fmt"
	"os"
	"regexp"
	"strconv"
	"testing"

	"spectrad/internal/api"
)

var anonymous = regexp.MustCompile(`RssAnon:\s*(\d+) kB`)

// BenchmarkAThousandTrays reports the most memory that a station, with its
// simulator, holds in the second hundred of 1,000 frames and in the last. The
// store's pages are left out, since the kernel takes them back at will.
func BenchmarkAThousandTrays(b *testing.B) {
	recipe := writeFile(b, b.TempDir(), "trays.toml", "trays = 1000\nrows = 128\ncols = 160\nkernels = 5")
	for b.Loop() {
		s := newSite(b, line(recipe, "trigger = \"continuous\"\n[instrument.reference]\nmax_samples = 50", ""))
		station := s.start()
		var peaks [10]float64
		for hundred := range peaks {
			for tens := range 10 {
				s.until("ten more trays are in", func(now api.Status) bool {
					status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", station.cmd.Process.Pid))
					if err != nil {
						b.Skip(err)
					}
					kB, _ := strconv.ParseFloat(string(anonymous.FindSubmatch(status)[1]), 64)
					peaks[hundred] = max(peaks[hundred], kB/1000)
					return now.Seq >= uint64(100*hundred+10*tens+10)
				})
			}
		}
		station.stop()
		for _, result := range s.results() {
			if result.Counts == nil || result.Unchanged {
				b.Errorf("%s is %s (%s), and unchanged is %v", result.Sample, result.Status, result.Reason, result.Unchanged)
			}
		}
		b.Logf("MB in each hundred: %.0f", peaks)
		b.ReportMetric(peaks[1], "MB-early")
		b.ReportMetric(peaks[9], "MB-late")
	}
}
