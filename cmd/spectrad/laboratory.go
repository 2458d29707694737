package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"spectrad/internal/spectrum"
	"spectrad/internal/train/labcheck"
	"spectrad/internal/train/report"
	"spectrad/internal/workflow/laboratory"
)

type laboratoryCommand struct {
	Chart   laboratoryChartCommand   `cmd:"" help:"Show each value's differences from the laboratory's, with bias, slope and SEP. Attach its values with label."`
	Propose laboratoryProposeCommand `cmd:"" help:"List the recent samples that are worth sending to the laboratory."`
}

type laboratoryFlags struct {
	configFlag `embed:""`
	Instrument string `placeholder:"NAME" help:"Only this instrument's."`
	Product    string `placeholder:"NAME" help:"Only this product's."`
	jsonFlag   `embed:""`
}

type laboratoryChartCommand struct {
	laboratoryFlags `embed:""`
	All             bool `help:"Show every point, and the charts of earlier models too."`
}

func (c *laboratoryChartCommand) Run(ctx context.Context, std streams) error {
	folder, err := c.archive()
	if err != nil {
		return err
	}
	charts, err := folder.Charts(ctx)
	if err != nil {
		return fromStation(err)
	}
	picks := func(wanted, name string) bool { return wanted == "" || spectrum.SameName(wanted, name) }
	charts = slices.DeleteFunc(charts, func(chart laboratory.Chart) bool {
		return !picks(c.Instrument, chart.Instrument) || !picks(c.Product, chart.Product)
	})
	if !c.All {
		charts = latestCharts(charts)
	}
	if len(charts) == 0 {
		fmt.Fprintln(std.log, "No such result has a laboratory's value yet: attach them with `spectrad label --table`.")
	}
	out := bufio.NewWriter(std.out)
	for i, chart := range charts {
		if err := c.print(out, chart, i == 0); err != nil {
			return err
		}
	}
	return out.Flush()
}

// latestCharts keeps, of each value, the chart of the model that measured last.
func latestCharts(charts []laboratory.Chart) []laboratory.Chart {
	slices.Reverse(charts)
	charts = slices.CompactFunc(charts, func(a, b laboratory.Chart) bool {
		return a.Instrument == b.Instrument && a.Product == b.Product && a.Column == b.Column
	})
	slices.Reverse(charts)
	return charts
}

func (c *laboratoryChartCommand) print(out io.Writer, chart laboratory.Chart, isFirst bool) error {
	if c.JSON {
		return printJSON(out, chart)
	}
	if !isFirst {
		fmt.Fprintln(out)
	}
	fmt.Fprintf(out, "%s on %s, model %.12s\n\n", printable(chart.Name()), chart.Instrument, chart.Model)
	points := chart.Points
	if !c.All {
		points = points[max(len(points)-labcheck.Window, 0):]
	}
	columns := newColumns(out)
	if len(points) > 0 {
		fmt.Fprintf(columns, "  time\tsample\tpredicted\treference\tresidual\t%s\n", chartScale)
		for _, p := range points {
			fmt.Fprintf(columns, "  %s\t%s\t%.5g\t%g\t%+.3g\t%s\n",
				localTime(p.Time), printable(p.Sample), p.Predicted, p.Reference, p.Residual, plotPoint(p))
		}
		fmt.Fprintln(columns)
	}
	for _, fact := range report.CheckFacts(chart.Check) {
		fmt.Fprintf(columns, "  %s\t%s\t%s\n", fact.Name, fact.Value, fact.Meaning)
	}
	fmt.Fprintf(columns, "  %s\n", printable(describeChart(chart)))
	return columns.Flush()
}

// The chart's columns are a third of a standard error wide. Bars mark the action limits, and colons the warning limits.
const (
	chartScale   = "  -3 -2     0    +2 +3"
	chartLine    = "   |  :     .     :  |   "
	chartColumns = 3
)

func plotPoint(p laboratory.Point) string {
	const middle = len(chartLine) / 2
	line := []byte(chartLine)
	line[middle+int(math.Round(min(max(chartColumns*p.Standardised, -float64(middle)), float64(middle))))] = '*'
	if p.Outlier {
		return string(line) + " far from the others: ask the laboratory"
	}
	return strings.TrimRight(string(line), " ")
}

// describeChart says in a line how a chart stands.
func describeChart(chart laboratory.Chart) string {
	var text string
	switch problem := chart.Problem(); {
	case problem != nil:
		text = "OUT OF CONTROL: " + problem.Text + "."
	case len(chart.Points) < labcheck.MinSamples:
		text = fmt.Sprintf("Too few samples to judge: %d of %d.", len(chart.Points), labcheck.MinSamples)
	default:
		text = "No signal calls for action."
	}
	if chart.Unanswered > 0 {
		text += fmt.Sprintf(" Scans left off for not being ok: %d; `spectrad adjust` can use them.", chart.Unanswered)
	}
	return text
}

type laboratoryProposeCommand struct {
	laboratoryFlags `embed:""`
	Count           uint64 `placeholder:"N" help:"How many samples to propose (10)."`
	Days            uint64 `placeholder:"N" help:"How far to look back (7)."`
}

var proposalWords = map[laboratory.Why]string{
	laboratory.Unanswered: "the model had no answer for it",
	laboratory.Spread:     "its values are furthest from those checked",
}

func (c *laboratoryProposeCommand) Run(ctx context.Context, std streams) error {
	folder, err := c.archive()
	if err != nil {
		return err
	}
	proposals, err := folder.Proposals(ctx, laboratory.Query{Instrument: c.Instrument, Product: c.Product, Count: c.Count, Days: c.Days})
	if err != nil {
		return fromStation(err)
	}
	if len(proposals) == 0 {
		fmt.Fprintln(std.log, "No recent sample has a value that awaits the laboratory's. --days looks further back.")
	}
	return printEach(std.out, proposals, c.JSON, func(p laboratory.Proposal) string {
		return fmt.Sprintf("%s  %s  %s: %s", localTime(p.Time), printable(strings.TrimSpace(p.Instrument+" "+p.Product)),
			printable(p.Sample), proposalWords[p.Why])
	})
}
