package main

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"spectrad/internal/api"
	"spectrad/internal/record"
)

type lotCommand struct {
	Open  lotOpenCommand  `cmd:"" help:"Begin a lot. Every result from now on is added to it."`
	Close lotCloseCommand `cmd:"" help:"End the open lot, and store and publish its summary."`
	Show  lotShowCommand  `cmd:"" help:"Show the open lot so far, or a closed one."`
	List  lotListCommand  `cmd:"" help:"List or find closed lots."`

	Reopen      lotReopenCommand      `cmd:"" help:"Go on with a closed lot."`
	Withdraw    lotWithdrawCommand    `cmd:"" help:"Take a wrong tray or kernel out of a lot."`
	Review      lotReviewCommand      `cmd:"" help:"List the kernels whose review by an analyst would decide a closed lot."`
	Name        lotNameCommand        `cmd:"" help:"Give the analyst's names for those kernels."`
	Certificate lotCertificateCommand `cmd:"" help:"Write a lot's printable certificate."`
	Evidence    lotEvidenceCommand    `cmd:"" help:"Write a closed lot's signed evidence, for verify."`

	Judge lotJudgeCommand `cmd:"" help:"Judge the kernels in tables or images as one lot, without a station."`
}

// lotFlags are those of every command about lots.
type lotFlags struct {
	configFlag     `embed:""`
	instrumentFlag `embed:""`
	jsonFlag       `embed:""`
}

func (f lotFlags) order(ctx context.Context, std streams, action string, terms record.LotTerms) error {
	return f.send(ctx, std, api.LotOrder{Action: action, LotTerms: terms})
}

func (f lotFlags) send(ctx context.Context, std streams, order api.LotOrder) error {
	order.Instrument = f.Instrument
	client, err := f.client()
	if err != nil {
		return err
	}
	lot, err := api.Routes.OrderLot.Call(ctx, client, order)
	if err != nil {
		return fromStation(err)
	}
	return printLot(std, lot, f.JSON)
}

func parsePercent(text string) (fraction float64, err error) {
	number := strings.Replace(strings.TrimSpace(strings.TrimSuffix(text, "%")), ",", ".", 1)
	// Moving the point in the text keeps 99.7 from becoming 0.9970000000000001.
	return strconv.ParseFloat(number+"e-2", 64)
}

// purityFlag is typed in percent, and held as a fraction.
type purityFlag float64

func (p *purityFlag) UnmarshalText(text []byte) error {
	fraction, err := parsePercent(string(text))
	if err != nil || fraction <= 0.01 || fraction >= 1 {
		return fmt.Errorf("%q must be a percentage above 1 and below 100, such as 98", text)
	}
	*p = purityFlag(fraction)
	return nil
}

type lotOpenCommand struct {
	Name     string           `arg:"" optional:"" help:"The lot's name. Without one it is called after the instrument and the time."`
	Product  string           `placeholder:"NAME" help:"The lot's product, if not the one in use."`
	Declared string           `placeholder:"VARIETY" and:"purity" help:"The variety that the lot is said to be."`
	Purity   purityFlag       `placeholder:"PERCENT" and:"purity" help:"The least fraction of its kernels that must be of that variety."`
	Others   contaminantFlags `embed:""`
	AtLeast  *float64         `placeholder:"VALUE" help:"For a regression model: the least that the lot's mean may be."`
	AtMost   *float64         `placeholder:"VALUE" help:"For a regression model: the most that it may be."`
	Value    string           `placeholder:"COLUMN" help:"Which value those limits are for, if the model gives several."`
	Operator string           `placeholder:"NAME" help:"Who opens the lot."`
	lotFlags `embed:""`
}

func (c *lotOpenCommand) Run(ctx context.Context, std streams) error {
	for _, limit := range []*float64{c.AtLeast, c.AtMost} {
		if limit != nil && !isFinite(*limit) {
			return usageError{fmt.Errorf("a limit of %g is no number", *limit)}
		}
	}
	return c.order(ctx, std, api.OpenLot, record.LotTerms{
		Lot:          c.Name,
		Operator:     c.Operator,
		Product:      c.Product,
		Declared:     c.Declared,
		Limit:        float64(c.Purity),
		Contaminants: c.Others.limits(),
		AtLeast:      c.AtLeast,
		Value:        c.Value,
		AtMost:       c.AtMost,
	})
}

type lotCloseCommand struct {
	Name     string `arg:"" optional:"" help:"Close the open lot only if it has this name."`
	lotFlags `embed:""`
}

func (c *lotCloseCommand) Run(ctx context.Context, std streams) error {
	return c.order(ctx, std, api.CloseLot, record.LotTerms{Lot: c.Name})
}

type lotShowCommand struct {
	Name     string `arg:"" optional:"" help:"The lot's name. Without one, the open lot."`
	lotFlags `embed:""`
}

func (c *lotShowCommand) Run(ctx context.Context, std streams) error {
	client, err := c.client()
	if err != nil {
		return err
	}
	lot, err := api.Routes.Lot.Call(ctx, client, api.LotQuery{Instrument: c.Instrument, Lot: c.Name})
	if err != nil {
		return fromStation(err)
	}
	return printLot(std, lot, c.JSON)
}

type lotListCommand struct {
	Words    []string         `arg:"" optional:"" help:"Parts of a lot's name or its declared variety. All must be found."`
	Verdict  []record.Verdict `enum:"pass,fail,undecided" placeholder:"VERDICT" help:"Only these: pass, fail, undecided."`
	Since    string           `placeholder:"TIME" help:"Closed from this time on, as in 2027-01-12 or '2027-01-12 08:15'."`
	Until    string           `placeholder:"TIME" help:"Closed before this time, or up to the end of this day."`
	Last     uint64           `placeholder:"N" help:"How many at most, if not 50."`
	lotFlags `embed:""`
}

func (c *lotListCommand) Run(ctx context.Context, std streams) error {
	times, err := filterFlags{Since: c.Since, Until: c.Until}.filter()
	if err != nil {
		return err
	}
	client, err := c.client()
	if err != nil {
		return err
	}
	lots, err := api.Routes.Lots.Call(ctx, client, api.LotsQuery{
		Instrument: c.Instrument, Words: c.Words, Verdicts: c.Verdict, Since: times.Since, Until: times.Until, Last: c.Last,
	})
	if err != nil {
		return fromStation(err)
	}
	return printEach(std.out, lots, c.JSON, func(lot record.Lot) string { return localTime(lot.ClosedAt()) + "  " + describeLot(lot) })
}
