package acquire

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"spectrad/internal/record"
	"spectrad/internal/spectrum"
)

// maxBadSpots is how many faulty spots end a sample that has several.
const maxBadSpots = 3

// earlyEnd is why a sample ends before all its spots are measured.
type earlyEnd struct{ figure, text string }

var (
	givenUp           = earlyEnd{"operator", "the operator gave up"}
	overtaken         = earlyEnd{"next_sample", "another sample was begun"}
	instrumentChanged = earlyEnd{"instrument_change", "the instrument was changed"}
	lastFile          = earlyEnd{"last_file", "no more files came"}
)

func timedOut(timeout time.Duration) earlyEnd {
	return earlyEnd{"timeout", fmt.Sprintf("no spot followed within %s", timeout)}
}

// OpenSample is a sample that awaits more spots.
type OpenSample struct {
	Sample, Declared string
	// Taken counts the good spots so far, of Spots.
	Taken, Spots int
	// Fault says why the latest spot must be taken again, if it must.
	Fault string
	record.Cause
	record.Filing
}

// piece is a sample whose spots are being gathered.
type piece struct {
	sample, declared string
	filing           record.Filing
	axis             spectrum.Axis
	quantity         spectrum.Quantity
	spots            []spot
	deadline         time.Duration
	// reference is the latest spot's, or nil if the station applied none.
	reference *record.ReferenceUse
	// files came from a feed, and analysed from an analyser.
	files, analysed []*record.File
	// scan is the command that waits for the rest of the files, if any.
	scan uint64
	// replaces is the number of the result that the earlier spots gave, if the last is a further one.
	replaces uint64
	// doubt is the control sample's fault, if it had one when any spot was taken.
	doubt *record.Problem
}

func (p *piece) good() int {
	n := 0
	for _, s := range p.spots {
		if s.fault == nil {
			n++
		}
	}
	return n
}

func (p *piece) spectrumOf(s spot) spectrum.Spectrum {
	return spectrum.Spectrum{Axis: p.axis, Quantity: p.quantity, Y: s.y}
}

func (p *piece) summary(spots int) *OpenSample {
	open := &OpenSample{Sample: p.sample, Declared: p.declared, Taken: p.good(), Spots: spots, Filing: p.filing}
	if len(p.spots) > 0 {
		open.Fault, open.Cause = p.spots[len(p.spots)-1].fault.Parts()
	}
	return open
}

func (p *piece) continuedBy(command record.Command) bool {
	switch {
	case command.Action == record.Press:
		return true
	case p.files != nil && p.sample == "" && command.ID != 0 && command.ID != p.scan:
		// Nothing says that files from before a scan are of its sample.
		return false
	case p.filing.Consignment != "" && command.Consignment != "" && p.filing.Consignment != command.Consignment:
		return false
	}
	return p.sample == command.Sample && p.declared == command.Declared
}

// Overtakes reports whether the event of a wait would end the open sample and
// begin another in one step. A rig that first answers with an Overtake lets the
// scheduler come to rest in between, which it might otherwise never do.
func (s *Scheduler) Overtakes(event record.Event) bool {
	switch {
	case s.piece == nil || s.scanWaits():
		return false
	case event.Command != nil:
		return event.Command.Action == record.Scan && !s.Link.Feed && !s.piece.continuedBy(*event.Command)
	case event.Frame == nil:
		return false
	}
	// Whose file it is depends on much, so a copy of the scheduler tries it out.
	open := *s.piece
	trial := Scheduler{State: s.State, piece: &open}
	trial.takeFile(*event.Frame)
	return trial.piece != nil && trial.piece != &open
}

// scanWaits reports whether a command waits for the rest of the open sample's files.
func (s *Scheduler) scanWaits() bool {
	return s.piece.scan != 0 && s.Waiting != nil && s.Waiting.ID == s.piece.scan
}

// openFor continues the open sample if the command is for that one, and otherwise begins another.
func (s *Scheduler) openFor(command record.Command) {
	if s.piece != nil && !s.piece.continuedBy(command) {
		s.closeEarly(overtaken)
	}
	if s.piece != nil && !s.Link.Feed && !s.Link.Analyser && !s.piece.axis.Equal(s.Link.Device.Axis) {
		s.closeEarly(instrumentChanged)
	}
	if s.piece == nil {
		s.piece = s.begin(command)
	}
	s.piece.filing = cmp.Or(command.Filing, s.piece.filing)
}

