package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/dustin/go-humanize/english"

	"spectrad/internal/formats"
	"spectrad/internal/spectrum"
	"spectrad/internal/train"
	"spectrad/internal/train/dataset"
	"spectrad/internal/train/library"
	"spectrad/internal/workflow/teach"
	"spectrad/pipeline"
)

type libraryCheckCommand struct {
	Tables []string  `arg:"" name:"table" help:"Tables, or folders of tables, instrument files or images."`
	Label  string    `placeholder:"COLUMN" help:"The column of classes (default: species or label, if there is one)."`
	Group  string    `placeholder:"COLUMN" help:"The column that names each row's specimen (default: specimen or voucher; or else id, and near copies)."`
	Terms  termFlags `embed:""`
	JSON   bool      `help:"Print all findings as one JSON object."`
}

func (c *libraryCheckCommand) Run(ctx context.Context, std streams) error {
	table, err := loader{terms: c.Terms, label: c.Label, log: std.log}.load(ctx, c.Tables...)
	if err != nil {
		return err
	}
	opts := train.Options{Label: c.column(table), Group: c.Group}
	notes, err := opts.FillFromKernelTable(table)
	if err != nil {
		return err
	}
	printNotes(std.log, notes)
	findings, err := library.Check(ctx, table, dataset.Options{Label: opts.Label, Group: opts.Group, Features: opts.Features})
	if errors.As(err, new(dataset.UsageError)) {
		return usageError{err}
	}
	if err != nil {
		return err
	}
	if c.JSON {
		return printJSON(std.out, findings)
	}
	return printLibraryFindings(std.out, findings)
}

func (c *libraryCheckCommand) column(table *spectrum.Table) string {
	if c.Label != "" {
		return c.Label
	}
	for _, name := range []string{teach.DefaultColumn, formats.FolderLabel} {
		if _, found := table.Column(name); found {
			return name
		}
	}
	return ""
}

// listedInLibrary is how many findings of each kind a terminal is shown.
const listedInLibrary = 30

// printList prints a titled list, unless it is empty. cells gives an item's columns.
func printList[T any](w io.Writer, title string, items []T, cells func(T) []string) {
	if len(items) == 0 {
		return
	}
	fmt.Fprintf(w, "\n%s\n", title)
	out := newColumns(w)
	for _, item := range items[:min(len(items), listedInLibrary)] {
		texts := cells(item)
		for i := range texts {
			texts[i] = printable(texts[i])
		}
		fmt.Fprintf(out, "  %s\n", strings.Join(texts, "\t"))
	}
	_ = out.Flush() // the caller's buffer keeps any error
	if more := len(items) - listedInLibrary; more > 0 {
		fmt.Fprintf(w, "  and %d more, which --json lists\n", more)
	}
}

func printLibraryFindings(w io.Writer, f *library.Findings) error {
	out := bufio.NewWriter(w)
	fmt.Fprintf(out, "%s (%.12s): %s of %s in %s\n", printable(strings.Join(f.Sources, ", ")), f.Digest,
		english.Plural(f.Samples, "sample", ""), english.Plural(f.Specimens, "specimen", ""), english.Plural(f.Classes, "class", "classes"))
	printFaults(out, f)
	if f.Label == "" {
		fmt.Fprintln(out, "\nNo labels were checked; name their column with --label.")
		return out.Flush()
	}
	printAdvice(out, f)
	printList(out, "Notes", f.Notes, func(note string) []string { return []string{note} })
	return out.Flush()
}

func printFaults(out io.Writer, f *library.Findings) {
	fault := func(f library.Fault) []string { return []string{f.Sample.Sample, f.Origin + ": " + f.Why} }
	printList(out, "Excluded", f.Excluded, func(e spectrum.Exclusion) []string { return []string{e.Sample, e.Reason} })
	printList(out, "Without a label", f.Unlabelled, func(s library.Sample) []string { return []string{s.Sample, s.Origin} })
	printList(out, "Dead scans", f.DeadScans, fault)
	printList(out, "Outliers", f.Outliers, fault)
	printList(out, "Duplicates", f.Duplicates, func(d library.Duplicate) []string {
		text := fmt.Sprintf("%s: the same as %s (%s)", d.Origin, d.Of.Sample, d.Of.Origin)
		if !spectrum.SameName(d.Label, d.Of.Label) {
			text += fmt.Sprintf(", but labelled %s and not %s", d.Label, d.Of.Label)
		}
		return []string{d.Sample.Sample, text}
	})
	printList(out, "Specimens with several labels", f.Conflicts, func(c library.Conflict) []string {
		return []string{c.Specimen, strings.Join(c.Labels, ", ")}
	})
	printList(out, "Suspected wrong labels: check their vouchers", f.Suspects, func(s pipeline.Suspect) []string {
		return []string{s.Specimen, "labelled " + s.Label, "looks like " + s.Likely, describeChance(s.Probability) + " wrong"}
	})
	if len(f.DeadScans)+len(f.Outliers)+len(f.Duplicates)+len(f.Conflicts)+len(f.Suspects) == 0 {
		fmt.Fprintln(out, "\nNo dead scan, outlier, duplicate or wrong label was found.")
	}
}

// describeChance never rounds a probability up to certainty.
func describeChance(p float64) string {
	if p > 0.99 {
		return "over 99%"
	}
	return fmt.Sprintf("%.0f%%", 100*p)
}

func printAdvice(out io.Writer, f *library.Findings) {
	printList(out, "Too few specimens to check their labels", f.Unchecked, func(label string) []string { return []string{label} })
	printList(out, "Confused classes", f.Confusions, func(c library.Confusion) []string {
		often := fmt.Sprintf("%.0f%%, in %s", 100*c.Fraction, english.Plural(c.Specimens, "specimen", ""))
		return []string{c.Label, "taken for " + c.TakenAs, often}
	})
	printList(out, "Learning curve: error on held-out specimens", f.LearningCurve, func(p library.CurvePoint) []string {
		return []string{fmt.Sprintf("%.1f specimens a class", p.Specimens), fmt.Sprintf("%.1f%%", 100*p.Error)}
	})
	if f.Flat {
		fmt.Fprintln(out, "  The curve is flat, so more specimens like these will hardly help. Merge confused classes, or measure otherwise.")
	}
	printList(out, "Collect next", f.Collect, func(n library.Need) []string {
		outlook := "not tested"
		if n.Error != nil {
			outlook = fmt.Sprintf("error %.0f%%, then about %.0f%%", 100**n.Error, 100**n.Expected)
		}
		return []string{n.Label, fmt.Sprintf("%d more than its %d", n.More, n.Specimens), outlook}
	})
}
