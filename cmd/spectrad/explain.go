package main

import (
	"context"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"spectrad/internal/replay"
	"spectrad/pipeline"
)

type explainCommand struct {
	Seq            uint64 `arg:"" help:"The result's number."`
	recordingFlags `embed:""`
	jsonFlag       `embed:""`
}

func (c *explainCommand) Run(ctx context.Context, std streams) error {
	recording, err := c.open(ctx, std.log)
	if err != nil {
		return err
	}
	replayed, err := recording.find(ctx, c.Seq)
	if err != nil {
		return err
	}
	if c.JSON {
		return printJSON(std.out, replayed.Explain())
	}
	out := newColumns(std.out)
	printExplanation(out, replayed.Explain())
	return out.Flush()
}

func printExplanation(out io.Writer, x replay.Explanation) {
	r := x.Result
	fmt.Fprintf(out, "Result %d of %s, measured by %s at %s\n",
		r.Seq, printable(r.Station), printable(r.Instrument), localTime(r.Time))
	if len(r.Files) > 0 {
		fmt.Fprintf(out, "\nFrom the files %s\n", printable(strings.Join(r.Files, ", ")))
	}
	for i, raw := range x.Raw {
		fmt.Fprintf(out, "\nSpot %d in counts: %d frames of %g ms, with %d stale and %d spiked left out\n",
			i+1, raw.Frames, raw.ExposureMS, raw.Stale, raw.Spikes)
		printValues(out, "sample", raw.Sample)
		printValues(out, "dark", raw.Dark)
		printValues(out, "white − dark", raw.White)
	}
	if r.Reference != nil {
		fmt.Fprintf(out, "\nDivided by white number %d, then %d s old\n", r.Reference.White, r.Reference.AgeSeconds)
	} else {
		fmt.Fprintf(out, "\nNot divided by any white of the station's\n")
	}
	printValues(out, string(x.Quantity), x.Y)
	printOutputWork(out, replay.Output{Model: r.Model, Column: x.Column, Steps: x.Steps, Checks: x.Checks})
	for _, output := range x.Further {
		printOutputWork(out, output)
	}
	if len(x.References) > 0 {
		fmt.Fprintf(out, "\nNearest reference specimens\n")
		_ = printReferences(out, x.References) // the caller's flush fails too
	}
	printExplainedKernels(out, x.Kernels)
	fmt.Fprintf(out, "\n%s\n", describeAnswer(r.Answer))
	if len(x.Differences) == 0 {
		fmt.Fprintln(out, "This agrees with the recorded result.")
		return
	}
	fmt.Fprintf(out, "This differs from the recorded result. %s\n", printable(strings.Join(x.Differences, "; ")))
}

func printOutputWork(out io.Writer, work replay.Output) {
	of := ""
	if work.Column != "" {
		of = " for " + printable(work.Column)
	}
	if len(work.Steps) > 0 {
		fmt.Fprintf(out, "\nThe steps of model %.12s%s\n", work.Model, of)
	}
	for _, step := range work.Steps {
		printValues(out, step.Name, step.Values)
	}
	if len(work.Checks) > 0 {
		fmt.Fprintf(out, "\nLimits%s\n", of)
	}
	for _, check := range work.Checks {
		fmt.Fprintf(out, "  %s\t%.4g\t%s\n", printable(check.Name), check.Figure, describeCheck(check))
	}
}

func printValues(out io.Writer, name string, values []float64) {
	sorted := slices.DeleteFunc(slices.Sorted(slices.Values(values)), math.IsNaN)
	if len(sorted) > 0 {
		fmt.Fprintf(out, "  %s\t%d values\tfrom %.5g\tto %.5g\tmedian %.5g\n",
			printable(name), len(sorted), sorted[0], sorted[len(sorted)-1], sorted[len(sorted)/2])
	}
}

func describeCheck(check pipeline.Check) string {
	var bounds []string
	if check.Low != nil {
		bounds = append(bounds, fmt.Sprintf("at least %.4g", *check.Low))
	}
	if check.High != nil {
		bounds = append(bounds, fmt.Sprintf("at most %.4g", *check.High))
	}
	if check.Passed {
		return strings.Join(bounds, ", ") + "\tpassed"
	}
	return strings.Join(bounds, ", ") + "\tCROSSED"
}
