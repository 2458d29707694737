package analysis

import (
	"fmt"
	"strings"

	"spectrad/models/split"
	"spectrad/pipeline"
)

// input is a row as some pretreatment leaves it: channels, and then the features.
type input struct {
	name      string
	steps     pipeline.Chain
	positions []float64
	features  []string
	// selects is set if a crop or a selection chose among the channels.
	selects bool
}

// pretreatmentOf returns the leading steps of a chain after which each value is still a channel or a feature.
func pretreatmentOf(chain pipeline.Chain) pipeline.Chain {
	for i, link := range chain {
		switch link.Step.(type) {
		case *pipeline.Select, *pipeline.Filter, *pipeline.Convert, *pipeline.Splice, *pipeline.SNV, *pipeline.MSC,
			*pipeline.MinMax, *pipeline.Log, *pipeline.Detrend, *pipeline.Scale, *pipeline.Tanh:
		default:
			return chain[:i]
		}
	}
	return chain
}

func isPretreatment(chain pipeline.Chain) bool { return len(pretreatmentOf(chain)) == len(chain) }

// newInput follows the channels through a pretreatment.
func newInput(steps pipeline.Chain, positions []float64, features []string) (*input, error) {
	in := &input{name: describe(steps), steps: steps, positions: positions, features: features}
	for _, link := range steps {
		switch step := link.Step.(type) {
		case *pipeline.Select:
			if link.Features != len(features) {
				return nil, fmt.Errorf("step %s selects among the features", link.Name)
			}
			in.positions = split.Pick(in.positions, step.Keep)
			in.selects = true
		case *pipeline.Filter:
			var kept []float64
			for i := 0; i < len(in.positions); i += step.Every {
				kept = append(kept, in.positions[i])
			}
			in.positions = kept
		}
	}
	return in, nil
}

func describe(steps pipeline.Chain) string {
	if len(steps) == 0 {
		return "raw"
	}
	var names []string
	for _, link := range steps {
		name := link.Name
		switch step := link.Step.(type) {
		case *pipeline.Filter:
			name = fmt.Sprintf("%s(window %d derivative %d)", name, step.Window, step.Derivative)
		case *pipeline.Tanh:
			name = step.Kind()
		}
		names = append(names, name)
	}
	return strings.Join(names, " > ")
}

func (in *input) width() int { return len(in.positions) + len(in.features) }

// variable gives the cells under "position" and "feature" for one of the values.
func (in *input) variable(j int) (position, feature any) {
	if j < len(in.positions) {
		return in.positions[j], ""
	}
	return nil, in.features[j-len(in.positions)]
}

// runner returns a function that passes a row through a chain. Its result is good until the next call, and nil if a step has none.
func runner(chain pipeline.Chain, width int) (func(row []float64) []float64, error) {
	plan, err := chain.Compile(width)
	if err != nil {
		return nil, err
	}
	work := make([]float64, plan.Work())
	return func(row []float64) []float64 {
		out, _ := plan.Run(row, work)
		return out
	}, nil
}
