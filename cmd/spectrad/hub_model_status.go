package main

import (
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"spectrad/internal/connect/rollout"
	"spectrad/internal/hub/database"
)

type hubModelStatusCommand struct {
	hubConfigFlag `embed:""`
	jsonFlag      `embed:""`
}

func (c *hubModelStatusCommand) Run(ctx context.Context, std streams) error {
	db, err := c.archive(ctx)
	if err != nil {
		return err
	}
	defer db.Close()
	rollouts, err := db.Rollouts(ctx)
	if err != nil {
		return err
	}
	if c.JSON {
		return printJSON(std.out, rollouts)
	}
	titles := titlesOf(rollouts.Models)
	if err := printSlots(std.out, rollouts.Slots, titles); err != nil {
		return err
	}
	for _, trial := range rollouts.Trials {
		printFleetTrial(std.out, trial, titles)
	}
	for _, group := range rollouts.Groups {
		fmt.Fprintf(std.out, "\nThe group %s has %s.\n", group.Name, strings.Trim(fmt.Sprint(group.Members), "[]"))
	}
	if len(rollouts.Orders) == 0 {
		return nil
	}
	fmt.Fprintln(std.out)
	return printOrders(std.out, rollouts.Orders, titles)
}

// modelTitles are by id.
type modelTitles map[string]string

func titlesOf(models []database.Model) modelTitles {
	titles := modelTitles{}
	for _, m := range models {
		titles[m.ID] = m.String()
	}
	return titles
}

func (t modelTitles) of(id string) string {
	return printable(strings.TrimSpace(fmt.Sprintf("%s %.12s", t[id], id)))
}

func printSlots(w io.Writer, slots []database.StationSlot, titles modelTitles) error {
	if len(slots) == 0 {
		_, err := fmt.Fprintln(w, "No station has said that it takes orders: give each the output of `spectrad hub key` as its mqtt.hub_key.")
		return err
	}
	out := newColumns(w)
	fmt.Fprintln(out, "instrument\tproduct\tin use\ton trial\tdisagreements\tlatest at seq")
	for _, slot := range slots {
		inUse := titles.of(slot.Current)
		if slot.Adjusted {
			inUse += " (adjusted there)"
		}
		trial := "\t\t"
		if t := slot.Trial; t != nil {
			trial = fmt.Sprintf("%s\t%d of %d\t%s", titles.of(t.Model), t.Disagreements, t.Samples, strings.Trim(fmt.Sprint(t.Latest), "[]"))
		}
		fmt.Fprintf(out, "%s/%s\t%s\t%s\t%s\n", slot.Station, printable(slot.Instrument), printable(slot.Product), inUse, trial)
	}
	return out.Flush()
}

func printFleetTrial(w io.Writer, trial database.Trial, titles modelTitles) {
	fmt.Fprintf(w, "\nAcross the fleet, %s disagrees on %d of %d samples (instruments: %d).\n",
		titles.of(trial.Model), trial.Disagreements, trial.Samples, trial.Instruments)
	for _, name := range slices.Sorted(maps.Keys(trial.ByValue)) {
		fmt.Fprintf(w, "  %s: %d\n", printable(name), trial.ByValue[name])
	}
}

func printOrders(w io.Writer, orders []database.Order, titles modelTitles) error {
	out := newColumns(w)
	fmt.Fprintln(out, "order to\tproduct\taction\tgiven\tby\tstate")
	for _, order := range orders {
		about := titles.of(order.Model)
		if order.Action == rollout.Recording {
			about = fmt.Sprint("of result ", order.Seq)
		}
		state := string(order.State)
		if order.State == database.Refused {
			state = "REFUSED: " + printable(order.Problem)
		}
		fmt.Fprintf(out, "%s\t%s\t%s %s\t%s\t%s\t%s\n", database.Target{Station: order.Station, Instrument: order.Instrument},
			printable(order.Product), order.Action, about, localTime(order.Given), printable(order.By), state)
	}
	return out.Flush()
}
