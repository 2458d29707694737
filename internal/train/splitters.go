package train

import (
	"fmt"

	"spectrad/models/split"
)

// maxSpread is the most specimens for a split that compares each with every other.
const maxSpread = 20000

// splitter is something that a recipe's [split] can use: one division into training and test rows.
type splitter struct {
	about  string
	params []param
	divide func(f *fitting, d *data, p params) (split.Fold, error)
}

func splitters() map[string]splitter {
	test := []param{{name: "test", preset: 0.25, low: 0.01, high: 0.9, about: "the share that is held out"}}
	return map[string]splitter{
		"random": {"A random share of each class's specimens", test, func(f *fitting, d *data, p params) (split.Fold, error) {
			return split.Random(d.group, d.class, p.number("test"), f.seed), nil
		}},
		"kennard-stone": {"Trains on the specimens of each class that lie farthest apart", test, spreadOut(false)},
		"spxy":          {"Kennard-Stone on the spectra and the measured value together", test, spreadOut(true)},
	}
}

func spreadOut(withValue bool) func(*fitting, *data, params) (split.Fold, error) {
	return func(f *fitting, d *data, p params) (split.Fold, error) {
		if specimens := d.specimens(); specimens > maxSpread {
			return split.Fold{}, fmt.Errorf(`this split takes up to %d specimens, and there are %d; use "random"`, maxSpread, specimens)
		}
		if withValue {
			return split.SPXY(f.ctx, d.x, d.value, d.group, d.class, p.number("test"))
		}
		return split.KennardStone(f.ctx, d.x, d.group, d.class, p.number("test"))
	}
}
