package main

import (
	"context"
	"errors"
	"fmt"
	"io"

	"spectrad/internal/api"
	"spectrad/internal/api/archive"
	"spectrad/internal/datadir/outfile"
	"spectrad/internal/workflow/consignment"
)

type consignmentCommand struct {
	Open     consignmentOpenCommand     `cmd:"" help:"Begin a consignment."`
	List     consignmentListCommand     `cmd:"" help:"List the latest 50."`
	Show     consignmentShowCommand     `cmd:"" help:"Show a consignment's pieces and history."`
	Correct  consignmentCorrectCommand  `cmd:"" help:"Enter a correction or a remark. Nothing is overwritten."`
	Close    consignmentCloseCommand    `cmd:"" help:"End a consignment."`
	Report   consignmentReportCommand   `cmd:"" help:"Write the printable report."`
	Evidence consignmentEvidenceCommand `cmd:"" help:"Write the signed evidence file."`
}

// consignmentArg names a consignment of a station.
type consignmentArg struct {
	ID         string `arg:"" help:"The consignment's number."`
	configFlag `embed:""`
}

// entryFlags are those of every command that adds to a consignment's history.
type entryFlags struct {
	consignmentArg `embed:""`
	Operator       string `placeholder:"NAME" required:"" help:"Who makes the entry."`
	jsonFlag       `embed:""`
}

func (f entryFlags) amend(ctx context.Context, std streams, amendment consignment.Amendment) error {
	client, err := f.client()
	if err != nil {
		return err
	}
	amendment.Consignment = f.ID
	amendment.By = f.Operator
	consignment, err := api.Routes.Amend.Call(ctx, client, amendment)
	if err != nil {
		return fromStation(err)
	}
	return printConsignment(std.out, consignment, f.JSON)
}

type asWrittenFlag struct {
	AsWritten bool `help:"Take the declared name though it looks like a typing error."`
}

type consignmentOpenCommand struct {
	entryFlags    `embed:""`
	Declared      string `placeholder:"LABEL" required:"" help:"The species on the papers, by scientific or trade name, or a genus."`
	asWrittenFlag `embed:""`
}

func (c *consignmentOpenCommand) Run(ctx context.Context, std streams) error {
	return c.amend(ctx, std, consignment.Amendment{Kind: consignment.Opened, Declared: c.Declared, AsWritten: c.AsWritten})
}

type consignmentCloseCommand struct {
	entryFlags `embed:""`
}

func (c *consignmentCloseCommand) Run(ctx context.Context, std streams) error {
	return c.amend(ctx, std, consignment.Amendment{Kind: consignment.Closed})
}

type consignmentCorrectCommand struct {
	entryFlags    `embed:""`
	Reason        string `placeholder:"TEXT" required:"" help:"Why. With no other flag, this is entered as a remark."`
	Piece         uint64 `placeholder:"SEQ" help:"The piece that it is about, by its result's number."`
	Declared      string `placeholder:"LABEL" xor:"what" help:"Change the declared species. Unless it is a synonym, earlier pieces must be measured again."`
	Rename        string `placeholder:"NAME" xor:"what" help:"Give the piece another name, in all its measurements."`
	Withdraw      bool   `xor:"what" help:"Leave the measurement out of the count. It stays in the report."`
	Reopen        bool   `xor:"what" help:"Let a closed consignment take more pieces, or corrections."`
	asWrittenFlag `embed:""`
}

func (c *consignmentCorrectCommand) Run(ctx context.Context, std streams) error {
	amendment := consignment.Amendment{Kind: consignment.Remarked, Reason: c.Reason, Seq: c.Piece, Declared: c.Declared, Sample: c.Rename}
	switch {
	case c.Declared != "":
		amendment.Kind = consignment.Redeclared
		amendment.AsWritten = c.AsWritten
	case c.Rename != "":
		amendment.Kind = consignment.Renamed
	case c.Withdraw:
		amendment.Kind = consignment.Withdrawn
	case c.Reopen:
		amendment.Kind = consignment.Reopened
	}
	return c.amend(ctx, std, amendment)
}

