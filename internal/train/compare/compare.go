// Package compare tests two models on the same held-out specimens, before one replaces the other.
package compare

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"spectrad/internal/record"
	"spectrad/internal/spectrum"
	"spectrad/pipeline"
)

// Comparison is how a model did beside the one that it is held against. Each specimen has the same weight.
type Comparison struct {
	Model   string `json:"model"`
	Against string `json:"against"`
	Target  string `json:"target"`
	// Rows were compared. Trained counts those that were left out because either model was fitted to them or to their specimen.
	Rows    int `json:"rows"`
	Trained int `json:"trained_rows"`
	// Overall covers all specimens, and Classes those of each label in the table, known to the models or not.
	Overall Pair     `json:"overall"`
	Classes []Pair   `json:"classes,omitempty"`
	Caveats []string `json:"caveats,omitempty"`
}

// Pair is the two models' figures on some specimens, and the test between them.
type Pair struct {
	Label     string  `json:"label,omitempty"`
	Specimens int     `json:"specimens"`
	Model     Figures `json:"model"`
	Against   Figures `json:"against"`
	// Better and Worse count the specimens on which the model did so. PValue is adjusted for the number of classes.
	Better  int     `json:"better"`
	Worse   int     `json:"worse"`
	PValue  float64 `json:"p_value"`
	Outcome Outcome `json:"outcome"`
}

// Figures are fractions for a classification model, and the RMSE alone for a regression model.
type Figures struct {
	Accuracy   *float64 `json:"accuracy,omitempty"`
	NamedRight *float64 `json:"named_right,omitempty"`
	NamedWrong *float64 `json:"named_wrong,omitempty"`
	RMSE       *float64 `json:"rmse,omitempty"`
}

// Options name the columns of the truth and of the specimens. They default to those of the model's training.
type Options struct {
	Column, Group string
}

// Models compares two models of one output each.
func Models(ctx context.Context, model, against *pipeline.Model, table *spectrum.Table, opts Options) (*Comparison, error) {
	classifies := len(model.Classes) > 0
	if classifies != (len(against.Classes) > 0) {
		return nil, errors.New("a classification model cannot be compared with a regression model")
	}
	c := &Comparison{Model: model.ID(), Against: against.ID(), Target: model.Target}
	specimens, err := c.heldOut(ctx, [2]*pipeline.Model{model, against}, table, opts)
	if err != nil {
		return nil, err
	}
	c.Overall = pairOf(specimens, classifies)
	c.Overall.Outcome = outcomeOf(c.Overall)
	if !classifies {
		return c, nil
	}
	byLabel := map[string][]specimen{}
	for _, s := range specimens {
		byLabel[spectrum.Fold(s.label)] = append(byLabel[spectrum.Fold(s.label)], s)
	}
	for _, key := range slices.Sorted(maps.Keys(byLabel)) {
		pair := pairOf(byLabel[key], true)
		pair.Label = byLabel[key][0].label
		c.Classes = append(c.Classes, pair)
	}
	adjust(c.Classes)
	for _, label := range against.Labels() {
		if model.Names().Claim(label).Classes == nil {
			c.Caveats = append(c.Caveats, fmt.Sprintf("The model lacks %q, which the other knows.", label))
		}
	}
	return c, nil
}

// specimen has the sums over its rows, for the model and for the other.
type specimen struct {
	label  string
	rows   int
	scores [2]score
}

type score struct {
	first, right, wrong, squaredError float64
}

// merit is what the two models are compared by. A wrong name costs as much as a right one gains, and no name is in between.
func (s score) merit() float64 { return s.right - s.wrong - s.squaredError }

func (s *score) add(model *pipeline.Model, a record.Answer, label string, value float64) {
	if a.Estimate != nil {
		s.squaredError += (a.Estimate.Value - value) * (a.Estimate.Value - value)
		return
	}
	claim := model.Names().Claim(label)
	isRight := claim.Genus == "" && len(claim.Classes) == 1 && model.Classes[claim.Classes[0]].Label == a.Candidates[0].Label
	if isRight {
		s.first++
	}
	switch {
	case a.Status == record.OK && isRight:
		s.right++
	case a.Status == record.OK:
		s.wrong++
	}
}

func pairOf(specimens []specimen, classifies bool) Pair {
	pair := Pair{Specimens: len(specimens)}
	var means [2]score
	for _, s := range specimens {
		weight := 1 / float64(s.rows*len(specimens))
		for i, own := range s.scores {
			means[i].first += weight * own.first
			means[i].right += weight * own.right
			means[i].wrong += weight * own.wrong
			means[i].squaredError += weight * own.squaredError
		}
		switch cmp.Compare(s.scores[0].merit(), s.scores[1].merit()) {
		case 1:
			pair.Better++
		case -1:
			pair.Worse++
		}
	}
	pair.Model = means[0].figures(classifies)
	pair.Against = means[1].figures(classifies)
	pair.PValue = signTest(pair.Better, pair.Worse)
	return pair
}

func (s score) figures(classifies bool) Figures {
	rounded := func(v float64) *float64 { return new(spectrum.Round(v, 6)) }
	if !classifies {
		return Figures{RMSE: rounded(math.Sqrt(s.squaredError))}
	}
	return Figures{Accuracy: rounded(s.first), NamedRight: rounded(s.right), NamedWrong: rounded(s.wrong)}
}
