package main

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"time"

	"spectrad/internal/api"
	"spectrad/internal/record"
)

type scanCommand struct {
	configFlag     `embed:""`
	instrumentFlag `embed:""`
	Sample         string            `placeholder:"ID" help:"The sample's name."`
	Declared       string            `placeholder:"LABEL" help:"What the sample is said to be."`
	Further        bool              `help:"Add a spot to the sample whose result asks for one. The pooled result replaces that."`
	Product        string            `placeholder:"NAME" help:"The product, which then stays in use; or auto, to have it recognised."`
	Consignment    string            `placeholder:"ID" help:"File the sample as a piece of this consignment, whose declaration it takes."`
	Operator       string            `placeholder:"NAME" help:"Who measures. A piece of a consignment needs it."`
	Attach         map[string]string `placeholder:"NAME=VALUE" mapsep:"none" help:"A field for the result, as in farmer=Li, or a label for training, as in species=oak. Repeat it for more."`
	Spectrum       bool              `help:"Add the calibrated spectrum."`
	jsonFlag       `embed:""`
}

func (c *scanCommand) Run(ctx context.Context, std streams) error {
	client, err := c.client()
	if err != nil {
		return err
	}
	scan := api.Order{Instrument: c.Instrument, Action: record.Scan, Sample: c.Sample, Declared: c.Declared, Spectrum: c.Spectrum}
	scan.Consignment = c.Consignment
	scan.Further = c.Further
	scan.Operator = c.Operator
	scan.Product = c.Product
	scan.Values = c.Attach
	reply, err := order(ctx, client, scan, std)
	if err != nil {
		return err
	}
	operator := bufio.NewReader(std.in)
	for reply.Open != nil {
		reply, err = nextSpot(ctx, client, scan, reply.Open, operator, std)
		if ctx.Err() != nil {
			abandon(ctx, client, c.Instrument)
		}
		if err != nil {
			return err
		}
	}
	return c.print(reply, std)
}

func nextSpot(
	ctx context.Context, client *api.Client, scan api.Order, open *api.OpenSample, operator *bufio.Reader, std streams,
) (api.Reply, error) {
	if err := askForSpot(ctx, open, operator, std); err != nil {
		return api.Reply{}, err
	}
	// The name that the station gave keeps the next spot from joining a sample that somebody else has begun meanwhile.
	scan.Sample = open.Sample
	return order(ctx, client, scan, std)
}

// askForSpot waits until the operator has moved the probe.
func askForSpot(ctx context.Context, open *api.OpenSample, operator *bufio.Reader, std streams) error {
	if open.Fault != "" {
		fmt.Fprintf(std.log, "That spot must be taken again: %s.\n", printable(open.Fault))
	}
	fmt.Fprintf(std.log, "Put the probe on spot %d of %d, and press Enter. ", open.Taken+1, open.Spots)
	entered := make(chan error, 1)
	go func() {
		_, err := operator.ReadString('\n')
		entered <- err
	}()
	select {
	case <-ctx.Done():
		return ctx.Err()
	case err := <-entered:
		if err != nil {
			fmt.Fprintln(std.log)
			return fmt.Errorf("the sample has %d of its %d spots, and stays open: scan again under the same name for the next",
				open.Taken, open.Spots)
		}
		return nil
	}
}

// abandonTimeout lets a spot that is under way end, and still lets an interrupted command exit.
const abandonTimeout = 30 * time.Second

// abandon keeps an interrupted sample's spots from being joined to another's.
func abandon(ctx context.Context, client *api.Client, instrument string) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), abandonTimeout)
	defer cancel()
	_, _ = api.Routes.Order.Call(ctx, client, api.Order{Instrument: instrument, Action: record.Abandon}) // failing that, it times out
}

func (c *scanCommand) print(reply api.Reply, std streams) error {
	if c.JSON {
		return printScanJSON(std.out, reply)
	}
	if err := printResult(std.out, reply.Result); err != nil {
		return err
	}
	if reply.Spectrum == nil {
		return nil
	}
	for i, x := range reply.Spectrum.X {
		if _, err := fmt.Fprintf(std.out, "%g\t%.6g\n", x, reply.Spectrum.Y[i]); err != nil {
			return err
		}
	}
	return nil
}

func printScanJSON(w io.Writer, reply api.Reply) error {
	if reply.Spectrum == nil {
		return printJSON(w, reply.Result)
	}
	withSpectrum := struct {
		record.Result
		*record.Spectrum
	}{Spectrum: reply.Spectrum}
	if err := json.Unmarshal(reply.Result, &withSpectrum.Result); err != nil {
		return err
	}
	return printJSON(w, withSpectrum)
}
