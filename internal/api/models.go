package api

import (
	"context"
	"net/http"
)

// Models are an instrument's, by id.
type Models struct {
	Current string `json:"current,omitempty"`
	// Previous is the one that a rollback goes back to.
	Previous string `json:"previous,omitempty"`
	Trial    *Trial `json:"trial,omitempty"`
}

// Trial is a model that judges each sample too, without its answers counting.
type Trial struct {
	Model         string `json:"model"`
	Samples       int    `json:"samples"`
	Disagreements int    `json:"disagreements"`
	// Latest are the seqs of the latest disagreements.
	Latest []uint64 `json:"latest,omitempty"`
}

// ModelAction is what is done with a model.
type ModelAction string

// The actions.
const (
	Use      ModelAction = "use"
	Try      ModelAction = "try"
	EndTrial ModelAction = "end_trial"
	RollBack ModelAction = "rollback"
)

// ModelChange changes an instrument's models.
type ModelChange struct {
	Instrument string      `json:"instrument,omitempty"`
	Action     ModelAction `json:"action"`
	// File is a model file's content, and Model the id of one that the station has.
	// With neither, Use takes the model on trial.
	File  []byte `json:"file,omitempty"`
	Model string `json:"model,omitempty"`
}

// ChangeModel returns once the change holds.
func (c *Client) ChangeModel(ctx context.Context, change ModelChange) (models Models, err error) {
	err = c.call(ctx, http.MethodPost, "/api/model", change, &models)
	return models, err
}
