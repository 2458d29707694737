package train

import (
	"context"
	"fmt"
	"slices"

	"spectrad/internal/train/dataset"
	"spectrad/pipeline"
)

// Pretreated are rows after the steps of a recipe that need no labels.
type Pretreated struct {
	*dataset.Set
	Steps pipeline.Chain
	Notes []string
}

// Pretreat applies a recipe's leading steps on a spectrum and its scalings. The recipe need not end in a learner.
func Pretreat(ctx context.Context, recipe string, d *dataset.Set) (*Pretreated, error) {
	name, text, err := readRecipe(recipe)
	if err != nil {
		return nil, err
	}
	steps, err := parseSteps(text)
	if err != nil {
		return nil, fmt.Errorf("recipe %s: %w", name, err)
	}
	f := (&fitting{ctx: ctx, fewestRows: d.Rows()}).quiet()
	used := slices.IndexFunc(steps, func(s step) bool { return spectralMethods()[s.name] == nil && scalingMethods()[s.name] == nil })
	if used >= 0 {
		f.note("the recipe is used only up to its step %s, which is no pretreatment", steps[used].name)
		steps = steps[:used]
	}
	for _, s := range steps {
		if s.open != nil {
			return nil, fmt.Errorf("recipe %s: without labels nothing can choose the %s of %s; give it one value", name, s.open[0].name, s.name)
		}
	}
	chain, d, err := f.fitSteps(steps, d)
	if err != nil {
		return nil, err
	}
	return &Pretreated{Set: d, Steps: chain, Notes: f.log.Notes}, nil
}

// parseSteps reads a recipe's steps alone.
func parseSteps(text string) ([]step, error) {
	table, err := decodeRecipe(text)
	if err != nil {
		return nil, err
	}
	list, err := tables(table["step"], "step")
	if err != nil {
		return nil, err
	}
	steps := make([]step, len(list))
	for i, entry := range list {
		steps[i], err = parseStep(entry, 0)
		if err != nil {
			return nil, fmt.Errorf("step %d: %w", i+1, err)
		}
	}
	return steps, nil
}
