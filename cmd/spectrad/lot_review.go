package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"spectrad/internal/api"
	"spectrad/internal/datadir/export"
	"spectrad/internal/workflow/lot"
)

type lotReviewCommand struct {
	Name       string `arg:"" help:"The closed lot's name."`
	AnyVariety bool   `help:"Draw enough for the verdict to hold against untrained varieties too, even if the lot has passed."`
	Output     string `placeholder:"FILE" help:"Write the kernels to a .csv or .xlsx, whose column 'name' the analyst fills in."`
	Operator   string `placeholder:"NAME" help:"Who asks."`
	lotFlags   `embed:""`
}

func (c *lotReviewCommand) Run(ctx context.Context, std streams) error {
	job := export.Job{Extension: outputExtension(c.Output, ".csv")}
	sheet := outputByExtension("--output", c.Output, ".csv")
	if c.Output != "" {
		if err := job.Check(); err != nil {
			return usageError{fmt.Errorf("--output: %w", err)}
		}
		if err := sheet.Check(); err != nil {
			return err
		}
	}
	offer, err := c.review(ctx, c.Name, api.ReviewOrder{Action: api.DrawKernels, Operator: c.Operator, AnyVariety: c.AnyVariety})
	if err != nil {
		return err
	}
	if c.Output != "" {
		if err := sheet.Write(func(w io.Writer) error { return job.WriteOffer(w, offer.Kernels) }); err != nil {
			return err
		}
	}
	if c.JSON {
		return printJSON(std.out, offer)
	}
	if offer.Unnamed == 0 {
		return printLot(std, offer.Lot, false)
	}
	return printOffer(std.out, offer, c.Output == "")
}

func (f lotFlags) review(ctx context.Context, name string, order api.ReviewOrder) (lot.Offer, error) {
	client, err := f.client()
	if err != nil {
		return lot.Offer{}, err
	}
	order.LotQuery = api.LotQuery{Instrument: f.Instrument, Lot: name}
	offer, err := api.Routes.ReviewLot.Call(ctx, client, order)
	if err != nil {
		return lot.Offer{}, fromStation(err)
	}
	return offer, nil
}

func printOffer(w io.Writer, offer lot.Offer, listed bool) error {
	expected := "They are expected to decide it."
	if !offer.Decisive {
		expected = "They will narrow its interval, but may not decide it."
	}
	fmt.Fprintf(w, "Kernels of the lot %s to review: %d. %s\n", printable(offer.Lot.Lot), offer.Unnamed, expected)
	fmt.Fprintf(w, "Give each one of these names with `spectrad lot name`: %s.\n", printable(strings.Join(offer.Names, ", ")))
	if !listed {
		return nil
	}
	out := newColumns(w)
	fmt.Fprint(out, "\nkernel\ttray\tsample\tpixels from the left\tfrom the top\n")
	for _, k := range offer.Kernels {
		if k.Name == "" {
			fmt.Fprintf(out, "%d:%d\t%d\t%s\t%d\t%d\n", k.Seq, k.Kernel, k.Tray, printable(k.Sample), k.X, k.Y)
		}
	}
	return out.Flush()
}

type lotNameCommand struct {
	Name     string   `arg:"" help:"The closed lot's name."`
	Kernels  []string `arg:"" optional:"" name:"seq:kernel=name" help:"A kernel as 'lot review' lists it, and its variety, 'other' or 'missing'."`
	Table    string   `placeholder:"FILE" help:"The table that 'lot review' wrote, with its column 'name' filled in."`
	Operator string   `placeholder:"NAME" required:"" help:"The analyst."`
	lotFlags `embed:""`
}

func (c *lotNameCommand) Run(ctx context.Context, std streams) error {
	names, err := c.names()
	if err != nil {
		return err
	}
	offer, err := c.review(ctx, c.Name, api.ReviewOrder{Action: api.NameKernels, Operator: c.Operator, Names: names})
	if err != nil {
		return err
	}
	if c.JSON {
		return printJSON(std.out, offer)
	}
	fmt.Fprintf(std.log, "Kernels still without a name: %d of %d.\n", offer.Unnamed, len(offer.Kernels))
	return printLot(std, offer.Lot, false)
}

func (c *lotNameCommand) names() (names []lot.KernelName, err error) {
	if (len(c.Kernels) == 0) == (c.Table == "") {
		return nil, usageError{errors.New("give names as SEQ:KERNEL=NAME, or all of them in a --table")}
	}
	if c.Table != "" {
		return lot.ReadNames(c.Table)
	}
	for _, given := range c.Kernels {
		place, name, _ := strings.Cut(given, "=")
		seq, kernel, _ := strings.Cut(place, ":")
		named, ok := lot.ParseName(seq, kernel, name)
		if !ok {
			return nil, usageError{fmt.Errorf("%q is not of the form SEQ:KERNEL=NAME, such as 41:7=red", given)}
		}
		names = append(names, named)
	}
	return names, nil
}
