package api

import (
	"context"
	"net/http"
	"net/url"
	"time"
)

// Collection is an instrument's labelled samples, by class.
type Collection struct {
	Classes []Collected `json:"classes"`
	// Goal is the number of specimens worth having in each class.
	Goal int `json:"goal"`
	// Latest are the samples most lately measured, newest first, without their spectra.
	Latest []Labelled `json:"latest"`
}

// Collected counts one class. One that the model in use knows is listed even if it has no samples.
type Collected struct {
	Label     string `json:"label"`
	Specimens int    `json:"specimens"`
	Samples   int    `json:"samples"`
	// Wanted is how many more specimens the class needs to reach the goal.
	Wanted int `json:"wanted"`
	// TooFew is set if the class has samples, but too few to be trained on.
	TooFew bool `json:"too_few,omitempty"`
}

// Lesson asks for a model to be trained on an instrument's labelled samples.
type Lesson struct {
	Instrument string `json:"instrument,omitempty"`
	// Column names the attached value that is the class. Empty means species.
	Column string `json:"column,omitempty"`
	// Note tells operators how to prepare a sample.
	Note string `json:"note,omitempty"`
}

// Training is how the station's latest training stands.
type Training struct {
	Running bool    `json:"running"`
	Share   float64 `json:"share"`
	// Once it has ended, one of these is set.
	Model   string `json:"model,omitempty"`
	Problem string `json:"problem,omitempty"`
}

// Shelved is a model that the station has trained, or was given.
type Shelved struct {
	ID   string    `json:"id"`
	Time time.Time `json:"time"`
	// Path is its file on the station.
	Path   string      `json:"path"`
	Target string      `json:"target"`
	Rates  *ErrorRates `json:"rates,omitempty"`
}

// Collection counts an instrument's labelled samples.
func (c *Client) Collection(ctx context.Context, instrument, column string) (collection Collection, err error) {
	err = c.call(ctx, http.MethodGet, "/api/collection?"+url.Values{"instrument": {instrument}, "column": {column}}.Encode(), nil, &collection)
	return collection, err
}

// Train begins a training, and does not wait for it.
func (c *Client) Train(ctx context.Context, lesson Lesson) (training Training, err error) {
	err = c.call(ctx, http.MethodPost, "/api/training", lesson, &training)
	return training, err
}

// Training asks how the latest training stands.
func (c *Client) Training(ctx context.Context) (training Training, err error) {
	err = c.call(ctx, http.MethodGet, "/api/training", nil, &training)
	return training, err
}

// StopTraining ends the training that is running, if one is.
func (c *Client) StopTraining(ctx context.Context) error {
	return c.call(ctx, http.MethodPost, "/api/training/stop", struct{}{}, new(Training))
}

// Shelf lists the station's latest models, newest first.
func (c *Client) Shelf(ctx context.Context) (models []Shelved, err error) {
	err = c.call(ctx, http.MethodGet, "/api/shelf", nil, &models)
	return models, err
}
