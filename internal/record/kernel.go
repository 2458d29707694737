package record

import (
	"encoding/json"
	"slices"
)

// Kernel is one kernel's entry in a result. Its features and outline are no
// part of it, since a result must stay small enough to publish.
type Kernel struct {
	// ID counts a tray's kernels from 1, from the top down.
	ID int `json:"id"`
	// X and Y are the centre, in pixels from the image's top left corner.
	X float64 `json:"x"`
	Y float64 `json:"y"`
	// Border is set if the image shows only part of the kernel. It is then a
	// bad scan, has no name, and belongs in no lot's fractions.
	Border bool `json:"border,omitempty"`
	// Touching is set if the kernel was split from another object.
	Touching bool   `json:"touching,omitempty"`
	Status   Status `json:"status"`
	Reason   string `json:"reason,omitempty"`
	Cause
	Label      string      `json:"label,omitempty"`
	Value      *float64    `json:"value,omitempty"`
	Candidates []Candidate `json:"candidates,omitempty"`
	Estimate   *Estimate   `json:"estimate,omitempty"`
	// Values is set if the model has several outputs. With several values, it takes the place of Value and Estimate.
	Values Values `json:"values,omitempty"`
}

// KernelBudget is the most bytes that a result's kernels take as JSON. It
// leaves the other fields room within a message of 900 kB.
const KernelBudget = 850_000

// FitKernels returns the entries for a result. Where they would pass
// KernelBudget it gives up detail step by step: the figures, the reasons, their codes, the values' intervals,
// all candidates but the first, that one too, and at last the entries at the end of the list.
func FitKernels(kernels []Kernel) []Kernel {
	kernels = slices.Clone(kernels)
	for _, shorten := range []func(*Kernel){
		func(k *Kernel) { k.Figures = nil },
		func(k *Kernel) { k.Reason = "" },
		func(k *Kernel) { k.Code = "" },
		func(k *Kernel) { k.Values = k.Values.bare() },
		func(k *Kernel) { k.Candidates = k.Candidates[:min(1, len(k.Candidates))] },
		func(k *Kernel) { k.Candidates = nil },
	} {
		if withinBudget(kernels) == len(kernels) {
			return kernels
		}
		for i := range kernels {
			shorten(&kernels[i])
		}
	}
	return kernels[:withinBudget(kernels)]
}

// withinBudget counts the kernels, from the first, that fit.
func withinBudget(kernels []Kernel) int {
	size := len("[]")
	for i, k := range kernels {
		entry, _ := json.Marshal(k) // only a number that is not finite could fail, and no answer has one
		size += len(entry) + len(",")
		if size > KernelBudget {
			return i
		}
	}
	return len(kernels)
}
