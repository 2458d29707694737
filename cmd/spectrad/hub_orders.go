package main

import (
	"cmp"
	"context"
	"crypto/ed25519"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"spectrad/internal/datadir/outfile"
	"spectrad/internal/hub"
	"spectrad/internal/hub/database"
	"spectrad/store/session"
)

type hubOrderCommands struct {
	Key       hubKeyCommand       `cmd:"" help:"Print the public key that a station's mqtt.hub_key names."`
	Group     hubGroupCommand     `cmd:"" help:"Name some stations, to roll models out to."`
	Model     hubModelCommand     `cmd:"" help:"Keep models, and roll them out."`
	Recording hubRecordingCommand `cmd:"" help:"Fetch the recording of a result from its station."`
}

// orderPoll is how often a command looks whether its orders are finished.
const orderPoll = 100 * time.Millisecond

// hubDesk is an archive that a command changes, and the folder of its key.
type hubDesk struct {
	*database.DB
	dataDir string
}

// desk makes the archive if no hub has run yet.
func (f hubConfigFlag) desk(ctx context.Context) (hubDesk, error) {
	configuration, err := f.load()
	if err != nil {
		return hubDesk{}, err
	}
	db, err := database.Open(configuration.Hub)
	if err != nil {
		return hubDesk{}, usageError{err}
	}
	desk := hubDesk{DB: db, dataDir: string(configuration.Hub.DataDir)}
	if err := desk.prepare(ctx); err != nil {
		_ = db.Close()
		return hubDesk{}, err
	}
	return desk, nil
}

func (d hubDesk) prepare(ctx context.Context) error {
	if err := os.MkdirAll(d.dataDir, 0o750); err != nil {
		return err
	}
	return d.Migrate(ctx)
}

// await returns the orders once none waits, or as they stand after the timeout.
func (d hubDesk) await(ctx context.Context, orders []database.Order, timeout time.Duration) (_ []database.Order, err error) {
	deadline := time.Now().Add(timeout)
	for slices.ContainsFunc(orders, isWaiting) && time.Now().Before(deadline) {
		time.Sleep(orderPoll)
		orders, err = d.Follow(ctx, orders)
		if err != nil {
			return nil, err
		}
	}
	return orders, nil
}

func isWaiting(order database.Order) bool { return order.State == database.Waiting }

// signerFlags say who gives an order.
type signerFlags struct {
	Operator string `placeholder:"NAME" help:"Who gives the order, if not the user who is logged in."`
	Reason   string `placeholder:"TEXT" help:"Why, for the station's history."`
}

func (f signerFlags) signer(ctx context.Context, desk hubDesk) (database.Signer, error) {
	key, err := hub.Key(ctx, desk.DB, desk.dataDir, false)
	return database.Signer{Key: key, By: cmp.Or(f.Operator, loginName()), Reason: f.Reason}, err
}

type hubKeyCommand struct {
	hubConfigFlag `embed:""`
	Replace       bool `help:"Sign with this folder's key from now on, or a new one if it has none. Every station then needs it."`
}

func (c *hubKeyCommand) Run(ctx context.Context, std streams) error {
	desk, err := c.desk(ctx)
	if err != nil {
		return err
	}
	defer desk.Close()
	key, err := hub.Key(ctx, desk.DB, desk.dataDir, c.Replace)
	if err != nil {
		return err
	}
	return printPublicKey(std, key.Public().(ed25519.PublicKey))
}

type hubGroupCommand struct {
	Name          string   `arg:"" help:"The group's name."`
	Members       []string `arg:"" optional:"" help:"All its members, each as STATION, STATION/INSTRUMENT or a group."`
	Delete        bool     `help:"Delete the group."`
	hubConfigFlag `embed:""`
}

func (c *hubGroupCommand) Run(ctx context.Context, std streams) error {
	if c.Delete == (len(c.Members) > 0) {
		return usageError{errors.New("name the members, or give --delete: `spectrad hub model status` shows the groups")}
	}
	desk, err := c.desk(ctx)
	if err != nil {
		return err
	}
	defer desk.Close()
	if err := desk.SetGroup(ctx, c.Name, c.Members); err != nil {
		return err
	}
	if c.Delete {
		_, err = fmt.Fprintf(std.out, "The group %s is deleted.\n", c.Name)
		return err
	}
	_, err = fmt.Fprintf(std.out, "The group %s is set. Its members get the orders that are given from now on.\n", c.Name)
	return err
}

type hubRecordingCommand struct {
	Station       string        `arg:"" help:"The station that made the result."`
	Seq           uint64        `arg:"" help:"The result's number."`
	Output        string        `required:"" placeholder:"FILE" help:"The .session file to write, for replay and explain."`
	Timeout       time.Duration `default:"1m" help:"How long to wait for the station (${default}). The request stays."`
	hubConfigFlag `embed:""`
	signerFlags   `embed:""`
}

func (c *hubRecordingCommand) Run(ctx context.Context, std streams) error {
	if c.Seq == 0 {
		return usageError{errors.New("results are numbered from 1")}
	}
	if outputExtension(c.Output, session.Extension) != session.Extension {
		return usageError{errors.New("--output: a session's file must end in " + session.Extension)}
	}
	file := outputByExtension("--output", c.Output, session.Extension)
	if err := file.Check(); err != nil {
		return err
	}
	desk, err := c.desk(ctx)
	if err != nil {
		return err
	}
	defer desk.Close()
	return c.fetch(ctx, std, desk, file)
}

func (c *hubRecordingCommand) fetch(ctx context.Context, std streams, desk hubDesk, file outfile.File) error {
	signer, err := c.signer(ctx, desk)
	if err != nil {
		return err
	}
	asked, err := desk.AskForRecording(ctx, c.Station, c.Seq, signer)
	if err != nil {
		return err
	}
	orders, err := desk.await(ctx, []database.Order{asked}, c.Timeout)
	if err != nil {
		return err
	}
	order := orders[0]
	if isWaiting(order) {
		return fmt.Errorf("%s has not sent it yet, and the request stays: run this again later. "+
			"A hub must run, and the station be online and have mqtt.hub_key", c.Station)
	}
	if order.State != database.Done {
		return fmt.Errorf("%s refuses: %s", c.Station, printable(order.Problem))
	}
	recording, err := desk.Recording(ctx, order)
	if err != nil {
		return err
	}
	if err := writeBytes(file, recording); err != nil {
		return fmt.Errorf("%s was not written: %w", c.Output, err)
	}
	fmt.Fprintf(std.log, "This is result %d of the store %s. `spectrad explain %[1]d %[3]s` shows how it came about.\n",
		c.Seq, order.Store, printable(c.Output))
	return nil
}
