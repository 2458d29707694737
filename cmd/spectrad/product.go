package main

import (
	"context"
	"fmt"
	"strings"

	"spectrad/internal/api"
	"spectrad/internal/config"
	"spectrad/internal/record"
	"spectrad/internal/spectrum"
)

type productCommand struct {
	Name           string `arg:"" optional:"" help:"The product to use from now on, or auto to have each sample recognised."`
	configFlag     `embed:""`
	instrumentFlag `embed:""`
	jsonFlag       `embed:""`
}

func (c *productCommand) Run(ctx context.Context, std streams) error {
	client, err := c.client()
	if err != nil {
		return err
	}
	list, err := api.Routes.ChooseProduct.Call(ctx, client, api.ProductChoice{Instrument: c.Instrument, Product: c.Name})
	if err != nil {
		return fromStation(err)
	}
	if c.JSON {
		return printJSON(std.out, list)
	}
	if len(list.Products) == 0 {
		fmt.Fprintln(std.log, "The instrument has no products: [[instrument.product]] in the configuration adds one.")
		return nil
	}
	out := newColumns(std.out)
	fmt.Fprintln(out, "\tnumber\tproduct\tmodel\tvalues")
	for _, p := range list.Products {
		fmt.Fprintf(out, "%s\t%d\t%s\t%s %.12s\t%s\n", markIf(p.Name == list.Chosen), p.Number, printable(p.Name),
			printable(p.Title.String()), p.Models.Current, printable(describeTerms(p)))
	}
	if list.Recogniser != "" {
		fmt.Fprintf(out, "%s\t\t%s\t%.12s\trecognises the product\n", markIf(list.Chosen == config.Recognise), config.Recognise, list.Recogniser)
	}
	return out.Flush()
}

func markIf(inUse bool) string {
	if inUse {
		return "in use"
	}
	return ""
}

func describeTerms(p api.Product) string {
	parts := append([]string{}, p.Columns...)
	for _, terms := range p.Values {
		i := spectrum.FindHeading(p.Columns, terms.Name)
		if terms.Limits != (record.Limits{}) {
			parts[i] += " " + describeLimits(terms.Limits)
		}
		if terms.Basis != nil {
			parts[i] += " " + describeBasis(*terms.Basis)
		}
	}
	return strings.Join(parts, "; ")
}
