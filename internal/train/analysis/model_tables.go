package analysis

import (
	"fmt"
	"slices"
	"strings"

	"spectrad/pipeline"
)

// intercept stands under "feature", as R names it.
const intercept = "(Intercept)"

// Tables are those that the model's file gives alone. One that would be empty is absent, and Notes say why.
func (m *Model) Tables() []Table {
	tables := []Table{m.coefficients(), loadingsOf(m.spaces...), varianceOf(m.spaces...), m.vip(), m.wavelengths(), m.curves()}
	return slices.DeleteFunc(tables, func(t Table) bool { return slices.Collect(t.rows) == nil })
}

// Notes say what the model does not have, and what stands in its place.
func (m *Model) Notes() (notes []string) {
	add := func(applies bool, format string, args ...any) {
		if applies {
			notes = append(notes, fmt.Sprintf(format, args...))
		}
	}
	var nonlinear []string
	for _, t := range m.terms {
		if t.input == nil {
			nonlinear = append(nonlinear, t.name)
		}
	}
	kinds := strings.Join(nonlinear, " and ")
	linear := len(m.terms) - len(nonlinear)
	uses := func(method pipeline.ComponentMethod) bool {
		return slices.ContainsFunc(m.spaces, func(s *space) bool { return s.Method == method })
	}
	add(m.terms == nil, "No coefficients: a model of one class only measures distance.")
	add(linear == 0 && nonlinear != nil, "No coefficients: the model (%s) is not linear.", kinds)
	add(linear > 0 && nonlinear != nil, "The coefficients are only the model's linear part. Its %s part has none; "+
		"the contributions give what that adds for each sample.", kinds)
	add(linear > 1, "The coefficients come in %d sets, each for its own pretreatment, whose results add up.", linear)
	add(m.squares, "Terms on the scale \"root\" add up to the square root of the value.")
	add(!uses(pipeline.PLS), "No VIP: the model holds no PLS components. Train with a recipe that ends in pls for them.")
	add(uses(noveltyPCA), "Scores and loadings are of the PCA that checks for unusual spectra, since the learner holds no components.")
	add(!slices.ContainsFunc(m.inputs, func(in *input) bool { return in.selects }), "No selected wavelengths: the recipe selected none.")
	add(slices.Collect(m.curves().rows) == nil, "No curves: the model records no search over a setting, such as the number of components.")
	return notes
}

// scale says what a term adds up to.
func (m *Model) scale(t *term) string {
	switch {
	case t.onRoot:
		return "root"
	case len(m.output.Classes) > 0:
		return "score"
	}
	return "value"
}

func (m *Model) coefficients() Table {
	var rows [][]any
	for _, t := range m.terms {
		if t.input == nil {
			continue
		}
		width := t.input.width()
		for i, response := range m.responses() {
			rows = append(rows, []any{response, m.scale(t), t.name, nil, intercept, t.coefficients.Offset[i]})
			for j, coefficient := range t.coefficients.Weights[i*width:][:width] {
				position, feature := t.input.variable(j)
				rows = append(rows, []any{response, m.scale(t), t.name, position, feature, coefficient})
			}
		}
	}
	return listed(coefficientsTable, rows, "response", "scale", "pretreatment", "position", "feature", "coefficient")
}

func (m *Model) vip() Table {
	var rows [][]any
	for _, s := range m.spaces {
		if s.Method != pipeline.PLS {
			continue
		}
		for j, vip := range s.vip() {
			position, feature := s.input.variable(j)
			rows = append(rows, []any{s.input.name, position, feature, vip})
		}
	}
	return listed(vipTable, rows, "pretreatment", "position", "feature", "vip")
}

func (m *Model) wavelengths() Table {
	var rows [][]any
	for _, in := range m.inputs {
		if !in.selects {
			continue
		}
		for _, position := range in.positions {
			rows = append(rows, []any{in.name, position, string(m.output.Axis.Unit)})
		}
	}
	return listed(wavelengthsTable, rows, "pretreatment", "position", "unit")
}

func (m *Model) curves() Table {
	var rows [][]any
	for i, search := range m.output.Training.Searches {
		for _, p := range search.Profiles {
			for j := range min(len(p.Values), len(p.Loss)) {
				rows = append(rows, []any{i + 1, p.Step, p.Setting, p.Values[j], search.Measure, p.Loss[j], indicator(j == p.Chosen)})
			}
		}
	}
	return listed(curvesTable, rows, "search", "step", "setting", "value", "measure", "error", "chosen")
}

func indicator(is bool) int {
	if is {
		return 1
	}
	return 0
}
