package main

import (
	"cmp"
	"context"
	"fmt"

	"spectrad/internal/api"
	"spectrad/internal/modelstore"
	"spectrad/pipeline"
)

type modelCommand struct {
	List     teachModelsCommand   `cmd:"" help:"List the models that the station has."`
	History  modelHistoryCommand  `cmd:"" help:"List who changed which model, and why."`
	Use      modelUseCommand      `cmd:"" help:"Switch to a model, or to the one on trial."`
	Try      modelTryCommand      `cmd:"" help:"Let a model judge beside the one in use, and count where they disagree."`
	EndTrial modelEndTrialCommand `cmd:"" help:"End the trial."`
	Rollback modelRollbackCommand `cmd:"" help:"Go back to the model before."`
}

type modelChangeFlags struct {
	configFlag     `embed:""`
	instrumentFlag `embed:""`
	Product        string `placeholder:"NAME" help:"Whose model, if not that of the product in use."`
	Operator       string `placeholder:"NAME" help:"Who makes the change, if not the user who is logged in."`
	Reason         string `placeholder:"TEXT" help:"Why, for the history."`
	jsonFlag       `embed:""`
}

// change sends the file itself, since the station may not be allowed to read the user's.
func (f modelChangeFlags) change(ctx context.Context, std streams, action modelstore.Action, path string) error {
	client, err := f.client()
	if err != nil {
		return err
	}
	change := api.ModelChange{
		Instrument: f.Instrument, Product: f.Product, Action: action, By: cmp.Or(f.Operator, loginName()), Reason: f.Reason,
	}
	if isStoredModel(path) {
		change.Model = path
	} else if path != "" {
		model, err := pipeline.LoadFile(path)
		if err != nil {
			return fmt.Errorf("%w; the model in use stays", err)
		}
		change.File = model.Bytes()
	}
	models, err := api.Routes.ChangeModel.Call(ctx, client, change)
	if err != nil {
		return fromStation(err)
	}
	if f.JSON {
		return printJSON(std.out, models)
	}
	if models.Current != "" {
		fmt.Fprintf(std.out, "Model %.12s is in use.\n", models.Current)
	}
	if models.Trial != nil {
		fmt.Fprintf(std.out, "Model %.12s is on trial: `spectrad status` counts its disagreements.\n", models.Trial.Model)
	}
	return nil
}

type modelUseCommand struct {
	Model            string `arg:"" optional:"" help:"A model file, or the id or name@version of one that the station has. Without it, the model on trial."`
	modelChangeFlags `embed:""`
}

func (c *modelUseCommand) Run(ctx context.Context, std streams) error {
	return c.change(ctx, std, modelstore.Use, c.Model)
}

type modelTryCommand struct {
	Model            string `arg:"" help:"A model file, or the id or name@version of one that the station has."`
	modelChangeFlags `embed:""`
}

func (c *modelTryCommand) Run(ctx context.Context, std streams) error {
	return c.change(ctx, std, modelstore.Try, c.Model)
}

type modelEndTrialCommand struct {
	modelChangeFlags `embed:""`
}

func (c *modelEndTrialCommand) Run(ctx context.Context, std streams) error {
	return c.change(ctx, std, modelstore.EndTrial, "")
}

type modelRollbackCommand struct {
	modelChangeFlags `embed:""`
}

func (c *modelRollbackCommand) Run(ctx context.Context, std streams) error {
	return c.change(ctx, std, modelstore.RollBack, "")
}
