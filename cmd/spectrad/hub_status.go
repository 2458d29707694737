package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"spectrad/internal/connect/receipt"
	"spectrad/internal/hub"
	"spectrad/internal/hub/database"
)

type hubStatusCommand struct {
	hubConfigFlag `embed:""`
	jsonFlag      `embed:""`
}

func (c *hubStatusCommand) Run(ctx context.Context, std streams) error {
	db, err := c.archive(ctx)
	if err != nil {
		return err
	}
	defer db.Close()
	fleet, err := db.Fleet(ctx)
	if err != nil {
		return err
	}
	if c.JSON {
		return printJSON(std.out, fleet)
	}
	if err := printArchive(std.out, fleet); err != nil {
		return err
	}
	if err := c.printPage(std.out); err != nil {
		return err
	}
	if err := printStations(std.out, fleet.Stations); err != nil {
		return err
	}
	return printGaps(std.out, fleet.Stations)
}

func (c *hubStatusCommand) printPage(w io.Writer) error {
	configuration, err := c.load()
	if err != nil {
		return err
	}
	address := hub.PageAddress(configuration.Hub)
	if address == "" {
		return nil
	}
	_, err = fmt.Fprintf(w, "The page is at %s\n", address)
	return err
}

func printArchive(w io.Writer, fleet database.Fleet) error {
	out := newColumns(w)
	fmt.Fprintf(out, "archive\t%s\n", fleet.Database)
	if len(fleet.Hubs) == 0 {
		fmt.Fprintln(out, "hub\tNONE IS RUNNING")
	}
	for _, hub := range fleet.Hubs {
		fmt.Fprintf(out, "hub\ton %s, spectrad %s: %s\n", printable(hub.Host), hub.Version, printable(cmp.Or(hub.Problem, "connected")))
	}
	if fleet.Retired {
		fmt.Fprintln(out, "RETIRED\tstations are told to wait for no receipts; `spectrad hub retire --hub --undo` takes that back")
	}
	fmt.Fprintf(out, "results\t%d archived, %d missing, %d lost\n", fleet.Results, fleet.Missing, fleet.Lost)
	for _, code := range slices.Sorted(maps.Keys(fleet.SetAside)) {
		fmt.Fprintf(out, "set aside\t%s: %d\n", code, fleet.SetAside[code])
	}
	for _, aside := range fleet.LatestAside {
		fmt.Fprintf(out, "\t%s on %s: %s\n", localTime(aside.Received), printable(aside.Topic), printable(aside.Problem))
	}
	return out.Flush()
}

func printStations(w io.Writer, stations []database.Station) error {
	if len(stations) == 0 {
		_, err := fmt.Fprintln(w, "\nNo station has been heard yet.")
		return err
	}
	out := newColumns(w)
	fmt.Fprintln(out, "\nstation\tstate\theard\tresults\tmissing\tlost\treceipts\talarms")
	for _, s := range stations {
		heard := "never"
		if !s.Heard.IsZero() {
			heard = localTime(s.Heard)
		}
		receipts := "not asked for"
		if s.HasHub {
			receipts = "awaited"
		}
		fmt.Fprintf(out, "%s\t%s\t%s\t%d\t%d\t%d\t%s\t%s\n", s.Station, s.Presence, heard, s.Results, s.Missing, s.Lost, receipts, listAlarms(s))
	}
	return out.Flush()
}

func listAlarms(station database.Station) string {
	if station.Status == nil || station.Presence == database.Retired || len(station.Status.Alarms) == 0 {
		return "none"
	}
	var names []string
	for _, alarm := range station.Status.Alarms {
		names = append(names, strings.TrimSpace(alarm.Name+" "+alarm.Instrument))
	}
	return printable(strings.Join(names, ", "))
}

func printGaps(w io.Writer, stations []database.Station) error {
	var text strings.Builder
	for _, s := range stations {
		for _, store := range s.Stores {
			if store.Missing > 0 {
				fmt.Fprintf(&text, "Waiting for %s of %s, store %s.\n", listSeqs(store.MissingSeqs, store.Missing), s.Station, store.Store)
			}
			if store.Lost > 0 {
				fmt.Fprintf(&text, "LOST: %s no longer has %s of store %s.\n", s.Station, listSeqs(store.LostSeqs, store.Lost), store.Store)
			}
		}
	}
	if text.Len() == 0 {
		return nil
	}
	_, err := fmt.Fprintf(w, "\n%s", text.String())
	return err
}

// listSeqs words the first of so many seqs.
func listSeqs(first receipt.Spans, total uint64) string {
	var parts []string
	for _, span := range first {
		parts = append(parts, span.String())
	}
	if more := total - first.Count(); more > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(parts, ", "), more)
	}
	return strings.Join(parts, ", ")
}
