package drivertable

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"spectrad/drivers"
	"spectrad/drivers/insion"
	insionsim "spectrad/simulators/insion"
)

type insionSettings struct {
	Baud        int      `toml:"baud" example:"115200" range:"1200,12000000" doc:"The port's rate. Without it 921600, 115200 and 38400 are tried."`
	BadPixels   []int    `toml:"bad_pixels" example:"[77, 201]" doc:"Pixels, counted from 0, to bridge from their neighbours."`
	Module      string   `toml:"module" example:"'nir'" oneof:"nir vis" doc:"Which module of the TScan handheld to use. Not for a bare board."`
	Lamp        string   `toml:"lamp" example:"'board'" oneof:"board 325nm 365nm 390nm 450nm" doc:"What the station switches for a dark: the board's lamp output, or an LED of the handheld. Without it an operator covers the probe."`
	LampCurrent int      `toml:"lamp_current" example:"200" range:"1,1000" doc:"The LED's current in mA."`
	LampSettle  Duration `toml:"lamp_settle" default:"'1s'" range:"0s,30s" doc:"The wait after switching the LED."`
}

func (s insionSettings) row(Instrument) Row {
	return Row{
		Capabilities: Capabilities{Triggerable: true},
		Command:      Command{Help: "An INSION NIR module on a pseudo-terminal.", Flags: new(insionFlags)},
		connect:      s.connect,
		simulate:     s.simulate,
	}
}

func (s insionSettings) options(in Instrument) (insion.Options, error) {
	options := insion.Options{
		Timeout:     in.Timeout,
		Baud:        s.Baud,
		BadPixels:   s.BadPixels,
		Module:      strings.ToUpper(s.Module),
		Lamp:        s.Lamp,
		LampCurrent: s.LampCurrent,
		LampSettle:  s.LampSettle.Duration,
	}
	if err := options.Validate(); err != nil {
		return insion.Options{}, fmt.Errorf("insion: %w", err)
	}
	return options, nil
}

func (s insionSettings) connect(_ *Hookup, in Instrument) (drivers.Opener, error) {
	options, err := s.options(in)
	if err != nil {
		return nil, err
	}
	if !filepath.IsAbs(in.Address) {
		return nil, fmt.Errorf("the address %q must be the full path of a serial port; see `ls /dev/serial/by-id`", in.Address)
	}
	return insionOpener(in.Address, options), nil
}

func (s insionSettings) simulate(h *Hookup, in Instrument) (drivers.Opener, error) {
	options, err := s.options(in)
	if err != nil {
		return nil, err
	}
	bench, err := h.bench(in)
	if err != nil {
		return nil, err
	}
	server, err := insionsim.Listen(bench, insionsim.Options{Handheld: s.Module != "", Lamp: s.Lamp})
	if err != nil {
		return nil, fmt.Errorf("simulate: %w", err)
	}
	h.onClose(server.Close)
	h.wired.Address = server.Address()
	options.LampSettle = bench.Scale(options.LampSettle)
	return insionOpener(server.Address(), options), nil
}

func insionOpener(port string, options insion.Options) drivers.Opener {
	return func(ctx context.Context) (drivers.Instrument, error) { return insion.Open(ctx, port, options) }
}

type insionFlags struct {
	Lamp     string `enum:",board,325nm,365nm,390nm,450nm" default:"" placeholder:"board|LED" help:"What switches the lamp."`
	Handheld bool   `help:"Be the TScan handheld, not a bare board."`
}

func (f *insionFlags) Simulate(ctx context.Context, simulation Simulation, terminal Terminal) error {
	bench, err := commandBench(simulation)
	if err != nil {
		return err
	}
	server, err := insionsim.Listen(bench, insionsim.Options{Handheld: f.Handheld, Lamp: f.Lamp})
	if err != nil {
		return UsageError{err}
	}
	defer server.Close()
	return terminal.Attend(ctx, bench, server.Address(), nil)
}
