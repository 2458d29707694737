package main

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"spectrad/internal/record"
	"spectrad/pipeline"
)

// referencedAnswer is an answer with its nearest reference specimens.
type referencedAnswer struct {
	record.Answer
	References []pipeline.Neighbour `json:"references,omitempty"`
}

func printReferences(w io.Writer, nearest []pipeline.Neighbour) error {
	out := newColumns(w)
	for _, n := range nearest {
		var details []string
		if n.Voucher != "" {
			details = append(details, "voucher "+n.Voucher)
		}
		for _, name := range slices.Sorted(maps.Keys(n.Details)) {
			details = append(details, name+" "+n.Details[name])
		}
		fmt.Fprintf(out, "  %s\t%s\tdistance %.3g\t%s\n",
			printable(n.Specimen), printable(n.Label), n.Distance, printable(strings.Join(details, "; ")))
	}
	return out.Flush()
}
