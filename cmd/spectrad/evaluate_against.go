package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/dustin/go-humanize/english"

	"spectrad/internal/spectrum"
	"spectrad/internal/train/compare"
	"spectrad/internal/train/dataset"
	"spectrad/pipeline"
)

// compare holds each output against the other model's for the same column.
func (c *evaluateCommand) compare(ctx context.Context, std streams, outputs pipeline.Panel, table *spectrum.Table) error {
	other, err := loadModel(c.Against)
	if err != nil {
		return err
	}
	if err := dataset.CheckPixelScale(other, table); err != nil {
		return fmt.Errorf("%s: %w", c.Against, err)
	}
	for _, output := range outputs {
		against := counterpart(output, len(outputs), other)
		if against == nil {
			return usageError{fmt.Errorf("%s has no output for %q; choose one that both have with --label or --value", c.Against, output.Target)}
		}
		comparison, err := compare.Models(ctx, output, against, table, compare.Options{Column: c.column(output, table), Group: c.Group})
		if errors.As(err, new(dataset.UsageError)) {
			return usageError{fmt.Errorf("%w; see --label, --value and --group", err)}
		}
		if err != nil {
			return fmt.Errorf("%s: %w", c.Table, err)
		}
		if err := c.printComparison(std.out, comparison); err != nil {
			return err
		}
	}
	return nil
}

// counterpart finds the other model's output for one of so many, or returns nil. Models of one output each need not share its name.
func counterpart(output *pipeline.Model, outputs int, other *pipeline.Model) *pipeline.Model {
	if outputs == 1 && len(other.Outputs()) == 1 {
		return other
	}
	return other.Outputs().Find(output.Target)
}

func (c *evaluateCommand) printComparison(w io.Writer, comparison *compare.Comparison) error {
	if c.Forms.JSON {
		return printJSON(w, comparison)
	}
	return printComparison(w, comparison, c.Model, c.Against)
}

func printComparison(w io.Writer, comparison *compare.Comparison, model, against string) error {
	out := bufio.NewWriter(w)
	overall := comparison.Overall
	fmt.Fprintf(out, "%s: from %s to %s, on %s that neither was trained on\n\n",
		printable(comparison.Target), printable(against), printable(model), english.Plural(overall.Specimens, "specimen", ""))
	columns := newColumns(out)
	heading := "named right\tnamed wrong"
	if overall.Model.RMSE != nil {
		heading = "RMSE"
	}
	fmt.Fprintf(columns, "\tspecimens\t%s\tbetter on\tworse on\tp\n", heading)
	overall.Label = "All"
	for _, pair := range append(comparison.Classes, overall) {
		fmt.Fprintf(columns, "%s\t%d\t%s\t%d\t%d\t%s\n",
			printable(pair.Label), pair.Specimens, describeChange(pair), pair.Better, pair.Worse, describeTest(pair))
	}
	if err := columns.Flush(); err != nil {
		return err
	}
	if overall.Outcome == compare.Unproven {
		fmt.Fprintln(out, "\nThese specimens do not show that either is better overall (sign test at 5%).")
	} else {
		fmt.Fprintf(out, "\n%s is %s overall (sign test at 5%%).\n", printable(model), overall.Outcome)
	}
	if comparison.Trained > 0 {
		fmt.Fprintf(out, "Left out, since either was trained on their specimens: %s.\n", english.Plural(comparison.Trained, "row", ""))
	}
	printNotes(out, comparison.Caveats)
	return out.Flush()
}

func describeChange(pair compare.Pair) string {
	from, to := pair.Against, pair.Model
	if to.RMSE != nil {
		return fmt.Sprintf("%.3g → %.3g", *from.RMSE, *to.RMSE)
	}
	return fmt.Sprintf("%.0f%% → %.0f%%\t%.0f%% → %.0f%%", 100**from.NamedRight, 100**to.NamedRight, 100**from.NamedWrong, 100**to.NamedWrong)
}

func describeTest(pair compare.Pair) string {
	if pair.Outcome == compare.Unproven {
		return fmt.Sprintf("%.2g", pair.PValue)
	}
	return fmt.Sprintf("%.2g, %s", pair.PValue, pair.Outcome)
}
