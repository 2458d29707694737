package main

import (
	"context"
	"fmt"
	"io"
	"strings"

	"spectrad/internal/api"
	"spectrad/internal/api/archive"
	"spectrad/internal/record"
)

// contaminantFlag is typed as VARIETY=PERCENT.
type contaminantFlag record.ContaminantLimit

func (c *contaminantFlag) UnmarshalText(text []byte) error {
	at := strings.LastIndex(string(text), "=")
	limit, err := parsePercent(string(text[at+1:]))
	if at < 1 || err != nil || !(limit > 0 && limit < 1) {
		return fmt.Errorf("%q must be a variety and a percentage above 0 and below 100, such as red=0.5", text)
	}
	*c = contaminantFlag{Label: string(text[:at]), Limit: limit}
	return nil
}

type contaminantFlags struct {
	Contaminant []contaminantFlag `sep:"none" placeholder:"VARIETY=PERCENT" help:"The most that the lot may have of one other variety. May be repeated."`
}

func (f contaminantFlags) limits() (limits []record.ContaminantLimit) {
	for _, c := range f.Contaminant {
		limits = append(limits, record.ContaminantLimit(c))
	}
	return limits
}

// correctionFlags are those of every command that adds to a lot's history.
type correctionFlags struct {
	Reason   string `placeholder:"TEXT" required:"" help:"Why. It is kept in the lot's history."`
	Operator string `placeholder:"NAME" required:"" help:"Who does it."`
	lotFlags `embed:""`
}

func (f correctionFlags) correct(ctx context.Context, std streams, action, name string, seq uint64) error {
	return f.send(ctx, std, api.LotOrder{
		Action:        action,
		LotTerms:      record.LotTerms{Lot: name, Operator: f.Operator},
		LotCorrection: api.LotCorrection{Reason: f.Reason, Seq: seq},
	})
}

type lotReopenCommand struct {
	Name            string `arg:"" optional:"" help:"The lot's name. Without one, the lot that was closed last."`
	correctionFlags `embed:""`
}

func (c *lotReopenCommand) Run(ctx context.Context, std streams) error {
	return c.correct(ctx, std, api.ReopenLot, c.Name, 0)
}

type lotWithdrawCommand struct {
	Name            string `arg:"" optional:"" help:"The lot's name. Without one, the open lot."`
	Seq             uint64 `placeholder:"SEQ" required:"" help:"The number of the tray's result."`
	correctionFlags `embed:""`
}

func (c *lotWithdrawCommand) Run(ctx context.Context, std streams) error {
	return c.correct(ctx, std, api.WithdrawTray, c.Name, c.Seq)
}

// lotArg names a lot for a command that writes a file.
type lotArg struct {
	Name           string `arg:"" help:"The lot's name."`
	configFlag     `embed:""`
	instrumentFlag `embed:""`
}

func (a lotArg) query() api.LotQuery { return api.LotQuery{Instrument: a.Instrument, Lot: a.Name} }

type lotCertificateCommand struct {
	lotArg    `embed:""`
	pageFlags `embed:""`
}

func (c *lotCertificateCommand) Run(ctx context.Context) error {
	return c.savePage(c.configFlag, func(papers archive.Papers, w io.Writer) error {
		return papers.Certificate(ctx, w, api.CertificateQuery{LotQuery: c.query(), Language: c.Language})
	})
}

type lotEvidenceCommand struct {
	lotArg        `embed:""`
	evidenceFlags `embed:""`
}

func (c *lotEvidenceCommand) Run(ctx context.Context) error {
	return c.saveEvidence(c.configFlag, func(papers archive.Papers, w io.Writer) error {
		return papers.LotEvidence(ctx, w, api.LotEvidenceQuery{LotQuery: c.query(), Incomplete: c.Incomplete})
	})
}
