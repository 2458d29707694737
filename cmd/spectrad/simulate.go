package main

import (
	"bufio"
	"context"
	"fmt"
	"strings"

	"spectrad/internal/formats"
	"spectrad/simulators"
)

type simulationCommands struct {
	Simulate struct {
		ASD    simulateASDCommand    `cmd:"" name:"asd" help:"An ASD FieldSpec on a TCP port."`
		INSION simulateINSIONCommand `cmd:"" name:"insion" help:"An INSION NIR module on a pseudo-terminal."`
		Ocean  simulateOceanCommand  `cmd:"" name:"ocean" help:"An Ocean USB spectrometer, which runs only inside a station."`
		FTIR   simulateFTIRCommand   `cmd:"" name:"ftir" help:"An FT-IR's software, saving .sp files to a folder."`
		Imager simulateImagerCommand `cmd:"" help:"A GigE camera with its lights, or a VideometerLab."`
	} `cmd:"" help:"Run a simulated instrument that replays a file."`
}

// benchFlags say what a simulated instrument looks at.
type benchFlags struct {
	Source string    `required:"" placeholder:"FILE" help:"The spectra to replay. For an imager: images, or a .toml file that composes trays."`
	Terms  termFlags `embed:""`
	Speed  float64   `default:"1" help:"1 is the instrument's own timing, 0 as fast as possible."`
	Loops  int       `help:"How often the samples may be gone through; 0 is for ever."`
	Seed   uint64    `default:"1" help:"Seeds the noise."`
	Fault  []string  `placeholder:"NAME[@FRAME]" help:"A fault to act out, such as stall@40 or split. May be repeated."`
}

func (f benchFlags) bench() (*simulators.Bench, error) {
	stated, err := f.Terms.options()
	if err != nil {
		return nil, err
	}
	table, err := formats.ReadTable(f.Source, stated)
	if err != nil {
		return nil, err
	}
	bench, err := simulators.NewBench(table, simulators.Options{Speed: f.Speed, Loops: f.Loops, Seed: f.Seed, Faults: f.Fault})
	if err != nil {
		return nil, usageError{err}
	}
	return bench, nil
}

// operator does at a simulated bench what is typed on standard input.
type operator struct {
	bench *simulators.Bench
	press func() error // nil for an instrument without a button
}

// attend prints the instrument's address, then answers each typed line with
// one of its own. It goes on after the input ends, until it is interrupted.
func (o operator) attend(ctx context.Context, std streams, address string) error {
	words := "white, dark, control, next, a sample's id, spot N, fault NAME or fault clear"
	if o.press != nil {
		words = "press, " + words
	}
	fmt.Fprintln(std.out, address)
	fmt.Fprintf(std.log, "The white tile is in place. Type %s. Ctrl-C stops.\n", words)
	go func() {
		for lines := bufio.NewScanner(std.in); lines.Scan(); {
			if line := strings.TrimSpace(lines.Text()); line != "" {
				outcome, err := o.bench.Obey(ctx, line, o.press)
				if err != nil {
					outcome = "error: " + err.Error()
				}
				fmt.Fprintln(std.out, printable(outcome))
			}
		}
	}()
	<-ctx.Done()
	return nil
}
