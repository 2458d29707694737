package api

import (
	"spectrad/internal/modelstore"
)

// ModelChange changes an instrument's models.
type ModelChange struct {
	Instrument string            `json:"instrument,omitempty"`
	Action     modelstore.Action `json:"action"`
	// Product may be left out for the one that is chosen.
	Product string `json:"product,omitempty"`
	// File is a model file's content, and Model the id or the name of one that the station has.
	// With neither, Use takes the model on trial.
	File  []byte `json:"file,omitempty"`
	Model string `json:"model,omitempty"`
	// By and Reason go into the history. The name of a caller who has signed in replaces By.
	By     string `json:"by,omitempty"`
	Reason string `json:"reason,omitempty"`
}
