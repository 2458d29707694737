package drivertable

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"

	"spectrad/drivers"
	"spectrad/drivers/opus"
	opussim "spectrad/simulators/opus"
)

type opusSettings struct {
	Folder     string `toml:"folder" example:"'/mnt/opus'" doc:"Where this computer sees the folder that the experiment saves to. Needed unless it is simulated."`
	Experiment string `toml:"experiment" example:"'C:\\OPUS\\XPM\\wood.xpm'" doc:"The experiment, by its path on OPUS's computer. Without it, the one that is loaded."`
}

func (s opusSettings) row(Instrument) Row {
	return Row{
		Capabilities: Capabilities{Triggerable: true},
		Command:      Command{Help: "Bruker's OPUS on a TCP port, saving to a folder.", Flags: new(opusFlags)},
		validate:     s.validate,
		connect:      s.connect,
		simulate:     s.simulate,
	}
}

func (s opusSettings) validate(Instrument) error {
	if s.Folder != "" && !filepath.IsAbs(s.Folder) {
		return fmt.Errorf("opus.folder %q must be a whole path on this computer, such as /mnt/opus", s.Folder)
	}
	if err := opus.CheckExperiment(s.Experiment); err != nil {
		return fmt.Errorf("opus.experiment %w", err)
	}
	return nil
}

func (s opusSettings) connect(h *Hookup, in Instrument) (drivers.Opener, error) {
	host, port, err := net.SplitHostPort(in.Address)
	if err != nil || host == "" || port == "" {
		return nil, fmt.Errorf("the address %q must be a host and a port; OPUS listens on port 80", in.Address)
	}
	if s.Folder == "" {
		return nil, errors.New("set opus.folder to where this computer sees the folder that OPUS saves to")
	}
	options := opus.Options{Experiment: s.Experiment, Folder: s.Folder, Timeout: in.Timeout, Admit: h.admitFile}
	return func(ctx context.Context) (drivers.Instrument, error) { return opus.Open(ctx, in.Address, options) }, nil
}

func (s opusSettings) simulate(h *Hookup, in Instrument) (drivers.Opener, error) {
	bench, err := h.bench(in)
	if err != nil {
		return nil, err
	}
	s.Folder, err = os.MkdirTemp("", "spectrad-opus-")
	if err != nil {
		return nil, fmt.Errorf("simulate: %w", err)
	}
	server, err := opussim.Listen(freeLoopbackPort, bench, opussim.Options{Dir: s.Folder, Owned: true})
	if err != nil {
		_ = os.Remove(s.Folder) // It is empty.
		return nil, fmt.Errorf("simulate: %w", err)
	}
	h.onClose(server.Close)
	h.onClose(func() error { return os.RemoveAll(s.Folder) })
	in.Address = server.Address()
	in.Sections.OPUS = s
	h.wired = in
	return s.connect(h, in)
}

type opusFlags struct {
	Listen string `default:"127.0.0.1:0" placeholder:"HOST:PORT" help:"Where to listen; by default a free port on loopback."`
	Folder string `required:"" placeholder:"DIR" help:"Where to save: the station's opus.folder."`
}

func (f *opusFlags) Simulate(ctx context.Context, simulation Simulation, terminal Terminal) error {
	if err := terminal.CheckPlace(f.Folder); err != nil {
		return err
	}
	bench, err := commandBench(simulation)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(f.Folder, 0o777); err != nil {
		return err
	}
	server, err := opussim.Listen(f.Listen, bench, opussim.Options{Dir: f.Folder})
	if err != nil {
		return UsageError{err}
	}
	defer server.Close()
	return terminal.Attend(ctx, bench, server.Address(), nil)
}
