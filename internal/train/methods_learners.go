package train

import (
	"context"

	"gonum.org/v1/gonum/mat"

	"spectrad/models/mahalanobis"
	"spectrad/models/neighbours"
	"spectrad/models/network"
	"spectrad/models/parallel"
	"spectrad/models/pls"
	"spectrad/models/split"
	"spectrad/pipeline"
)

func learnerMethods() map[string]*method {
	const both = classes | values
	upTo := func(last int) map[string]any { return map[string]any{"from": 1, "to": last, "step": 1} }
	return map[string]*method{
		"pls": {about: "Partial least squares; PLS-DA for classes", learns: both, fit: fitPLS, params: []param{
			{name: "components", kind: whole, preset: upTo(10), low: 1, high: 200, about: "how many"},
		}},
		"knn": {about: "The vote, or the mean, of the nearest training rows", learns: both, fit: fitNeighbours, params: []param{
			{name: "k", kind: whole, preset: []any{1, 3, 5, 7, 9, 15}, low: 1, high: 1000, about: "how many"},
		}},
		"kmeans": {about: "Clusters the rows, and answers as the nearest cluster's did", learns: both, fit: fitKMeans, params: []param{
			{name: "clusters", kind: whole, preset: 0, low: 0, high: 1000, about: "0 means one for each class, or 8 for a number"},
		}},
		"mahalanobis": {about: "The nearest class, each with its own covariance", learns: both, fit: fitMahalanobis, params: []param{
			{name: "pooling", preset: 0, low: 0, high: 1, about: "the share of the pooled covariance in each class's"},
			{name: "bands", kind: whole, preset: 5, low: 2, high: 100, about: "a number is cut into so many classes of equal size"},
		}},
		"network": {about: "Back-propagation network with one hidden layer", learns: both, fit: fitNetwork, params: append([]param{
			{name: "hidden", kind: whole, preset: 7, low: 1, high: 200, about: "log-sigmoid nodes"},
			{name: "epochs", kind: whole, preset: 150, low: 1, high: 10000, about: "at most"},
			{name: "decay", preset: 0.001, low: 0, high: 1e6, about: "the penalty on squared weights"},
			{
				name: "start", kind: text, preset: "random", oneOf: []string{"random", "genetic", "swarm"},
				about: "where the starting weights come from; a swarm has as many particles and steps as individuals and generations",
			},
		}, geneticParams()...)},
	}
}

// signedTargets is targets with -1 in place of 0. A score of 0 is then the boundary of a class, as it is for an SVM.
func (d *data) signedTargets() *mat.Dense {
	y := d.targets()
	if d.class != nil {
		y.Apply(func(_, _ int, v float64) float64 { return 2*v - 1 }, y)
	}
	return y
}

func plsStep(m *pls.Model, components int) *pipeline.Affine {
	weights, offsets := m.Coefficients(components)
	return &pipeline.Affine{Weights: weights, Offset: offsets}
}

func fitPLS(f *fitting, d *data, s step) (fitted, error) {
	wanted := s.fixed.whole("components")
	m := pls.Fit(d.x, d.signedTargets(), wanted)
	return gives(plsStep(m, f.capComponents(s, wanted, m.Components()))), nil
}

// sweepPLS fits each fold once, since a model with fewer components is a part of one with more.
func sweepPLS(ctx context.Context, d *data, folds []split.Fold, settings []params) ([]*mat.Dense, error) {
	most, outputs := 0, make([]*mat.Dense, len(settings))
	for i, p := range settings {
		most, outputs[i] = max(most, p.whole("components")), mat.NewDense(d.rows(), d.outputs(), nil)
	}
	y := d.signedTargets()
	return outputs, parallel.For(ctx, len(folds), func(k int) error {
		m := pls.Fit(split.Rows(d.x, folds[k].Train), split.Rows(y, folds[k].Train), most)
		for i, p := range settings {
			model := plsStep(m, p.whole("components"))
			for _, row := range folds[k].Test {
				model.Apply(outputs[i].RawRowView(row), d.x.RawRowView(row), nil)
			}
		}
		return nil
	})
}

func fitNeighbours(f *fitting, d *data, s step) (fitted, error) {
	k := s.fixed.whole("k")
	if k > d.rows() {
		f.note("knn uses all %d rows instead of %d", d.rows(), k)
	}
	return gives(neighbours.Fit(d.x, d.signedTargets(), k)), nil
}

func fitKMeans(f *fitting, d *data, s step) (fitted, error) {
	clusters := s.fixed.whole("clusters")
	switch {
	case clusters > 0:
	case d.class != nil:
		clusters = d.classes
	default:
		clusters = 8
	}
	model, err := neighbours.KMeans(f.ctx, d.x, d.signedTargets(), clusters, f.seed)
	return gives(model), err
}

func fitMahalanobis(f *fitting, d *data, s step) (_ fitted, err error) {
	var model *mahalanobis.Model
	var short int
	if d.class != nil {
		model, short, err = mahalanobis.Fit(d.x, d.class, d.classes, s.fixed.number("pooling"))
	} else {
		f.note("mahalanobis is made for classes, so it treats bands of the number as classes; a regression is likely to do better")
		model, short, err = mahalanobis.FitBands(d.x, d.value, s.fixed.whole("bands"), s.fixed.number("pooling"))
	}
	if short > 0 {
		f.note("%d of the classes have too few rows for a covariance of %d inputs, and borrow from the pooled one", short, d.width())
	}
	return gives(model), err
}

func fitNetwork(f *fitting, d *data, s step) (fitted, error) {
	p := s.fixed
	options := network.Options{Hidden: p.whole("hidden"), Epochs: p.whole("epochs"), Decay: p.number("decay"), Seed: f.seed}
	switch p.text("start") {
	case "genetic":
		options.Start = geneticMethod(p)
	case "swarm":
		swarm := presets(swarmParams())
		swarm["particles"], swarm["steps"] = p["individuals"], p["generations"]
		options.Start = swarmMethod(swarm)
	}
	model, curves, err := network.Fit(f.ctx, d.x, d.signedTargets(), options)
	for _, c := range []pipeline.Curve{
		{Name: p.text("start") + " search of starting weights", Loss: thin(curves.Start)}, {Name: "network epochs", Loss: thin(curves.Epochs)},
	} {
		if c.Measure = "mean squared error"; len(c.Loss) > 0 {
			f.log.Searches = append(f.log.Searches, c)
		}
	}
	return gives(model), err
}
