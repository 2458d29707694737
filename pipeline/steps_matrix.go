package pipeline

import (
	"errors"
	"fmt"
	"math"

	"spectrad/internal/vec"
)

// Scale multiplies each value by its own factor and adds its own offset.
type Scale struct {
	Factor []float64 `json:"factor"`
	Offset []float64 `json:"offset"`
}

// Kind implements Step.
func (*Scale) Kind() string { return "scale" }

// Prepare implements Step.
func (s *Scale) Prepare(in int) (out, scratch int, err error) {
	if err := wantWidth(in, len(s.Factor)); err != nil {
		return 0, 0, err
	}
	return in, 0, wantWidth(in, len(s.Offset))
}

// Apply implements Step.
func (s *Scale) Apply(dst, src, _ []float64) {
	for i, v := range src {
		dst[i] = v*s.Factor[i] + s.Offset[i]
	}
}

func (s *Scale) cost() int { return len(s.Factor) }

func (s *Scale) pullBack(dst, w []float64) float64 {
	for i, v := range w {
		dst[i] += v * s.Factor[i]
	}
	return vec.Dot(w, s.Offset)
}

// Affine multiplies by a matrix and adds an offset. It is the fitted form of
// PCA, PLS, ridge regression and linear discriminants.
type Affine struct {
	// Weights has one row per output, row after row.
	Weights []float64 `json:"weights"`
	Offset  []float64 `json:"offset"`
	// Components are set for a recipe's PCA or PLS.
	Components *Components `json:"components,omitempty"`
}

// Kind implements Step.
func (*Affine) Kind() string { return "affine" }

// Prepare implements Step.
func (a *Affine) Prepare(in int) (out, scratch int, err error) {
	if len(a.Weights) != in*len(a.Offset) {
		return 0, 0, fmt.Errorf("%d weights do not take %d values to %d", len(a.Weights), in, len(a.Offset))
	}
	return len(a.Offset), 0, a.Components.check(in, len(a.Offset))
}

// Apply implements Step.
func (a *Affine) Apply(dst, src, _ []float64) {
	vec.MulVec(dst, a.Weights, src)
	vec.Axpy(1, a.Offset, dst)
}

func (a *Affine) cost() int { return len(a.Weights) }

func (a *Affine) pullBack(dst, w []float64) float64 {
	for i, v := range w {
		vec.Axpy(v, a.Weights[i*len(dst):][:len(dst)], dst)
	}
	return vec.Dot(w, a.Offset)
}

// Sum gives one row to several chains and adds up their outputs.
type Sum struct {
	Branches []Chain `json:"branches"`

	plans []*Plan
}

// Kind implements Step.
func (*Sum) Kind() string { return "sum" }

// Prepare implements Step.
func (s *Sum) Prepare(in int) (out, scratch int, err error) {
	s.plans = make([]*Plan, len(s.Branches))
	for i, branch := range s.Branches {
		if s.plans[i], err = branch.Compile(in); err != nil {
			return 0, 0, err
		}
		if i > 0 && s.plans[i].Out() != out {
			return 0, 0, errors.New("its branches give different numbers of values")
		}
		out = s.plans[i].Out()
		scratch = max(scratch, s.plans[i].Work())
	}
	return out, scratch, nil
}

// Apply implements Step.
func (s *Sum) Apply(dst, src, scratch []float64) {
	clear(dst)
	for _, plan := range s.plans {
		out, _ := plan.Run(src, scratch)
		if out == nil {
			fill(dst, math.NaN())
			return
		}
		vec.Axpy(1, out, dst)
	}
}
