package train

import (
	"context"

	"gonum.org/v1/gonum/mat"

	"spectrad/internal/train/dataset"
	"spectrad/models/mahalanobis"
	"spectrad/models/neighbours"
	"spectrad/models/network"
	"spectrad/models/parallel"
	"spectrad/models/pls"
	"spectrad/models/split"
	"spectrad/pipeline"
)

func learnerMethods() map[string]*method {
	const both = classification | regression
	upTo := func(last int) map[string]any { return map[string]any{"from": 1, "to": last, "step": 1} }
	return map[string]*method{
		"pls": {about: "Partial least squares; PLS-DA for classification", learns: both, fit: fitPLS, params: []param{
			{name: "components", kind: whole, defaultValue: upTo(10), low: 1, high: 200, about: "how many"},
		}},
		"knn": {about: "The vote, or the mean, of the nearest training rows", learns: both, fit: fitNeighbours, params: []param{
			{name: "k", kind: whole, defaultValue: []any{1, 3, 5, 7, 9, 15}, low: 1, high: 1000, about: "how many"},
		}},
		"kmeans": {about: "Clusters the rows, and answers as the nearest cluster's did", learns: both, fit: fitKMeans, params: []param{
			{name: "clusters", kind: whole, defaultValue: 0, low: 0, high: 1000, about: "0 means one for each class, or 8 for regression"},
		}},
		"mahalanobis": {about: "The nearest class, each with its own covariance", learns: both, fit: fitMahalanobis, params: []param{
			{name: "pooling", defaultValue: 0, low: 0, high: 1, about: "the fraction of the pooled covariance in each class's"},
			{
				name: "bands", kind: whole, defaultValue: 5, low: 2, high: 100,
				about: "for regression, the values are cut into so many classes of equal size",
			},
		}},
		"network": {about: "Back-propagation network with one hidden layer", learns: both, fit: fitNetwork, params: append([]param{
			{name: "hidden", kind: whole, defaultValue: 7, low: 1, high: 200, about: "log-sigmoid nodes"},
			{name: "epochs", kind: whole, defaultValue: 150, low: 1, high: 10000, about: "at most"},
			{name: "decay", defaultValue: 0.001, low: 0, high: 1e6, about: "the penalty on squared weights"},
			{
				name: "start", kind: text, defaultValue: "random", oneOf: []string{"random", "genetic", "swarm"},
				about: "where the starting weights come from; a swarm has as many particles and steps as individuals and generations",
			},
		}, geneticParams()...)},
	}
}

func plsStep(m *pls.Model, components int) *pipeline.Affine {
	weights, offsets := m.Coefficients(components)
	return &pipeline.Affine{Weights: weights, Offset: offsets}
}

func fitPLS(f *fitting, d *dataset.Set, s step) (fitted, error) {
	wanted := s.fixed.whole("components")
	m := pls.Fit(d.X, d.SignedTargets(), wanted)
	count := f.capComponents(s, wanted, m.Components())
	coefficients := plsStep(m, count)
	coefficients.Components = plsComponents(m, count)
	return gives(coefficients), nil
}

// sweepPLS fits each fold once, since a model with fewer components is a part of one with more.
func sweepPLS(ctx context.Context, d *dataset.Set, folds []split.Fold, settings []params) ([]*mat.Dense, error) {
	most := 0
	outputs := make([]*mat.Dense, len(settings))
	for i, p := range settings {
		most = max(most, p.whole("components"))
		outputs[i] = mat.NewDense(d.Rows(), d.Outputs(), nil)
	}
	y := d.SignedTargets()
	return outputs, parallel.For(ctx, len(folds), func(k int) error {
		m := pls.Fit(split.Rows(d.X, folds[k].Train), split.Rows(y, folds[k].Train), most)
		for i, p := range settings {
			model := plsStep(m, p.whole("components"))
			for _, row := range folds[k].Test {
				model.Apply(outputs[i].RawRowView(row), d.X.RawRowView(row), nil)
			}
		}
		return nil
	})
}

func fitNeighbours(f *fitting, d *dataset.Set, s step) (fitted, error) {
	k := s.fixed.whole("k")
	if k > d.Rows() {
		f.note("knn uses all %d rows instead of %d", d.Rows(), k)
	}
	return gives(neighbours.Fit(d.X, d.SignedTargets(), k)), nil
}

func fitKMeans(f *fitting, d *dataset.Set, s step) (fitted, error) {
	const regressionClusters = 8 // as in scikit-learn
	clusters := s.fixed.whole("clusters")
	switch {
	case clusters > 0:
	case d.Class != nil:
		clusters = d.Classes
	default:
		clusters = regressionClusters
	}
	model, err := neighbours.KMeans(f.ctx, d.X, d.SignedTargets(), clusters, f.seed)
	return gives(model), err
}

func fitMahalanobis(f *fitting, d *dataset.Set, s step) (_ fitted, err error) {
	var model *mahalanobis.Model
	var short int
	if d.Class != nil {
		model, short, err = mahalanobis.Fit(d.X, d.Class, d.Classes, s.fixed.number("pooling"))
	} else {
		f.note("mahalanobis is made for classification, so it treats bands of the values as classes; a regression is likely to do better")
		model, short, err = mahalanobis.FitBands(d.X, d.Value, s.fixed.whole("bands"), s.fixed.number("pooling"))
	}
	if short > 0 {
		f.note("%d of the classes have too few rows for a covariance of %d inputs, and borrow from the pooled one", short, d.Width())
	}
	return gives(model), err
}

func fitNetwork(f *fitting, d *dataset.Set, s step) (fitted, error) {
	p := s.fixed
	options := network.Options{Hidden: p.whole("hidden"), Epochs: p.whole("epochs"), Decay: p.number("decay"), Seed: f.seed}
	switch p.text("start") {
	case "genetic":
		options.Start = geneticMethod(p)
	case "swarm":
		swarm := defaults(swarmParams())
		swarm["particles"] = p["individuals"]
		swarm["steps"] = p["generations"]
		options.Start = swarmMethod(swarm)
	}
	model, curves, err := network.Fit(f.ctx, d.X, d.SignedTargets(), options)
	if err != nil {
		return fitted{}, err
	}
	record := func(name string, loss []float64) {
		if len(loss) > 0 {
			f.log.Searches = append(f.log.Searches, pipeline.Curve{Name: name, Measure: "mean squared error", Loss: thinCurve(loss)})
		}
	}
	record(p.text("start")+" search of starting weights", curves.Start)
	record("network epochs", curves.Epochs)
	return gives(model), nil
}
