package train

import "spectrad/models/split"

// studyMethods returns the steps and learners of the five studies.
func studyMethods() map[string]*method { return nil }

// splitter is something that a recipe's [split] can use: one division into training and test rows.
type splitter struct {
	about  string
	params []param
	divide func(f *fitting, d *data, p params) (split.Fold, error)
}

func splitters() map[string]splitter {
	return map[string]splitter{
		"random": {
			about:  "A random share of each class's specimens",
			params: []param{{name: "test", preset: 0.25, low: 0.01, high: 0.9, about: "the share that is held out"}},
			divide: func(f *fitting, d *data, p params) (split.Fold, error) {
				return split.Random(d.group, d.class, p.number("test"), f.seed), nil
			},
		},
	}
}
