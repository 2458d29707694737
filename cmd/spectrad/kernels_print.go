package main

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"spectrad/pipeline/imaging"

	"github.com/dustin/go-humanize/english"

	"spectrad/internal/record"
	"spectrad/internal/spectrum"
	"spectrad/internal/train/dataset"
	"spectrad/pipeline"
)

// trayReport is what `kernels --json` prints. docs/imaging.md defines the fields.
type trayReport struct {
	Sample     string            `json:"sample"`
	Model      string            `json:"model,omitempty"`
	Rows       int               `json:"rows"`
	Cols       int               `json:"cols"`
	MMPerPixel float64           `json:"mm_per_pixel,omitempty"`
	Unit       spectrum.Unit     `json:"unit"`
	Quantity   spectrum.Quantity `json:"quantity"`
	X          []float64         `json:"x"`
	Debris     int               `json:"debris"`
	SetAside   []imaging.Fixture `json:"set_aside,omitempty"`
	Kernels    []kernelReport    `json:"kernels"`
}

// badScanReport takes the place of a trayReport. It has no kernels, so that nothing reads it as an empty tray.
type badScanReport struct {
	Sample string        `json:"sample"`
	Status record.Status `json:"status"`
	Reason string        `json:"reason"`
	record.Cause
}

func printBadScan(w io.Writer, image dataset.Image, problem *record.Problem, asJSON bool) error {
	report := badScanReport{Sample: image.Name, Status: record.BadScan}
	report.Reason, report.Cause = problem.Parts()
	if asJSON {
		return printJSON(w, report)
	}
	_, err := fmt.Fprintf(w, "%s: %s: %s\n", printable(report.Sample), report.Status, report.Reason)
	return err
}

type kernelReport struct {
	record.Kernel
	OutOfRange bool               `json:"out_of_range,omitempty"`
	XMoment    float64            `json:"x_moment"`
	YMoment    float64            `json:"y_moment"`
	Features   map[string]float64 `json:"features"`
	BandMean   json.RawMessage    `json:"band_mean"`
}

func reportKernels(judged dataset.Judged, model *pipeline.Model) trayReport {
	tray := judged.Tray
	report := trayReport{
		Sample:     judged.Name,
		Model:      model.ID(),
		Rows:       judged.Cube.Rows,
		Cols:       judged.Cube.Cols,
		MMPerPixel: tray.MMPerPixel,
		Unit:       tray.Axis.Unit,
		Quantity:   tray.Quantity,
		X:          tray.Axis.X,
		Debris:     tray.Debris,
		SetAside:   tray.SetAside,
		Kernels:    make([]kernelReport, len(tray.Kernels)),
	}
	for i, k := range tray.Kernels {
		features := maps.Clone(k.Features)
		maps.DeleteFunc(features, func(_ string, v float64) bool { return !isFinite(v) })
		report.Kernels[i] = kernelReport{
			Kernel:     judged.Entries[i],
			OutOfRange: k.OutOfRange,
			XMoment:    k.XMoment,
			YMoment:    k.YMoment,
			Features:   features,
			BandMean:   appendJSONNumbers(nil, k.Means),
		}
	}
	return report
}

// printKernels gives a line for each kernel, and then the totals.
func printKernels(w io.Writer, judged dataset.Judged, named bool) error {
	tray := judged.Tray
	totals := map[string]int{}
	area := tray.Features[0]
	length := tray.Features[1]
	width := tray.Features[2]
	if len(tray.Kernels) > 0 {
		fmt.Fprintf(w, "%5s %7s %7s %10s %10s %10s\n", "id", "x", "y", area, length, width)
	}
	for i, k := range tray.Kernels {
		entry := judged.Entries[i]
		remark := k.Fault
		switch {
		case k.Border:
			totals[k.Fault]++
		case entry.Label != "":
			totals[printable(entry.Label)]++
			remark = describeKernel(entry)
		case entry.Status == record.OK && named:
			remark = describeKernel(entry)
		case named || k.Fault != "":
			totals[string(entry.Status)]++
			remark = fmt.Sprintf("%s: %s", entry.Status, printable(entry.Reason))
		}
		if k.OutOfRange {
			remark += " (reflectance below 0 or above 1)"
		}
		line := fmt.Sprintf("%5d %7.1f %7.1f %10.2f %10.2f %10.2f  %s",
			entry.ID, entry.X, entry.Y, k.Features[area], k.Features[length], k.Features[width], strings.TrimSpace(remark))
		fmt.Fprintln(w, strings.TrimRight(line, " "))
	}
	_, err := fmt.Fprintln(w, describeTotals(judged, totals))
	return err
}

func describeTotals(judged dataset.Judged, totals map[string]int) string {
	tray := judged.Tray
	parts := []string{fmt.Sprintf("%s: %s", printable(judged.Name), english.Plural(len(tray.Kernels), "kernel", ""))}
	for _, name := range slices.Sorted(maps.Keys(totals)) {
		parts = append(parts, fmt.Sprintf("%d %s", totals[name], name))
	}
	summary := strings.Join(parts, ", ")
	if tray.Debris > 0 {
		summary += fmt.Sprintf("; %d dropped as debris or frame", tray.Debris)
	}
	if tray.Debris > 0 && len(tray.Kernels) == 0 {
		summary += " (for very small seeds, give --min-length)"
	}
	var aside []string
	for _, f := range tray.SetAside {
		aside = append(aside, string(f.Kind))
	}
	if len(aside) > 0 {
		summary += "; set aside: " + strings.Join(aside, ", ")
	}
	return summary
}
