package drivertable

import (
	"context"
	"errors"
	"fmt"

	"spectrad/drivers"
	"spectrad/drivers/folder"
	"spectrad/internal/record"
	"spectrad/internal/spectrum"
)

// Hookup is one configured instrument, not yet connected.
type Hookup struct {
	Open drivers.Opener
	// Stage is nil where an operator presents the references and samples.
	Stage drivers.Stage
	// Operator, if set, does at a simulated instrument what a person would do
	// before giving a command. spot counts from 0 within the sample.
	Operator func(ctx context.Context, command record.Command, spot int) error

	// AdmitFile, if set, may refuse a finished file for what it states of its instrument. Any goroutine may call it.
	AdmitFile func(spectrum.Setup) error

	// wired is the instrument with the address and settings that its driver has, which a simulator may have chosen.
	wired   Instrument
	ledger  folder.Ledger
	closers []func() error
}

// Hookup prepares the instrument, and starts its simulator if it has one. The
// ledger serves an instrument that delivers files.
func (in Instrument) Hookup(ledger folder.Ledger) (*Hookup, error) {
	row := in.Row()
	prepare := row.connect
	if in.Simulation != nil {
		prepare = row.simulate
	}
	if prepare == nil {
		return nil, fmt.Errorf("there is no driver %q", in.Driver)
	}
	h := &Hookup{wired: in, ledger: ledger}
	open, err := prepare(h, in)
	if err != nil {
		return nil, errors.Join(err, h.Close())
	}
	h.Open = open
	return h, nil
}

func (h *Hookup) admitFile(setup spectrum.Setup) error {
	if h.AdmitFile == nil {
		return nil
	}
	return h.AdmitFile(setup)
}

// onClose has Close call a function, after those that were given earlier.
func (h *Hookup) onClose(closer func() error) { h.closers = append(h.closers, closer) }

// Close stops the simulator.
func (h *Hookup) Close() error {
	var errs []error
	for _, closer := range h.closers {
		errs = append(errs, closer())
	}
	return errors.Join(errs...)
}
