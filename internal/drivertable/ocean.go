package drivertable

import (
	"context"
	"fmt"

	"spectrad/drivers"
	"spectrad/drivers/link"
	"spectrad/drivers/ocean"
	oceansim "spectrad/simulators/ocean"
)

type oceanSettings struct {
	Cooler     *float64 `toml:"cooler" example:"-5.0" doc:"A NIRQuest's set point, from -40 to 25 °C. Without it the unit's stored default holds."`
	BadPixels  []int    `toml:"bad_pixels" example:"[77, 101]" doc:"Pixels, counted from 0, to bridge from their neighbours."`
	Lamp       bool     `toml:"lamp" default:"false" doc:"The unit's lamp-enable line switches the lamp or a shutter, so the station can take its own darks."`
	LampSettle Duration `toml:"lamp_settle" default:"'5s'" range:"0s,30s" doc:"The wait after switching that line."`
}

func (s oceanSettings) row(Instrument) Row {
	return Row{
		Capabilities: Capabilities{Triggerable: true},
		Command: Command{
			Help: "An Ocean USB spectrometer, which runs only inside a station.",
			WhyNot: "a simulated USB device cannot be reached from another process: " +
				"give the station's instrument an [instrument.simulate] section, with operator = true to work it by hand",
		},
		connect:  s.connect,
		simulate: s.simulate,
	}
}

func (s oceanSettings) options(in Instrument) (ocean.Options, error) {
	options := ocean.Options{
		Timeout:    in.Timeout,
		BadPixels:  s.BadPixels,
		Cooler:     s.Cooler,
		Lamp:       s.Lamp,
		LampSettle: s.LampSettle.Duration,
	}
	if err := options.Validate(); err != nil {
		return ocean.Options{}, fmt.Errorf("ocean: %w", err)
	}
	return options, nil
}

func (s oceanSettings) connect(_ *Hookup, in Instrument) (drivers.Opener, error) {
	options, err := s.options(in)
	if err != nil {
		return nil, err
	}
	bus := link.SystemBus()
	return func(ctx context.Context) (drivers.Instrument, error) {
		return ocean.Open(ctx, bus, in.Address, options)
	}, nil
}

func (s oceanSettings) simulate(h *Hookup, in Instrument) (drivers.Opener, error) {
	options, err := s.options(in)
	if err != nil {
		return nil, err
	}
	bench, err := h.bench(in)
	if err != nil {
		return nil, err
	}
	bus, err := oceansim.Plug(bench, oceansim.Options{Model: in.Simulation.Keys.Product, Lamp: s.Lamp})
	if err != nil {
		return nil, fmt.Errorf("simulate: %w", err)
	}
	h.onClose(bus.Close)
	h.wired.Address = oceansim.Serial
	options.LampSettle = bench.Scale(options.LampSettle)
	return func(ctx context.Context) (drivers.Instrument, error) {
		return ocean.Open(ctx, bus, oceansim.Serial, options)
	}, nil
}
