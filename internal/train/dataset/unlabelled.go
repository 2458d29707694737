package dataset

import (
	"errors"
	"fmt"
	"slices"

	"spectrad/internal/spectrum"
	"spectrad/models/split"
	"spectrad/pipeline"
)

// Unlabelled is a table's usable rows, with no target. None is left out as an outlier.
type Unlabelled struct {
	*Set
	// Places are those of the rows in the table.
	Places   []int
	Features []string
	// Notes say what was left out.
	Notes []string
}

// WithoutLabels takes a table's channels or, if it has none, its columns of numbers other than the given one.
func WithoutLabels(t *spectrum.Table, except string) (*Unlabelled, error) {
	c := columns{target: spectrum.Column{Text: slices.Repeat([]string{"any"}, len(t.Rows))}}
	c.assignRest(t, []string{except, specimensOrVouchers(t).Name}, t.Axis.Len() == 0)
	if size := len(t.Rows) * (t.Axis.Len() + len(c.features)); size > maxValues {
		return nil, fmt.Errorf("the table has %d values, and the limit is %d; average replicates, or use fewer channels", size, maxValues)
	}
	var log pipeline.Training
	channels := usableChannels(t, Options{}, &log)
	if len(channels)+len(c.features) == 0 {
		return nil, errors.New("the table has no channel and no other column with a number in enough rows")
	}
	axis := spectrum.Axis{Unit: t.Axis.Unit, X: split.Pick(t.Axis.X, channels)}
	d := &Set{Axis: axis, Quantity: t.Quantity, FeaturesOnly: len(channels) == 0}
	places, err := d.fill(t, c, channels, true, &log)
	if err != nil {
		return nil, err
	}
	u := &Unlabelled{Set: d, Places: places, Notes: log.Notes}
	for _, feature := range c.features {
		u.Features = append(u.Features, feature.Name)
	}
	return u, nil
}
