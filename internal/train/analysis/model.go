package analysis

import (
	"fmt"
	"math"
	"reflect"
	"slices"

	"gonum.org/v1/gonum/floats"

	"spectrad/models/kernel"
	"spectrad/pipeline"
)

// Model is one output of a model, taken apart into terms that add up to its value, or to its score for each class.
type Model struct {
	output *pipeline.Model
	inputs []*input
	terms  []*term
	spaces []*space
	// squares is set if some terms add up to the square root of the value.
	squares bool
}

// term is the linear part on one input, or all the parts of one kind that are not linear.
type term struct {
	name   string
	onRoot bool
	// input and coefficients are nil unless it is linear.
	input        *input
	coefficients *pipeline.Affine
	// parts add up to the term, from the row that the model's steps take.
	parts []pipeline.Chain
}

// OfModel takes one output apart.
func OfModel(output *pipeline.Model) (*Model, error) {
	m := &Model{output: output}
	if len(output.Classes) != 1 {
		outputs := len(m.responses())
		identity := &pipeline.Affine{Weights: make([]float64, outputs*outputs), Offset: make([]float64, outputs)}
		for i := range outputs {
			identity.Weights[i*outputs+i] = 1
		}
		if err := m.expand(output.Steps, identity, false); err != nil {
			return nil, err
		}
	}
	if m.spaces != nil {
		return m, nil
	}
	return m, m.addNoveltySpace()
}

func (m *Model) width() int { return m.output.Axis.Len() + len(m.output.Features) }

// responses name what the terms add up to.
func (m *Model) responses() []string {
	if len(m.output.Classes) == 0 {
		return []string{m.output.Target}
	}
	return m.output.Labels()
}

// expand finds the terms of a chain that is followed by a matrix. It moves steps from the chain's end into the matrix,
// until only a pretreatment is left or a step is not linear.
func (m *Model) expand(chain pipeline.Chain, after *pipeline.Affine, onRoot bool) error {
	if isPretreatment(chain) {
		return m.addLinear(chain, after, onRoot)
	}
	last := chain[len(chain)-1]
	before := chain[:len(chain)-1]
	switch step := last.Step.(type) {
	case *pipeline.Sum:
		for _, branch := range step.Branches {
			if err := m.expand(slices.Concat(before, branch), after, onRoot); err != nil {
				return err
			}
			after = &pipeline.Affine{Weights: after.Weights, Offset: make([]float64, len(after.Offset))}
		}
		return nil
	case *pipeline.Affine, *pipeline.Scale:
		return m.expandLinear(before, last, after, onRoot)
	case *pipeline.Square:
		if !m.squares && len(after.Weights) == 1 {
			return m.expandRoot(before, after)
		}
	}
	return m.addNonlinear(chain, after, onRoot)
}

func (m *Model) expandLinear(before pipeline.Chain, last pipeline.Link, after *pipeline.Affine, onRoot bool) error {
	if err := m.addSpace(before, last); err != nil {
		return err
	}
	plan, err := before.Compile(m.width())
	if err != nil {
		return err
	}
	merged, err := pipeline.Chain{last}.Into(after, plan.Out())
	if err != nil {
		return err
	}
	return m.expand(before, merged, onRoot)
}

// expandRoot takes a later factor inside the square as its root. A later offset, as from `adjust`, becomes a term of its own.
func (m *Model) expandRoot(before pipeline.Chain, after *pipeline.Affine) error {
	m.squares = true
	root := math.Copysign(math.Sqrt(math.Abs(after.Weights[0])), after.Weights[0])
	if err := m.expand(before, &pipeline.Affine{Weights: []float64{root}, Offset: []float64{0}}, true); err != nil {
		return err
	}
	if after.Offset[0] == 0 {
		return nil
	}
	return m.addLinear(nil, &pipeline.Affine{Weights: make([]float64, m.width()), Offset: after.Offset}, false)
}

