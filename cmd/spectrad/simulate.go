package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"spectrad/internal/record"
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
	Seed   uint64    `help:"Seed of the noise."`
	Fault  []string  `placeholder:"NAME[@FRAME]" help:"A fault to act out, such as stall@40 or split. May be repeated."`
}

func (f benchFlags) bench() (*simulators.Bench, error) {
	table, err := loadTable(f.Source, f.Terms)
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
	words := "white, dark, next, a sample's id, spot N, fault NAME or fault clear"
	if o.press != nil {
		words = "press, " + words
	}
	fmt.Fprintln(std.out, address)
	fmt.Fprintf(std.log, "The white tile is in place. Type %s. Ctrl-C stops.\n", words)
	go func() {
		for lines := bufio.NewScanner(std.in); lines.Scan(); {
			if line := strings.TrimSpace(lines.Text()); line != "" {
				outcome, err := o.obey(ctx, line)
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

func (o operator) obey(ctx context.Context, line string) (outcome string, err error) {
	verb, argument, _ := strings.Cut(line, " ")
	argument = strings.TrimSpace(argument)
	switch {
	case line == "white", line == "dark", line == "control":
		return line, o.bench.Present(ctx, record.Target(line))
	case line == "next":
		name, err := o.bench.Advance(ctx)
		return "sample " + name, err
	case line == "press" && o.press != nil:
		return "pressed", o.press()
	case verb == "fault":
		return line, o.bench.Inject(argument)
	case verb == "spot":
		n, err := strconv.Atoi(argument)
		if err != nil || n < 1 {
			return "", errors.New("give the spot's number, counted from 1")
		}
		return line, o.bench.PresentSpot(ctx, n-1)
	case verb == "sample" && o.bench.Select(ctx, argument) == nil:
		// This reaches a sample that is named like a command.
		return line, nil
	}
	return "sample " + line, o.bench.Select(ctx, line)
}
