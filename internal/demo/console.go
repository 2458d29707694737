package demo

import (
	"fmt"
	"io"
	"log/slog"
	"slices"
	"strings"

	"spectrad/internal/station"
)

const (
	deskSpots = 3
	// remindEvery is a number of results that still fit on a terminal beneath the console's address.
	remindEvery = 16
)

// desk is worked by hand from the console, while the bench measures by itself.
const desk = `
[console]
listen = "127.0.0.1:0"

[alarms]
delay = "24h" # the desk waits for its first white until somebody comes

[[instrument]]
name = "desk"
driver = "asd"
model = "timber.model"
spots = %d

[instrument.simulate]
source = "load.csv"
operator = true
loops = 0
speed = 2

`

// withConsole puts the desk before the other instruments, so that the page opens on it.
func withConsole(configuration string) string {
	const instrument = "[[instrument]]"
	return strings.Replace(configuration, instrument, fmt.Sprintf(desk, deskSpots)+instrument, 1)
}

func inviteToConsole(w io.Writer, s *station.Station) {
	fmt.Fprintf(w, "The console is at %s\nInspect a consignment there: its papers say mukula.\n\n", s.Console().Address)
}

// quietDesk keeps the desk's calls for a white off the terminal, since it is the console's job to ask for one.
type quietDesk struct{ slog.Handler }

func (q quietDesk) WithAttrs(attrs []slog.Attr) slog.Handler {
	if slices.ContainsFunc(attrs, slog.String("instrument", "desk").Equal) {
		return slog.DiscardHandler
	}
	return q.Handler.WithAttrs(attrs)
}
