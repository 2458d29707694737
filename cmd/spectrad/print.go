package main

import (
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"
	"unicode"

	"spectrad/internal/record"
)

// printJSON writes one object on one line.
func printJSON(w io.Writer, v any) error {
	return json.NewEncoder(w).Encode(v)
}

// printEach prints a line for each item: its JSON, or else its description.
func printEach[T any](w io.Writer, items []T, asJSON bool, describe func(T) string) error {
	for _, item := range items {
		if err := printLine(w, item, asJSON, describe); err != nil {
			return err
		}
	}
	return nil
}

func printLine[T any](w io.Writer, item T, asJSON bool, describe func(T) string) error {
	if asJSON {
		return printJSON(w, item)
	}
	_, err := fmt.Fprintln(w, describe(item))
	return err
}

// newColumns aligns what tabs divide, once it is flushed.
func newColumns(w io.Writer) *tabwriter.Writer { return tabwriter.NewWriter(w, 0, 0, 2, ' ', 0) }

func localTime(t time.Time) string { return t.Local().Format(time.DateTime) }

// printable keeps a name from a file or a user from acting on the terminal.
func printable(text string) string {
	if strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsGraphic(r) }) {
		return strconv.QuoteToGraphic(text)
	}
	return text
}

func printNotes(w io.Writer, notes []string) {
	for _, note := range notes {
		fmt.Fprintln(w, printable(note))
	}
}

// describeAnswer puts an answer on one line for a person.
func describeAnswer(a record.Answer) string {
	parts := describeFindings(a)
	if a.Genus != "" {
		parts = append(parts, "genus "+printable(a.Genus))
	}
	if a.Declared != "" {
		parts = append(parts, fmt.Sprintf("declared %s: %s", printable(a.Declared), strings.ToUpper(string(a.Verdict))))
	}
	if a.DeclaredGenus != "" && a.Verdict != record.Match && a.Label != "" {
		parts = append(parts, "it looks like another genus, but the model may lack its species")
	}
	for _, p := range a.Protected {
		parts = append(parts, fmt.Sprintf("PROTECTED: looks like %s (%s)", printable(p.Label), printable(p.Listing)))
	}
	if len(a.Nearest) > 0 {
		parts = append(parts, "the model lacks that name; its nearest are "+printable(strings.Join(a.Nearest, ", ")))
		if a.Label != "" {
			parts = append(parts, "the sample looks like "+printable(a.Label))
		}
	}
	return fmt.Sprintf("%-12s %-9s %s", printable(a.Sample), a.Status, strings.Join(parts, " | "))
}

// describeCandidate never rounds a probability up to certainty.
func describeCandidate(c record.Candidate) string {
	if c.Probability > 0.99 {
		return printable(c.Label) + " (over 99%)"
	}
	return fmt.Sprintf("%s (%.0f%%)", printable(c.Label), 100*c.Probability)
}
