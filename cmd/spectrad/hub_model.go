package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"spectrad/internal/connect/rollout"
	"spectrad/internal/hub/database"
	"spectrad/pipeline"
)

type hubModelCommand struct {
	Add    hubModelAddCommand    `cmd:"" help:"Keep a model for a product."`
	List   hubModelListCommand   `cmd:"" help:"List the models that the hub keeps."`
	Try    hubModelTryCommand    `cmd:"" help:"Put a model on trial at stations."`
	Use    hubModelUseCommand    `cmd:"" help:"Put a model in use at stations."`
	Back   hubModelBackCommand   `cmd:"" help:"Withdraw a model: end its trial, or go back to each station's model before it."`
	Status hubModelStatusCommand `cmd:"" help:"Show the stations' models, the trials' disagreements, the orders and the groups."`
	Remove hubModelRemoveCommand `cmd:"" help:"Delete a model from the hub. The stations keep theirs."`
}

// hubModelFlags name one of a hub's models.
type hubModelFlags struct {
	Model         string `arg:"" help:"A model file, or the id or name@version of one that the hub keeps."`
	Product       string `placeholder:"NAME" help:"The product that it is for. Leave it out for instruments without products."`
	hubConfigFlag `embed:""`
}

// find keeps a file that the hub lacks if add is set. Without --product, a file stands for the model as the hub has it.
func (f hubModelFlags) find(ctx context.Context, desk hubDesk, add bool, by string) (database.Model, error) {
	if _, err := os.Stat(f.Model); err != nil {
		return desk.FindModel(ctx, f.Model, f.Product)
	}
	model, err := pipeline.LoadFile(f.Model)
	if err != nil {
		return database.Model{}, err
	}
	kept, err := desk.Models(ctx)
	if err != nil {
		return database.Model{}, err
	}
	isKept := slices.ContainsFunc(kept, func(m database.Model) bool { return m.ID == model.ID() })
	if !add || (isKept && f.Product == "") {
		return desk.FindModel(ctx, model.ID(), f.Product)
	}
	return desk.AddModel(ctx, model, f.Product, by)
}

type hubModelAddCommand struct {
	File          string `arg:"" help:"A model file."`
	Product       string `placeholder:"NAME" help:"The product that it is for. Leave it out for instruments without products."`
	hubConfigFlag `embed:""`
	jsonFlag      `embed:""`
}

func (c *hubModelAddCommand) Run(ctx context.Context, std streams) error {
	model, err := pipeline.LoadFile(c.File)
	if err != nil {
		return err
	}
	desk, err := c.desk(ctx)
	if err != nil {
		return err
	}
	defer desk.Close()
	kept, err := desk.AddModel(ctx, model, c.Product, loginName())
	if err != nil {
		return err
	}
	if c.JSON {
		return printJSON(std.out, kept)
	}
	_, err = fmt.Fprintf(std.out, "The hub keeps %s, model %.12s.\n", printable(kept.String()), kept.ID)
	return err
}

type hubModelListCommand struct {
	hubConfigFlag `embed:""`
	jsonFlag      `embed:""`
}

func (c *hubModelListCommand) Run(ctx context.Context, std streams) error {
	db, err := c.archive(ctx)
	if err != nil {
		return err
	}
	defer db.Close()
	models, err := db.Models(ctx)
	if err != nil {
		return err
	}
	if c.JSON {
		return printEach(std.out, models, true, nil)
	}
	if len(models) == 0 {
		fmt.Fprintln(std.log, "The hub keeps no model: `spectrad hub model add` gives it one.")
		return nil
	}
	out := newColumns(std.out)
	fmt.Fprintln(out, "product\tmodel\tid\tadded\tby")
	for _, m := range models {
		fmt.Fprintf(out, "%s\t%s\t%.12s\t%s\t%s\n",
			printable(m.Product), printable(m.String()), m.ID, localTime(m.Added), printable(m.AddedBy))
	}
	return out.Flush()
}

type hubModelRemoveCommand struct {
	hubModelFlags `embed:""`
}

func (c *hubModelRemoveCommand) Run(ctx context.Context, std streams) error {
	desk, err := c.desk(ctx)
	if err != nil {
		return err
	}
	defer desk.Close()
	model, err := c.find(ctx, desk, false, "")
	if err != nil {
		return err
	}
	if err := desk.RemoveModel(ctx, model); err != nil {
		return err
	}
	_, err = fmt.Fprintf(std.out, "The hub no longer keeps model %.12s.\n", model.ID)
	return err
}

type rolloutFlags struct {
	hubModelFlags `embed:""`
	To            []string      `required:"" placeholder:"GROUP" help:"Groups, stations or STATION/INSTRUMENT, with commas between."`
	Timeout       time.Duration `default:"10s" help:"How long to wait for the stations' answers (${default}). The orders stay."`
	signerFlags   `embed:""`
	jsonFlag      `embed:""`
}

func (f rolloutFlags) rollOut(ctx context.Context, std streams, order database.Rollout) error {
	desk, err := f.desk(ctx)
	if err != nil {
		return err
	}
	defer desk.Close()
	signer, err := f.signer(ctx, desk)
	if err != nil {
		return err
	}
	order.To = f.To
	order.Model, err = f.find(ctx, desk, order.Action != rollout.Back, signer.By)
	if err != nil {
		return err
	}
	orders, err := desk.RollOut(ctx, order, signer)
	if err != nil {
		return err
	}
	orders, err = desk.await(ctx, orders, f.Timeout)
	if err != nil {
		return err
	}
	return f.conclude(std, orders, titlesOf([]database.Model{order.Model}))
}

func (f rolloutFlags) conclude(std streams, orders []database.Order, titles modelTitles) (err error) {
	if f.JSON {
		err = printEach(std.out, orders, true, nil)
	} else {
		err = printOrders(std.out, orders, titles)
	}
	if err != nil {
		return err
	}
	if slices.ContainsFunc(orders, isWaiting) {
		fmt.Fprintln(std.log, "An order waits until a hub runs, and its station is online and has mqtt.hub_key. "+
			"`spectrad hub model status` follows it.")
	}
	if slices.ContainsFunc(orders, func(o database.Order) bool { return o.State == database.Refused }) {
		return errors.New("not every station has taken the order")
	}
	return nil
}

type replaceAdjustedFlag struct {
	ReplaceAdjusted bool `help:"Also displace a model that was adjusted or transferred at a station."`
}

type hubModelTryCommand struct {
	rolloutFlags        `embed:""`
	replaceAdjustedFlag `embed:""`
}

func (c *hubModelTryCommand) Run(ctx context.Context, std streams) error {
	return c.rollOut(ctx, std, database.Rollout{Action: rollout.Trial, ReplaceAdjusted: c.ReplaceAdjusted})
}

type hubModelUseCommand struct {
	rolloutFlags        `embed:""`
	replaceAdjustedFlag `embed:""`
}

func (c *hubModelUseCommand) Run(ctx context.Context, std streams) error {
	return c.rollOut(ctx, std, database.Rollout{Action: rollout.Use, ReplaceAdjusted: c.ReplaceAdjusted})
}

type hubModelBackCommand struct {
	rolloutFlags `embed:""`
}

func (c *hubModelBackCommand) Run(ctx context.Context, std streams) error {
	return c.rollOut(ctx, std, database.Rollout{Action: rollout.Back})
}
