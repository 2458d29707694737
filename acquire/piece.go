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

// OpenSample is a sample that awaits more spots.
type OpenSample struct {
	Sample, Declared string
	// Taken counts the good spots so far, of Spots.
	Taken, Spots int
	// Fault says why the latest spot must be taken again, if it must.
	Fault string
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
	files     []*record.File
	// scan is the command that waits for the rest of the files, if any.
	scan uint64
	// doubt is the control sample's fault, if it had one when any spot was taken.
	doubt string
}

func (p *piece) good() int {
	n := 0
	for _, s := range p.spots {
		if s.fault == "" {
			n++
		}
	}
	return n
}

func (p *piece) summary(spots int) *OpenSample {
	open := &OpenSample{Sample: p.sample, Declared: p.declared, Taken: p.good(), Spots: spots, Filing: p.filing}
	if len(p.spots) > 0 {
		open.Fault = p.spots[len(p.spots)-1].fault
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

// openFor continues the open sample if the command is for that one, and otherwise begins another.
func (s *Scheduler) openFor(command record.Command) {
	if s.piece != nil && !s.piece.continuedBy(command) {
		s.closeEarly("another sample was begun")
	}
	if s.piece != nil && !s.Link.Feed && !s.piece.axis.Equal(s.Link.Device.Axis) {
		s.closeEarly("the instrument was changed")
	}
	if s.piece == nil {
		s.piece = &piece{sample: command.Sample, declared: command.Declared}
	}
	s.piece.filing = cmp.Or(command.Filing, s.piece.filing)
}

// addSpot closes the sample if this spot completes or spoils it.
func (s *Scheduler) addSpot(latest spot, command uint64) {
	p := s.piece
	p.spots, p.deadline = append(p.spots, latest), s.Now+s.Settings.SpotTimeout
	p.doubt = cmp.Or(p.doubt, s.Memory.controlFault())
	switch bad := len(p.spots) - p.good(); {
	case p.good() == s.Settings.Spots:
		s.closePiece("", command)
	case s.Settings.Spots == 1:
		s.closePiece(latest.fault, command)
	case len(p.files) == s.Settings.Spots:
		// Nobody at the other software is asked for a retake, so the next file is the next sample's.
		faulty := slices.IndexFunc(p.spots, func(s spot) bool { return s.fault != "" })
		s.closePiece(fmt.Sprintf("replicate %d: %s", faulty+1, p.spots[faulty].fault), command)
	case bad == maxBadSpots && p.files == nil:
		s.closePiece(fmt.Sprintf("%d spots were faulty; the last: %s", bad, latest.fault), command)
	}
}

func (s *Scheduler) abandon() error {
	if s.piece == nil {
		return refuse("no sample is open")
	}
	if s.waiting != nil && s.waiting.ID == s.piece.scan {
		s.emit(Outcome{Command: s.waiting.ID, Failure: refuse("the sample was given up")})
		s.waiting = nil
	}
	s.closePiece(s.unfinished("the operator gave up"), s.command.ID)
	return nil
}

// closeEarly ends a sample for which no command waits.
func (s *Scheduler) closeEarly(why string) { s.closePiece(s.unfinished(why), 0) }

func (s *Scheduler) unfinished(why string) string {
	return fmt.Sprintf("only %d of %d spots were measured, as %s: measure the sample again", s.piece.good(), s.Settings.Spots, why)
}

func (s *Scheduler) closePiece(fault string, command uint64) {
	p := s.piece
	if command == 0 && p.scan != 0 && s.waiting != nil && s.waiting.ID == p.scan {
		command, s.waiting = p.scan, nil
	}
	outcome := Outcome{Command: command, Measured: p.measured(cmp.Or(fault, p.doubt), s.Settings.Spots)}
	for _, file := range p.files {
		outcome.Measured.Sample = cmp.Or(outcome.Measured.Sample, file.Stem)
		outcome.Keys = append(outcome.Keys, file.Key)
		outcome.Measured.Files = append(outcome.Measured.Files, file.Name)
	}
	s.emit(outcome)
	s.Samples++
	if background := s.Memory.Background; background != nil && p.reference != nil {
		s.Memory.Background = new(*background)
		s.Memory.Background.Samples++
	}
	s.piece, s.InPlace = nil, nil
	s.succeed()
}

// measured averages the good spots. With none, it shows the last faulty one.
func (p *piece) measured(fault string, wanted int) *Measured {
	m := &Measured{
		Measurement: record.Measurement{Sample: p.sample, Declared: p.declared, Fault: fault},
		Acquisition: record.Acquisition{Reference: p.reference, BackgroundUnchecked: p.reference == nil && p.quantity != "", Filing: p.filing},
	}
	var rows [][]float64
	var variance float64
	for i, s := range p.spots {
		if s.raw != nil {
			m.Raw, m.Rejected = append(m.Raw, *s.raw), m.Rejected+s.raw.Stale+s.raw.Spikes
		}
		m.Image, m.Unchanged = s.image, s.unchanged
		if s.image != nil {
			m.Scans = s.scans
		}
		if wanted > 1 {
			m.Spots = append(m.Spots, record.Spot{Y: s.y, Fault: s.fault})
		}
		if s.y != nil && (s.fault == "" || (len(rows) == 0 && i == len(p.spots)-1)) {
			rows, variance, m.Scans = append(rows, s.y), variance+s.noise*s.noise, s.scans
		}
	}
	if len(rows) == 0 {
		return m
	}
	y, _ := columnMoments(rows)
	m.Spectrum = spectrum.Spectrum{Axis: p.axis, Quantity: p.quantity, Y: y}
	if variance > 0 {
		m.Noise = new(twoFigures(math.Sqrt(variance) / float64(len(rows))))
	}
	for _, v := range y {
		if p.reference != nil && (v < 0 || v > 1) {
			m.OutOfRange++
		}
	}
	return m
}

// twoFigures rounds a positive number to the two significant figures that an estimate of noise has.
func twoFigures(v float64) float64 {
	scale := math.Pow10(1 - int(math.Floor(math.Log10(v))))
	return math.Round(v*scale) / scale
}
