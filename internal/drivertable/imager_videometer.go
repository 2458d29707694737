package drivertable

import (
	"context"
	"fmt"
	"os"

	"spectrad/drivers"
	"spectrad/drivers/folder"
	"spectrad/drivers/imager/videometer"
	imagersim "spectrad/simulators/imager"
)

func (s imagerSettings) videometerOptions(h *Hookup, in Instrument) videometer.Options {
	return videometer.Options{
		Dir:        in.Address,
		Ledger:     h.ledger,
		Existing:   s.Existing,
		Timing:     folder.Timing{Settle: s.Settle.Duration, FaultTimeout: s.FaultTimeout.Duration},
		Port:       s.Remote,
		EvenParity: s.Parity == "even",
		Timeout:    in.Timeout,
	}
}

func (s imagerSettings) connectVideometer(h *Hookup, in Instrument) (drivers.Opener, error) {
	return videometerOpener(s.videometerOptions(h, in)), nil
}

func (s imagerSettings) simulateVideometer(h *Hookup, in Instrument) (drivers.Opener, error) {
	source, bench, err := h.trays(in.Simulation)
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "spectrad-videometer-")
	if err != nil {
		return nil, fmt.Errorf("simulate: %w", err)
	}
	lab, err := imagersim.OpenLab(dir, bench, source, true)
	if err != nil {
		_ = os.Remove(dir) // It is empty.
		return nil, fmt.Errorf("simulate: %w", err)
	}
	h.onClose(lab.Close)
	h.onClose(func() error { return os.RemoveAll(dir) })
	options := s.videometerOptions(h, in)
	options.Dir = dir
	options.Port = lab.Port()
	h.wired.Sections.Imager.Remote = lab.Port()
	if in.Simulation.Bench.Speed == 0 {
		options.Timing.Poll = fastPoll
		options.Timing.Settle = fastPoll
	}
	return videometerOpener(options), nil
}

func videometerOpener(options videometer.Options) drivers.Opener {
	lab := videometer.New(options)
	return func(ctx context.Context) (drivers.Instrument, error) { return lab.Open(ctx) }
}
