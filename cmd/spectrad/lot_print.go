package main

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"spectrad/internal/record"
	"spectrad/internal/spectrum"
)

// describeLot puts a summary on one line for a person.
func describeLot(lot record.Lot) string {
	line := fmt.Sprintf("lot %s, %d %s", printable(lot.Lot), lot.Count, lot.Counted())
	if lot.Product != "" {
		line += " of " + printable(lot.Product)
	}
	if lot.Unmeasured != nil {
		line += fmt.Sprintf(" (%.4g%% of the goods not measured)", 100*lot.Unmeasured.Fraction)
	}
	switch {
	case lot.Verdict != "" && lot.Open:
		return fmt.Sprintf("%s so far, %s for now: %s", line, lot.Verdict, printable(lot.Reason))
	case lot.Verdict != "":
		return fmt.Sprintf("%s, %s: %s", line, strings.ToUpper(string(lot.Verdict)), printable(lot.Reason))
	case lot.Mean != nil:
		return line + ", mean " + describeEstimate(*lot.Mean)
	}
	return line
}

func describeEstimate(e record.Estimate) string {
	return e.Format(e.Value) + " " + describeInterval(e)
}

func printLot(std streams, lot record.Lot, asJSON bool) error {
	if lot.Warning != "" && lot.Open {
		fmt.Fprintf(std.log, "Warning: %s.\n", printable(lot.Warning))
	}
	if asJSON {
		return printJSON(std.out, lot)
	}
	if lot.Open && lot.Frames == 0 && lot.LeftOut == (record.LeftOut{}) && lot.History == nil {
		fmt.Fprintf(std.out, "The lot %s is open on %s.\n", printable(lot.Lot), lot.Instrument)
		if lot.Needs > 0 {
			fmt.Fprintf(std.out, "A pure lot takes about %d kernels to pass, and one near the limit many more.\n", lot.Needs)
		}
		return nil
	}
	fmt.Fprintf(std.out, "%s\n\n", describeLot(lot))
	out := newColumns(std.out)
	printLotFigures(out, lot)
	for _, entry := range lot.History {
		fmt.Fprintf(out, "%s\t%s\n", entry.Kind, printable(describeLotEntry(entry, lot.Counted())))
	}
	notes := lot.Notes
	if lot.Warning != "" && !lot.Open {
		notes = slices.Insert(notes, 0, lot.Warning)
	}
	for _, note := range notes {
		fmt.Fprintf(out, "note\t%s\n", printable(note))
	}
	return out.Flush()
}

func printLotFigures(out io.Writer, lot record.Lot) {
	for _, v := range lot.Varieties {
		fmt.Fprintf(out, "%s\t%.2f%% (95%% interval %.2f%% to %.2f%%), %d named\n",
			printable(v.Label), 100*v.Value, 100*v.Low, 100*v.High, v.Count)
	}
	for _, c := range lot.Contamination {
		fmt.Fprintf(out, "limit\tat most %.6g%% %s: %s, with %.2f%% to %.2f%%\n",
			100*c.Limit, printable(c.Label), c.Verdict, 100*c.Low, 100*c.High)
	}
	if lot.Review != nil {
		fmt.Fprintf(out, "review\t%s\n", printable(describeReview(lot.Review)))
	}
	if lot.Review != nil && lot.Review.AnyVariety {
		fmt.Fprint(out, "covers\tadmixtures of any variety\n")
	} else if len(lot.Covers) > 0 {
		fmt.Fprintf(out, "covers\tadmixtures of %s; any other only if it looks different enough\n", printable(strings.Join(lot.Covers, ", ")))
	}
	for _, column := range lot.Columns() {
		name, _ := spectrum.SplitHeading(column)
		fmt.Fprintf(out, "%s\t%s\n", printable(name), describeLotValue(lot.Values[column]))
	}
	if lot.Mean != nil && lot.Values == nil {
		fmt.Fprintf(out, "mean\t%s\nspread\t%s\n", describeEstimate(*lot.Mean), describeEstimate(*lot.Spread))
	}
	fmt.Fprintf(out, "unnamed\t%d ambiguous, %d unknown\n", lot.Ambiguous, lot.Unknown)
	for _, s := range lot.Sizes {
		fmt.Fprintf(out, "%s\tmean %.4g, sd %.2g; 10%% under %.3g, half under %.3g, 90%% under %.3g\n",
			s.Feature, s.Mean, s.SD, s.P10, s.P50, s.P90)
	}
	left := lot.LeftOut
	fmt.Fprintf(out, "scans\t%d added; left out: %d bad, %d unchanged\n", lot.Frames, left.BadScans, left.Unchanged)
	if left.Failed+left.Rescanned > 0 {
		fmt.Fprintf(out, "faults\t%d scans gave no result; %d bad or failed ones were made good by another\n", left.Failed, left.Rescanned)
	}
	if left.Border+left.BadKernels > 0 {
		fmt.Fprintf(out, "kernels\tleft out: %d at the border, %d not measurable\n", left.Border, left.BadKernels)
	}
}

func describeLotValue(v record.LotValue) string {
	if v.Mean == nil {
		return fmt.Sprintf("no mean of %d", v.Count)
	}
	mean := record.ValueAnswer{Value: &v.Mean.Value, Estimate: v.Mean, Unit: v.Unit, Limits: v.Limits, Conformity: v.Verdict}
	if v.MoistureBasis != nil {
		mean.Basis = &record.Basis{Moisture: *v.MoistureBasis}
	}
	return fmt.Sprintf("mean %s; spread %s", describeValue(mean), describeEstimate(*v.Spread))
}

func describeReview(review *record.Review) string {
	var names []string
	for _, name := range slices.Sorted(maps.Keys(review.Names)) {
		names = append(names, fmt.Sprintf("%d %s", review.Names[name], name))
	}
	return fmt.Sprintf("of %d kernels drawn, %s named %s",
		review.Drawn, strings.Join(review.By, " and "), strings.Join(names, ", "))
}

func describeLotEntry(e record.LotEntry, counted string) string {
	text := localTime(e.Time)
	if e.By != "" {
		text += " by " + e.By
	}
	switch e.Kind {
	case record.LotReopened:
		return fmt.Sprintf("%s: %s", text, e.Reason)
	case record.TrayWithdrawn:
		return fmt.Sprintf("%s, result %d with %d %s: %s", text, e.Seq, e.Kernels, counted, e.Reason)
	case record.KernelsDrawn:
		return fmt.Sprintf("%s, %d kernels for review", text, e.Kernels)
	case record.KernelRenamed:
		return fmt.Sprintf("%s, kernel %d:%d from %s to %s", text, e.Seq, e.Kernel, e.From, e.To)
	}
	return text
}
