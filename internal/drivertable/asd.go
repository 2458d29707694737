package drivertable

import (
	"context"
	"fmt"
	"net"

	"spectrad/drivers"
	"spectrad/drivers/asd"
	asdsim "spectrad/simulators/asd"
)

type asdSettings struct {
	AddDrift bool `toml:"add_drift" default:"false" doc:"Add the dark drift instead of subtracting it. The vendor's documents give both signs."`
}

func (s asdSettings) row(Instrument) Row {
	return Row{
		Capabilities: Capabilities{Triggerable: true},
		Command:      Command{Help: "An ASD FieldSpec on a TCP port.", Flags: new(asdFlags)},
		connect:      s.connect,
		simulate:     s.simulate,
	}
}

func (s asdSettings) connect(_ *Hookup, in Instrument) (drivers.Opener, error) {
	host, port, err := net.SplitHostPort(in.Address)
	if err != nil || host == "" || port == "" {
		return nil, fmt.Errorf("the address %q must be a host and a port; an ASD listens on port 8080", in.Address)
	}
	options := asd.Options{Timeout: in.Timeout, AddDrift: s.AddDrift}
	return func(ctx context.Context) (drivers.Instrument, error) { return asd.Open(ctx, in.Address, options) }, nil
}

func (s asdSettings) simulate(h *Hookup, in Instrument) (drivers.Opener, error) {
	bench, err := h.bench(in)
	if err != nil {
		return nil, err
	}
	server, err := asdsim.ListenWith(freeLoopbackPort, bench, in.Simulation.Keys.Detectors)
	if err != nil {
		return nil, fmt.Errorf("simulate: %w", err)
	}
	h.onClose(server.Close)
	in.Address = server.Address()
	h.wired = in
	return s.connect(h, in)
}

type asdFlags struct {
	Listen    string `default:"127.0.0.1:0" placeholder:"HOST:PORT" help:"Where to listen; by default a free port on loopback."`
	Detectors string `default:"vnir+swir1+swir2" help:"The detectors that it has, in that order."`
}

func (f *asdFlags) Simulate(ctx context.Context, simulation Simulation, terminal Terminal) error {
	bench, err := commandBench(simulation)
	if err != nil {
		return err
	}
	server, err := asdsim.ListenWith(f.Listen, bench, f.Detectors)
	if err != nil {
		return UsageError{err}
	}
	defer server.Close()
	return terminal.Attend(ctx, bench, server.Address(), server.Press)
}
