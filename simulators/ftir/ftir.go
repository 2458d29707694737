// Package ftir plays an FT-IR's own software: it scans what lies on a bench
// and saves .sp files to a folder, in awkward ways on request.
package ftir

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"spectrad/drivers"
	"spectrad/internal/record"
	"spectrad/internal/spectrum"
	"spectrad/simulators"
)

const (
	resolution = 4 // cm-1
	scanTime   = 250 * time.Millisecond
	// energy is the signal of the background at its peak.
	energy = 0.7 * simulators.FullScale
)

// The faults that only this simulator has.
var (
	singleBeam  = simulators.Fault{Name: "single-beam", Lasting: true}
	rename      = simulators.Fault{Name: "rename", Lasting: true}
	reuse       = simulators.Fault{Name: "reuse", Lasting: true}
	preallocate = simulators.Fault{Name: "preallocate", Lasting: true}
)

// Options say where and how files are saved.
type Options struct {
	Dir string
	// Scans is how many go into each file.
	Scans int
	// Pause is how long an awkward write hesitates, whatever the bench's speed.
	Pause time.Duration
	// Owned lets the simulator delete its older files, and move the folder
	// away to act out a lost share. Set it only for a folder made for the purpose.
	Owned bool
}

// Software saves files. One goroutine uses it at a time.
type Software struct {
	options Options
	bench   *simulators.Bench
	view    *simulators.View
	axis    spectrum.Axis
	source  []float64
	// count numbers the files, and previous is the last one's content.
	count    int
	previous []byte
	// written lists the files that are still there, oldest first.
	written []string
}

// New mounts an FT-IR on a bench. It covers the range of the source.
func New(bench *simulators.Bench, options Options) (*Software, error) {
	axis, err := AxisFor(bench)
	if err != nil {
		return nil, err
	}
	view, err := bench.Mount(axis, singleBeam, rename, reuse, preallocate)
	if err != nil {
		return nil, err
	}
	return &Software{options: options, bench: bench, view: view, axis: axis, source: simulators.LampCurve(axis.Len())}, nil
}

// AxisFor returns that of an FT-IR which covers the range of the bench's source.
func AxisFor(bench *simulators.Bench) (spectrum.Axis, error) {
	source := bench.Axis()
	source.Unit = cmp.Or(source.Unit, spectrum.Wavenumber)
	source, err := source.In(spectrum.Wavenumber)
	if err != nil {
		return spectrum.Axis{}, err
	}
	return evenAxis(source), nil
}

// evenAxis falls in even steps, as a .sp file's must. Those are fine where the
// source is uneven, so that going there and back does not smooth it.
func evenAxis(source spectrum.Axis) spectrum.Axis {
	const finer = 8
	const mostSteps = 1 << 17
	low, high := source.Range()
	steps := source.Len() - 1
	for i, x := range source.X {
		if math.Abs(math.Abs(x-source.X[0])/(high-low)*float64(steps)-float64(i)) > 0.01 {
			steps = max(steps, min(finer*steps, mostSteps))
			break
		}
	}
	axis := spectrum.Even(spectrum.Wavenumber, high, (low-high)/float64(steps), steps+1)
	axis.X[steps] = low
	return axis
}

// SingleBeam reports whether the next sample will be saved without being divided by a background.
func (s *Software) SingleBeam() bool { return s.view.Has(singleBeam) }

// SaveBackground scans without a sample, and saves the single beam.
func (s *Software) SaveBackground(ctx context.Context) error {
	if err := s.bench.Present(ctx, record.White); err != nil {
		return err
	}
	s.count++
	return s.scan(ctx, fmt.Sprintf("background_%06d.sp", s.count), true)
}

// SaveSample scans what is in place, and saves it under the sample's name.
// Like SaveBackground it leaves exactly one new file for a driver to deliver.
func (s *Software) SaveSample(ctx context.Context, sample string) error {
	s.count++
	name := strings.NewReplacer("/", "-", "\x00", "-").Replace(sample)
	return s.scan(ctx, fmt.Sprintf("%06d_%.60s.sp", s.count, name), false)
}

// SaveInPlace scans whatever is in place. The white tile gives a background.
func (s *Software) SaveInPlace(ctx context.Context) error {
	target, name := s.bench.Showing()
	if target == record.White {
		return s.SaveBackground(ctx)
	}
	return s.SaveSample(ctx, cmp.Or(name, string(target)))
}

// SaveAll saves each sample that the bench has left, after a background if they need one.
func (s *Software) SaveAll(ctx context.Context) (err error) {
	if s.SingleBeam() {
		err = s.SaveBackground(ctx)
	}
	for err == nil {
		_, err = s.bench.Advance(ctx)
		if err == nil {
			err = s.SaveInPlace(ctx)
		}
	}
	if errors.Is(err, drivers.ErrNoMoreSamples) {
		return nil
	}
	return err
}

func (s *Software) scan(ctx context.Context, name string, background bool) error {
	duration := time.Duration(s.options.Scans) * scanTime
	if err := s.bench.Wait(ctx, duration); err != nil {
		return err
	}
	shot := s.view.Expose(duration)
	set := dataSet{
		name: name, serial: "SIM-0001", unit: "EGY", beam: "Sample", scans: s.options.Scans, saved: time.Now(),
		first: s.axis.X[0], last: s.axis.X[s.axis.Len()-1], values: make([]float64, s.axis.Len()), points: s.axis.Len(),
	}
	ratioed := !background && !shot.Has(singleBeam)
	for i, light := range shot.Light {
		full := energy * s.source[i]
		set.values[i] = min(full*light, simulators.FullScale) + s.view.Noise(full*light)/math.Sqrt(float64(s.options.Scans))
		if ratioed {
			set.values[i] *= 100 / full
		}
	}
	if ratioed {
		for _, i := range s.view.Unlit() {
			set.values[i] = math.NaN()
		}
	}
	switch {
	case background:
		set.beam = "Background"
	case ratioed && s.bench.Fraction() == spectrum.Transmittance:
		set.unit = "%T"
		set.beam = "Ratio"
	case ratioed:
		set.unit = "%R"
		set.beam = "Ratio"
	}
	if shot.Has(simulators.Swap) {
		set.serial = "SIM-0002"
	}
	if shot.Has(simulators.Wide) {
		set.points *= 2
	}
	return s.save(ctx, name, set.encode(), shot)
}