type consignmentShowCommand struct {
	consignmentArg `embed:""`
	jsonFlag       `embed:""`
}

func (c *consignmentShowCommand) Run(ctx context.Context, std streams) error {
	client, err := c.client()
	if err != nil {
		return err
	}
	consignment, err := api.Routes.Consignment.Call(ctx, client, api.IDQuery{ID: c.ID})
	if err != nil {
		return err
	}
	return printConsignment(std.out, consignment, c.JSON)
}

type consignmentListCommand struct {
	configFlag `embed:""`
	jsonFlag   `embed:""`
}

func (c *consignmentListCommand) Run(ctx context.Context, std streams) error {
	client, err := c.client()
	if err != nil {
		return err
	}
	heads, err := api.Routes.Consignments.Call(ctx, client, api.None{})
	if err != nil {
		return err
	}
	if len(heads) == 0 && !c.JSON {
		fmt.Fprintln(std.log, "There are no consignments.")
	}
	return printEach(std.out, heads, c.JSON, func(head consignment.Head) string {
		return localTime(head.Opened) + "  " + describeConsignment(head)
	})
}

// pageFlags are those of a command that writes a printable page.
type pageFlags struct {
	Output      string `placeholder:"FILE" required:"" help:"Where to write the page of HTML."`
	Language    string `enum:"en,zh" default:"en" help:"en or zh."`
	dataDirFlag `embed:""`
}

func (f pageFlags) savePage(station configFlag, write func(archive.Papers, io.Writer) error) error {
	if extension := outputExtension(f.Output, ".html"); extension != ".html" && extension != ".htm" {
		return usageError{errors.New("--output must end in .html: a browser prints that, on paper or as a PDF")}
	}
	return f.savePaper(station, outfile.File{Path: f.Output, Kind: outfile.Page}, write)
}

type consignmentReportCommand struct {
	consignmentArg `embed:""`
	pageFlags      `embed:""`
}

func (c *consignmentReportCommand) Run(ctx context.Context) error {
	return c.savePage(c.configFlag, func(papers archive.Papers, w io.Writer) error {
		return papers.Report(ctx, w, api.ReportQuery{ID: c.ID, Language: c.Language})
	})
}

func describeConsignment(c consignment.Head) string {
	state := "open"
	if c.Closed {
		state = "closed"
	}
	text := fmt.Sprintf("%s, %s, declared %s: %d match, %d mismatch, %d undecided",
		printable(c.ID), state, printable(c.Declared), c.Tally.Match, c.Tally.Mismatch, c.Tally.Undecided)
	if c.Tally.Protected > 0 {
		text += fmt.Sprintf("; %d like a PROTECTED species", c.Tally.Protected)
	}
	return text
}

func printConsignment(w io.Writer, c consignment.Consignment, asJSON bool) error {
	if asJSON {
		return printJSON(w, c)
	}
	fmt.Fprintln(w, describeConsignment(c.Head))
	for _, piece := range c.Pieces {
		answer := piece.Result.Answer
		remark := ""
		answer.Sample = piece.Name
		switch {
		case piece.Withdrawn:
			remark = " (not counted)"
		case piece.Retaken:
			remark = " (not counted, since another measurement of the piece is)"
		case piece.Advice == consignment.Outdated:
			remark = " (undecided, since the declaration was corrected: measure it again)"
		case piece.Advice == consignment.StaleWhite:
			remark = " (undecided, since its white had gone stale: measure it again)"
		}
		fmt.Fprintf(w, "%5d  %s%s\n", piece.Result.Seq, describeAnswer(answer), remark)
	}
	for _, notice := range c.StaleWhites {
		fmt.Fprintf(w, "Note that %s.\n", printable(notice.String()))
	}
	out := newColumns(w)
	fmt.Fprintln(out)
	for _, e := range c.Entries {
		what := string(e.Kind)
		if e.Seq != 0 {
			what = fmt.Sprint(what, " ", e.Seq)
		}
		fmt.Fprintf(out, "%s\t%s\t%s %s\t%s\n",
			localTime(e.Time), printable(e.By), what, printable(e.Declared+e.Sample), printable(e.Reason))
	}
	return out.Flush()
}
