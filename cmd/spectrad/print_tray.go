package main

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"spectrad/internal/record"
	"spectrad/internal/replay"
)

// describeCounts puts the commonest name first.
func describeCounts(counts *record.Counts) string {
	var parts []string
	labels := slices.Sorted(maps.Keys(counts.Labels))
	slices.SortStableFunc(labels, func(a, b string) int { return cmp.Compare(counts.Labels[b], counts.Labels[a]) })
	for _, label := range labels {
		parts = append(parts, fmt.Sprintf("%d %s", counts.Labels[label], printable(label)))
	}
	for _, status := range slices.Sorted(maps.Keys(counts.Unnamed)) {
		parts = append(parts, fmt.Sprintf("%d %s", counts.Unnamed[status], status))
	}
	if counts.Border > 0 {
		parts = append(parts, fmt.Sprintf("%d at the border", counts.Border))
	}
	total := english.Plural(counts.Kernels, "kernel", "")
	if len(parts) == 0 {
		return total
	}
	return total + ": " + strings.Join(parts, ", ")
}

func printExplainedKernels(out io.Writer, kernels []replay.Kernel) {
	if len(kernels) > 0 {
		fmt.Fprintf(out, "\nKernels; --json adds their band means, features, pixels and limits\n")
	}
	for _, k := range kernels {
		remark := printable(k.Reason)
		if k.Status == record.OK {
			remark = describeKernel(k.Kernel)
		}
		fmt.Fprintf(out, "  %d\tat %.0f, %.0f\t%s\t%s\n", k.ID, k.X, k.Y, k.Status, remark)
	}
}
