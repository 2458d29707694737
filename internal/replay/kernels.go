package replay

import (
	"maps"
	"math"

	"spectrad/internal/record"
	"spectrad/pipeline"
)

// Kernel is a tray's kernel with all that its result has no room for.
type Kernel struct {
	record.Kernel
	Features map[string]float64 `json:"features"`
	// BandMean is on the explanation's axis X.
	BandMean Values `json:"band_mean"`
	// Pixels are runs: a row, the first column, and the column after the last.
	Pixels [][3]int32       `json:"pixels"`
	Checks []pipeline.Check `json:"checks,omitempty"`
}

// explainTray shows each kernel with the limits that decided it.
func (r *Replayed) explainTray(x *Explanation) {
	tray := r.Tray
	if tray == nil {
		return
	}
	x.Unit = tray.Axis.Unit
	x.Quantity = tray.Quantity
	x.X = tray.Axis.X
	for i, found := range tray.Kernels {
		k := Kernel{Kernel: tray.Entries[i], Features: maps.Clone(found.Features), BandMean: found.Means}
		maps.DeleteFunc(k.Features, func(_ string, v float64) bool { return math.IsNaN(v) || math.IsInf(v, 0) })
		for _, run := range found.Pixels {
			k.Pixels = append(k.Pixels, [3]int32{run.Y, run.From, run.To})
		}
		k.Checks = checksOf(r.Model.Outputs(), tray.Measurement(i))
		x.Kernels = append(x.Kernels, k)
	}
}

// checksOf lists those of every output. If there are several, each check's name begins with its column.
func checksOf(outputs pipeline.Panel, kernel record.Measurement) (checks []pipeline.Check) {
	for _, output := range outputs {
		for _, check := range output.Explain(kernel).Checks {
			if len(outputs) > 1 {
				check.Name = output.Target + ": " + check.Name
			}
			checks = append(checks, check)
		}
	}
	return checks
}
