package opus

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"time"

	"spectrad/internal/spectrum"
	"spectrad/simulators"
)

const (
	scanTime = 500 * time.Millisecond
	// energy is the signal of the background at its peak.
	energy = 0.7 * simulators.FullScale
	// lateness is how long a share hides a late file, whatever the bench's speed.
	lateness = 250 * time.Millisecond
	// keptFiles is how many an owned folder holds.
	keptFiles = 8
)

// scan is a single beam.
type scan struct {
	beam  []float64
	scans int
	shot  simulators.Shot
}

// scan returns nil, and what is to happen, if the measurement comes to nothing.
func (p *program) scan(ctx context.Context, scans int) (*scan, answer) {
	duration := time.Duration(scans) * scanTime
	if p.bench.Wait(ctx, duration) != nil {
		return nil, answer{}
	}
	p.looks = 0
	shot := p.view.Expose(duration)
	switch {
	case shot.Has(restart):
		p.thread.Add(2)
		p.reference = nil
		return nil, answer{}
	case shot.Has(simulators.Disconnect):
		return nil, answer{}
	case shot.Has(simulators.Stall):
		return nil, answer{stalls: true}
	}
	beam := simulators.LampCurve(p.axis.Len())
	for i, light := range shot.Light {
		signal := energy * beam[i] * light
		beam[i] = min(signal, simulators.FullScale) + p.view.Noise(signal)/math.Sqrt(float64(scans))
	}
	return &scan{beam: beam, scans: scans, shot: shot}, answer{}
}

func (p *program) measureReference(ctx context.Context, parameters map[string]string) answer {
	taken, failure := p.scan(ctx, scanCount(parameters["NSR"]))
	if taken == nil {
		return failure
	}
	p.reference = taken
	return say("OK", "0")
}

func (p *program) saveReference() answer {
	if p.reference == nil || p.view.Has(noSave) {
		return say("Function not available")
	}
	return p.save("reference", file{kind: referenceBeam, values: p.reference.beam}, p.reference)
}

func (p *program) measureSample(ctx context.Context, parameters map[string]string) answer {
	if p.reference == nil {
		return say("No reference has been measured")
	}
	taken, failure := p.scan(ctx, scanCount(parameters["NSS"]))
	if taken == nil {
		return failure
	}
	ratio := file{kind: reflectance, values: taken.beam}
	if p.bench.Fraction() == spectrum.Transmittance {
		ratio.kind = transmittance
	}
	for i, reference := range p.reference.beam {
		ratio.values[i] /= reference
	}
	for _, i := range p.view.Unlit() {
		ratio.values[i] = math.NaN()
	}
	return p.save(filepath.Base(cmp.Or(parameters["NAM"], "sample")), ratio, taken)
}

func (p *program) save(stem string, f file, taken *scan) answer {
	if taken.shot.Has(simulators.Freeze) && p.kept != nil {
		return named(p.kept[len(p.kept)-1])
	}
	f.axis = p.axis
	f.points = p.axis.Len()
	f.scans = taken.scans
	f.serial = "SIM-0001"
	if taken.shot.Has(simulators.Swap) {
		f.serial = "SIM-0002"
	}
	if taken.shot.Has(simulators.Wide) {
		f.points *= 2
	}
	data := f.encode(time.Now())
	if taken.shot.Has(simulators.Truncate) {
		data = data[:len(data)/2]
	}
	name, err := p.newName(stem)
	if err != nil {
		return say("The file cannot be saved")
	}
	// If this fails, the file is one that never comes.
	write := func() { _ = os.WriteFile(filepath.Join(p.options.Dir, name), data, 0o644) }
	saved := named(name)
	if !taken.shot.Has(lateFile) {
		write()
		return saved
	}
	saved.later = func() {
		time.Sleep(lateness)
		write()
	}
	return saved
}

func named(name string) answer { return say("OK", "1", `"C:\OPUS\MEAS\`+name+`" 1`, "654", "0") }

// newName numbers a file so that it replaces none.
func (p *program) newName(stem string) (string, error) {
	for {
		name := fmt.Sprintf("%s.%d", stem, p.saved)
		p.saved++
		_, err := os.Lstat(filepath.Join(p.options.Dir, name))
		if errors.Is(err, fs.ErrNotExist) {
			p.keep(name)
			return name, nil
		}
		if err != nil {
			return "", err
		}
	}
}

func (p *program) keep(name string) {
	p.kept = append(p.kept, name)
	if len(p.kept) <= keptFiles {
		return
	}
	if p.options.Owned {
		_ = os.Remove(filepath.Join(p.options.Dir, p.kept[0])) // The folder goes at the end in any case.
	}
	p.kept = p.kept[1:]
}
