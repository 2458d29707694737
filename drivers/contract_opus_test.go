package drivers_test

import (
	"errors"
	"math"
	"testing"
	"time"

	"spectrad/drivers"
	"spectrad/drivers/opus"
	"spectrad/internal/record"
	"spectrad/internal/spectrum"
	"spectrad/simulators"
	opussim "spectrad/simulators/opus"
)

// opusRig is the driver with its simulator, which has two grey samples.
type opusRig struct {
	*testing.T
	*opus.OPUS
	bench           *simulators.Bench
	address, folder string
}

var greys = map[string]float64{"dim": 0.2, "light": 0.7}

func newOPUSRig(t *testing.T) *opusRig {
	t.Parallel()
	r := &opusRig{T: t, folder: t.TempDir()}
	source := &spectrum.Table{Axis: spectrum.Even(spectrum.Wavenumber, 650, 100, 30), Quantity: spectrum.Reflectance}
	for name, level := range greys {
		row := spectrum.Row{Name: name}
		for range source.Axis.Len() {
			row.Y = append(row.Y, level)
		}
		source.Rows = append(source.Rows, row)
	}
	var err error
	r.bench, err = simulators.NewBench(source, simulators.Options{})
	r.must(err)
	server, err := opussim.Listen("127.0.0.1:0", r.bench, opussim.Options{Dir: r.folder})
	r.must(err)
	t.Cleanup(func() { server.Close() })
	r.address = server.Address()
	r.open(longTimeout)
	return r
}

func (r *opusRig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *opusRig) open(timeout time.Duration) {
	var err error
	r.OPUS, err = opus.Open(r.Context(), r.address, opus.Options{Experiment: `C:\My XPM\a.xpm`, Folder: r.folder, Timeout: timeout})
	r.must(err)
}

func (r *opusRig) background() record.Frame {
	r.must(r.bench.Present(r.Context(), record.White))
	frame, err := r.Background(r.Context(), 40, 0)
	r.must(err)
	return frame
}

func (r *opusRig) measure(name string) (record.Frame, error) {
	r.must(r.bench.Select(r.Context(), name))
	return r.Sample(r.Context(), name, 25, 0)
}

func (r *opusRig) wantGreys() {
	r.Helper()
	for name, level := range greys {
		frame, err := r.measure(name)
		r.must(err)
		if frame.File.Scans != 25 || math.Abs(frame.Values[10]-level) > 0.005 {
			r.Errorf("%s is %v, of %d scans", name, frame.Values[10], frame.File.Scans)
		}
	}
}

// An analyser has no exposure or shutter. What applies of the contract is true values, no old or partial spectrum, and recovery.
func TestOPUSContract(t *testing.T) {
	for _, fault := range []string{"clear", "split", "busy", "late-file+2", "no-save"} {
		t.Run("measures despite "+fault, func(t *testing.T) {
			r := newOPUSRig(t)
			r.must(r.bench.Inject(fault))
			if file := r.background().File; (file == nil) != (fault == "no-save") || (file != nil && file.Scans != 40) {
				t.Errorf("the background is %+v", file)
			}
			r.wantGreys()
		})
	}
	for fault, refused := range map[string]bool{
		"stall": false, "disconnect": false, "restart": false, "truncate": true, "wide": true, "freeze": true, "no-bench": true,
	} {
		t.Run("fails and recovers on "+fault, func(t *testing.T) {
			r := newOPUSRig(t)
			before := r.Device().Calibration
			r.background()
			r.open(time.Second)
			r.wantGreys()
			r.must(r.bench.Inject(fault))
			if _, err := r.measure("dim"); err == nil || errors.Is(err, drivers.ErrRefused) != refused {
				t.Fatalf("the error is %v", err)
			}
			r.must(r.bench.Inject("clear"))
			r.open(longTimeout)
			if restarted := r.Device().Calibration != before; restarted != (fault == "restart") {
				t.Errorf("it was %q, and is %q", before, r.Device().Calibration)
			}
			r.background()
			r.wantGreys()
		})
	}
}
