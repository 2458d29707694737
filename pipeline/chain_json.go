package pipeline

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"spectrad/models/kernel"
	"spectrad/models/mahalanobis"
	"spectrad/models/neighbours"
	"spectrad/models/network"
	"spectrad/models/svm"
)

// maxNesting limits how many sums may lie within each other.
const maxNesting = 16

// newStep returns an empty step of a kind that a model file may hold.
func newStep(kind string) (Step, error) {
	for _, step := range []Step{
		new(Select), new(Convert), new(Splice), new(SNV), new(MSC), new(MinMax), new(Log), new(Detrend), new(Filter),
		new(Tanh), new(Square), new(Scale), new(Affine), new(Sum), new(Standardise), new(LogDistances), new(Novelty),
		new(ClassDistances), new(NoiseBands), new(Jumps),
		new(kernel.Expansion), new(svm.Model), new(network.Model), new(neighbours.Model), new(mahalanobis.Model),
	} {
		if step.Kind() == kind {
			return step, nil
		}
	}
	return nil, fmt.Errorf("this version of spectrad has no step of kind %q", kind)
}

// MarshalJSON writes the step's kind, and then its state.
func (l Link) MarshalJSON() ([]byte, error) {
	return json.Marshal(struct {
		Name     string `json:"name"`
		Kind     string `json:"kind"`
		Features int    `json:"features,omitempty"`
		State    Step   `json:"state"`
	}{l.Name, l.Step.Kind(), l.Features, l.Step})
}

// UnmarshalJSON reads a chain, and those within it, with one decoder. If each
// link decoded itself, megabytes of weights would be scanned anew at every level.
func (c *Chain) UnmarshalJSON(data []byte) (err error) {
	*c, err = chainReader{json.NewDecoder(bytes.NewReader(data))}.chain(0)
	return err
}

type chainReader struct{ *json.Decoder }

func (r chainReader) chain(nesting int) (c Chain, err error) {
	if nesting > maxNesting {
		return nil, errors.New("its steps are nested too deeply")
	}
	err = r.within('[', func() error {
		link, err := r.link(nesting)
		c = append(c, link)
		return err
	})
	return c, err
}

func (r chainReader) link(nesting int) (l Link, err error) {
	var kind string
	err = r.members(func(key json.Token) (err error) {
		switch key {
		case "name":
			return r.Decode(&l.Name)
		case "kind":
			return r.Decode(&kind)
		case "features":
			return r.Decode(&l.Features)
		case "state":
			l.Step, err = r.step(kind, nesting)
			return err
		}
		return fmt.Errorf("a step has no %q", key)
	})
	return l, err
}

func (r chainReader) step(kind string, nesting int) (Step, error) {
	step, err := newStep(kind)
	if err != nil {
		return nil, err
	}
	sum, isSum := step.(*Sum)
	if !isSum {
		return step, r.Decode(step)
	}
	// The branches are all of a sum's state.
	return sum, r.members(func(json.Token) error {
		return r.within('[', func() error {
			branch, err := r.chain(nesting + 1)
			sum.Branches = append(sum.Branches, branch)
			return err
		})
	})
}

// members calls read for each key of an object. It must take the key's value.
func (r chainReader) members(read func(key json.Token) error) error {
	return r.within('{', func() error {
		key, err := r.Token()
		if err != nil {
			return err
		}
		return read(key)
	})
}

// within calls read for each element of an array or an object, for which null may stand.
func (r chainReader) within(opening json.Delim, read func() error) error {
	token, err := r.Token()
	if err != nil || token == nil {
		return err
	}
	if token != opening {
		return fmt.Errorf("its steps have %v in place of %v", token, opening)
	}
	for r.More() {
		if err := read(); err != nil {
			return err
		}
	}
	_, err = r.Token()
	return err
}
