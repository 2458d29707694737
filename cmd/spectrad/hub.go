package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"strings"
	"time"

	"spectrad/internal/config"
	"spectrad/internal/hub"
	"spectrad/internal/hub/database"
)

type hubCommands struct {
	Hub hubCommand `cmd:"" help:"Keep every station's results in one database."`
}

type hubCommand struct {
	Run     hubRunCommand     `cmd:"" help:"Archive what the stations publish, give them receipts, and serve the page."`
	Status  hubStatusCommand  `cmd:"" help:"Show how the stations and the archive stand, whether or not a hub runs."`
	Results hubResultsCommand `cmd:"" help:"Print the archived results: all, or those that words and flags pick."`
	Retire  hubRetireCommand  `cmd:"" help:"Stop waiting for a station, or have all stations stop waiting for the hub."`

	hubOrderCommands `embed:""`
}

// hubConfigFlag names a hub.
type hubConfigFlag struct {
	Config string `short:"c" placeholder:"FILE" default:"hub.toml" env:"SPECTRAD_HUB_CONFIG" help:"The hub's configuration (${default})."`
}

func (f hubConfigFlag) load() (*config.HubConfig, error) {
	configuration, err := config.LoadHub(f.Config)
	if err != nil {
		return nil, usageError{err}
	}
	return configuration, nil
}

func (f hubConfigFlag) open(log *slog.Logger) (*hub.Hub, error) {
	configuration, err := f.load()
	if err != nil {
		return nil, err
	}
	opened, err := hub.Open(configuration, version, log)
	if errors.As(err, new(hub.ConfigError)) {
		return nil, usageError{err}
	}
	return opened, err
}

// archive opens one that a hub has made.
func (f hubConfigFlag) archive(ctx context.Context) (*database.DB, error) {
	configuration, err := f.load()
	if err != nil {
		return nil, err
	}
	db, err := database.Open(configuration.Hub)
	if err != nil {
		return nil, usageError{err}
	}
	if err := db.Check(ctx); err != nil {
		_ = db.Close()
		return nil, err
	}
	return db, nil
}

type hubRunCommand struct {
	hubConfigFlag `embed:""`
}

func (c *hubRunCommand) Run(ctx context.Context, std streams) error {
	h, err := c.open(newLog(std.log, slog.LevelInfo))
	if err != nil {
		return err
	}
	defer h.Close()
	err = h.RunWithPage(ctx)
	if errors.As(err, new(hub.ConfigError)) {
		return usageError{err}
	}
	return err
}

type hubResultsCommand struct {
	hubConfigFlag `embed:""`
	Station       string `placeholder:"ID" help:"Only this station's."`
	searchFlags   `embed:""`
	jsonFlag      `embed:""`
}

func (c *hubResultsCommand) Run(ctx context.Context, std streams) error {
	filter, err := c.filterWithoutStation()
	if err != nil {
		return err
	}
	db, err := c.archive(ctx)
	if err != nil {
		return err
	}
	defer db.Close()
	out := bufio.NewWriter(std.out)
	defer out.Flush()
	count := 0
	for result, err := range db.Results(ctx, database.Filter{Filter: filter, Station: c.Station}) {
		if err != nil {
			return err
		}
		if err := c.print(out, result); err != nil {
			return err
		}
		count++
	}
	if count == 0 && !c.JSON {
		fmt.Fprintln(std.log, "No results were found.")
	}
	return out.Flush()
}

func (c *hubResultsCommand) print(w io.Writer, result []byte) error {
	if bytes.ContainsAny(result, "\r\n") {
		// No station writes such a one, and it must still take one line.
		var compact bytes.Buffer
		if err := json.Compact(&compact, result); err != nil {
			return err
		}
		result = compact.Bytes()
	}
	if c.JSON {
		_, err := fmt.Fprintf(w, "%s\n", result)
		return err
	}
	var head struct{ Station string }
	_ = json.Unmarshal(result, &head) // the hub has read it so
	var line strings.Builder
	if printResult(&line, result) != nil {
		// Another release has written it.
		line.WriteString(string(result) + "\n")
	}
	_, err := fmt.Fprintf(w, "%s  %s\n", head.Station, printable(strings.TrimSuffix(line.String(), "\n")))
	return err
}

type hubRetireCommand struct {
	hubConfigFlag `embed:""`
	Station       string        `arg:"" optional:"" help:"The station that is gone. Its results stay."`
	Hub           bool          `help:"Retire the hub: take what the stations have sent, and tell them to wait for no more receipts."`
	Timeout       time.Duration `default:"1m" help:"How long to wait for the stations with --hub (${default})."`
	Undo          bool          `help:"Take a retirement back."`
}

func (c *hubRetireCommand) Run(ctx context.Context, std streams) error {
	if c.Hub == (c.Station != "") {
		return usageError{errors.New("name either a station or --hub")}
	}
	if c.Hub && !c.Undo {
		return c.retireHub(ctx, std)
	}
	db, err := c.archive(ctx)
	if err != nil {
		return err
	}
	defer db.Close()
	who := c.Station
	if c.Hub {
		who = "The hub"
		err = db.RetireHub(ctx, false)
	} else {
		err = db.RetireStation(ctx, c.Station, !c.Undo)
	}
	if err != nil {
		return err
	}
	if c.Undo {
		_, err = fmt.Fprintf(std.out, "%s is in service.\n", who)
		return err
	}
	_, err = fmt.Fprintf(std.out, "%s is retired. Its results stay in the archive.\n", who)
	return err
}

func (c *hubRetireCommand) retireHub(ctx context.Context, std streams) error {
	if c.Timeout <= 0 {
		return usageError{errors.New("--timeout must be above 0")}
	}
	h, err := c.open(newLog(std.log, slog.LevelWarn))
	if err != nil {
		return err
	}
	defer h.Close()
	waiting, err := h.Retire(ctx, c.Timeout)
	if err != nil {
		return err
	}
	if len(waiting) > 0 {
		return fmt.Errorf("these stations still wait for receipts: %s. Leave the hub running, or do this again, until they have been online; "+
			"or set mqtt.receipts = \"off\" there", strings.Join(waiting, ", "))
	}
	_, err = fmt.Fprintln(std.out, "The hub is retired: no station waits for its receipts, and it can be stopped.")
	return err
}
