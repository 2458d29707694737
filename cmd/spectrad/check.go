package main

import (
	"context"
	"errors"
	"fmt"
	"io"

	"spectrad/drivers/capture"
	"spectrad/internal/config"
	"spectrad/internal/datadir/outfile"
	"spectrad/internal/station/commission"
)

type checkCommand struct {
	configFlag `embed:""`
	jsonFlag   `embed:""`

	Capture string `placeholder:"FILE" help:"Also record the instruments' traffic, to send with a report of a driver's fault."`
}

func (c *checkCommand) Run(ctx context.Context, std streams) error {
	configuration, err := c.load()
	if err != nil {
		return err
	}
	printer := findingPrinter{out: std.out, json: c.JSON}
	if err := c.check(ctx, configuration, printer.print); err != nil {
		return err
	}
	if printer.err != nil {
		return printer.err
	}
	if printer.failures > 0 {
		return fmt.Errorf("%d of the checks failed", printer.failures)
	}
	return nil
}

// check writes a capture also if it is interrupted, since a driver that hangs is worth one.
func (c *checkCommand) check(ctx context.Context, configuration *config.Config, report func(commission.Finding)) error {
	if c.Capture == "" {
		return commission.Check(ctx, configuration, nil, report)
	}
	file := outfile.File{Flag: "--capture", Path: c.Capture, Kind: outfile.Capture}
	if err := file.Check(); err != nil {
		return err
	}
	if outfile.IsStdout(c.Capture) {
		return usageError{errors.New("--capture cannot be standard output, where the findings go: name a file")}
	}
	captured := &capture.Capture{Program: version}
	checkErr := commission.Check(ctx, configuration, captured, report)
	if checkErr != nil && len(captured.Instruments) == 0 {
		return checkErr
	}
	if err := file.Write(captured.Write); err != nil {
		return err
	}
	return checkErr
}

// findingPrinter prints findings as they come, each subject's under its name.
type findingPrinter struct {
	out  io.Writer
	json bool

	subject  string
	failures int
	err      error
}

func (p *findingPrinter) print(finding commission.Finding) {
	mark := "ok"
	if !finding.OK {
		mark = "FAILED"
		p.failures++
	}
	if p.json {
		if err := printJSON(p.out, finding); err != nil {
			p.err = err
		}
		return
	}
	if finding.Subject != p.subject {
		p.subject = finding.Subject
		fmt.Fprintln(p.out, p.subject)
	}
	fmt.Fprintf(p.out, "  %-6s  %-9s  %s\n", mark, finding.Check, printable(finding.Text))
}