func (m *Model) addLinear(steps pipeline.Chain, coefficients *pipeline.Affine, onRoot bool) error {
	in, err := m.inputAfter(steps)
	if err != nil {
		return err
	}
	t := m.termNamed(in.name, onRoot)
	if t.input == nil {
		t.input = in
		t.coefficients = &pipeline.Affine{Weights: make([]float64, len(coefficients.Weights)), Offset: make([]float64, len(coefficients.Offset))}
		t.parts = []pipeline.Chain{followedBy(steps, t.coefficients)}
	}
	floats.Add(t.coefficients.Weights, coefficients.Weights)
	floats.Add(t.coefficients.Offset, coefficients.Offset)
	return nil
}

func (m *Model) addNonlinear(chain pipeline.Chain, after *pipeline.Affine, onRoot bool) error {
	pretreatment := pretreatmentOf(chain)
	if _, err := m.inputAfter(pretreatment); err != nil {
		return err
	}
	if err := m.addSpace(pretreatment, chain[len(pretreatment)]); err != nil {
		return err
	}
	last := chain[len(chain)-1].Step
	name := last.Kind()
	if _, isKernel := last.(*kernel.Expansion); isKernel {
		name = "kernel"
	}
	t := m.termNamed(name, onRoot)
	t.parts = append(t.parts, followedBy(chain, after))
	return nil
}

func followedBy(chain pipeline.Chain, matrix *pipeline.Affine) pipeline.Chain {
	return slices.Concat(chain, pipeline.Chain{{Name: "term", Step: matrix}})
}

func (m *Model) termNamed(name string, onRoot bool) *term {
	i := slices.IndexFunc(m.terms, func(t *term) bool { return t.name == name && t.onRoot == onRoot })
	if i >= 0 {
		return m.terms[i]
	}
	t := &term{name: name, onRoot: onRoot}
	m.terms = append(m.terms, t)
	return t
}

// inputAfter lists a pretreatment once. Two that differ only in what they learnt are numbered.
func (m *Model) inputAfter(steps pipeline.Chain) (*input, error) {
	sameLink := func(a, b pipeline.Link) bool { return reflect.DeepEqual(a, b) }
	alike := 0
	for _, in := range m.inputs {
		if slices.EqualFunc(in.steps, steps, sameLink) {
			return in, nil
		}
		if describe(in.steps) == describe(steps) {
			alike++
		}
	}
	in, err := newInput(steps, m.output.Axis.X, m.output.Features)
	if err != nil {
		return nil, err
	}
	if alike > 0 {
		in.name = fmt.Sprintf("%s #%d", in.name, alike+1)
	}
	m.inputs = append(m.inputs, in)
	return in, nil
}

// addSpace lists the components of a step that has any, if they are of channels and features.
func (m *Model) addSpace(before pipeline.Chain, link pipeline.Link) error {
	matrix, isAffine := link.Step.(*pipeline.Affine)
	if !isAffine || matrix.Components == nil || !isPretreatment(before) {
		return nil
	}
	in, err := m.inputAfter(before)
	if err != nil {
		return err
	}
	m.spaces = append(m.spaces, spaceOf(in, matrix))
	return nil
}

// addNoveltySpace gives a learner that has no components the principal ones by which the model tells an unusual spectrum.
func (m *Model) addNoveltySpace() error {
	steps := pretreatmentOf(m.output.Novelty)
	if len(steps) == len(m.output.Novelty) {
		return nil
	}
	novelty, isNovelty := m.output.Novelty[len(steps)].Step.(*pipeline.Novelty)
	if !isNovelty {
		return nil
	}
	in, err := m.inputAfter(steps)
	if err != nil {
		return err
	}
	m.spaces = []*space{{
		input: in, loadings: novelty.Components, rotations: novelty.Components,
		Components: &pipeline.Components{Method: noveltyPCA, Mean: novelty.Mean, Variances: novelty.Variances},
	}}
	return nil
}