// addSpot closes the sample if this spot completes or spoils it.
func (s *Scheduler) addSpot(latest spot, command uint64) {
	p := s.piece
	p.spots = append(p.spots, latest)
	p.deadline = s.Now + s.Settings.SpotTimeout
	if p.doubt == nil {
		p.doubt = s.Memory.controlFault()
	}
	bad := len(p.spots) - p.good()
	switch {
	case p.replaces != 0:
		s.closePiece(latest.fault, command)
	case p.good() == s.Settings.Spots:
		s.closePiece(nil, command)
	case s.Settings.Spots == 1:
		s.closePiece(latest.fault, command)
	case len(p.files) == s.Settings.Spots:
		// Nobody at the other software is asked for a retake, so the next file is the next sample's.
		faulty := slices.IndexFunc(p.spots, func(s spot) bool { return s.fault != nil })
		fault := p.spots[faulty].fault
		s.closePiece(fault.Reworded("replicate %d: %s", faulty+1, fault).With(record.Figures{"replicate": faulty + 1}), command)
	case bad == maxBadSpots && p.files == nil:
		fault := latest.fault.Reworded("%d spots were faulty; the last: %s", bad, latest.fault)
		s.closePiece(fault.With(record.Figures{"faulty_spots": bad}), command)
	}
}

func (s *Scheduler) abandon() error {
	if s.piece == nil {
		return refuse(record.Problemf(record.NoOpenSample, "no sample is open"))
	}
	if s.scanWaits() {
		s.emit(Outcome{Command: s.Waiting.ID, Failure: refuse(record.Problemf(record.CommandWithdrawn, "the sample was given up"))})
		s.Waiting = nil
	}
	s.closePiece(s.unfinished(givenUp), s.command.ID)
	return nil
}

// closeEarly ends a sample for which no command waits.
func (s *Scheduler) closeEarly(why earlyEnd) { s.closePiece(s.unfinished(why), 0) }

func (s *Scheduler) unfinished(why earlyEnd) *record.Problem {
	taken := s.piece.good()
	return record.Problemf(record.SampleUnfinished, "only %d of %d spots were measured, as %s: measure the sample again",
		taken, s.Settings.Spots, why.text).With(record.Figures{"taken": taken, "spots": s.Settings.Spots, "ended_by": why.figure})
}

func (s *Scheduler) closePiece(fault *record.Problem, command uint64) {
	p := s.piece
	if command == 0 && s.scanWaits() {
		command = p.scan
		s.Waiting = nil
	}
	if fault == nil {
		fault = p.doubt
	}
	outcome := Outcome{Command: command, Measured: p.measured(fault, s.Settings.Spots)}
	s.Pool = s.poolAfter(p, fault)
	outcome.Measured.Extensible = fault == nil && s.Pool != nil
	for i, file := range slices.Concat(p.files, p.analysed) {
		if i == 0 {
			outcome.Measured.Setup = file.Setup
		}
		outcome.Measured.Setup = outcome.Measured.Setup.Shared(file.Setup)
		outcome.Measured.Sample = cmp.Or(outcome.Measured.Sample, file.Stem)
		outcome.Measured.Files = append(outcome.Measured.Files, file.Name)
	}
	for _, file := range p.files {
		outcome.Keys = append(outcome.Keys, file.Key)
	}
	s.emit(outcome)
	s.Samples++
	if background := s.Memory.Background; background != nil && p.reference != nil {
		s.Memory.Background = new(*background)
		s.Memory.Background.Samples++
	}
	s.piece = nil
	s.InPlace = nil
	s.succeed()
}

// measured averages the good spots. With none, it shows the last faulty one.
func (p *piece) measured(fault *record.Problem, wanted int) *Measured {
	m := &Measured{
		Measurement: record.Measurement{Sample: p.sample, Declared: p.declared},
		Acquisition: record.Acquisition{Reference: p.reference, BackgroundUnchecked: p.reference == nil && p.quantity != "", Filing: p.filing},
	}
	m.Fault, m.Cause = fault.Parts()
	if p.replaces != 0 && fault == nil {
		m.Pooled = true
		m.Replaces = p.replaces
	}
	var rows [][]float64
	var variance float64
	for i, s := range p.spots {
		if s.raw != nil {
			m.Raw = append(m.Raw, *s.raw)
			m.Rejected = m.Rejected + s.raw.Stale + s.raw.Spikes
		}
		m.Image = s.image
		m.Unchanged = s.unchanged
		if s.image != nil {
			m.Scans = s.scans
		}
		if wanted > 1 || p.replaces != 0 {
			text, cause := s.fault.Parts()
			m.Spots = append(m.Spots, record.Spot{Y: s.y, Fault: text, Cause: cause})
		}
		if s.y != nil && (s.fault == nil || (len(rows) == 0 && i == len(p.spots)-1)) {
			rows = append(rows, s.y)
			variance += s.noise * s.noise
			m.Scans = s.scans
		}
	}
	if len(rows) == 0 {
		return m
	}
	y, _ := columnMoments(rows)
	m.Spectrum = spectrum.Spectrum{Axis: p.axis, Quantity: p.quantity, Y: y}
	if variance > 0 {
		noise := math.Sqrt(variance) / float64(len(rows))
		m.Noise = new(spectrum.RoundHalfAway(noise, noiseFigures))
	}
	for _, v := range y {
		if p.reference != nil && p.analysed == nil && (v < 0 || v > 1) {
			m.OutOfRange++
		}
	}
	return m
}

// noiseFigures is as many significant figures as an estimate of noise has.
const noiseFigures = 2
