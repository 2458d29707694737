package record

import (
	"maps"
	"slices"
)

// LotValue is how a lot stands in one value.
type LotValue struct {
	// Count is how many kernels or samples have the value. Mean and Spread take two.
	Count  int       `json:"count"`
	Mean   *Estimate `json:"mean,omitempty"`
	Spread *Estimate `json:"spread,omitempty"`
	Unit   string    `json:"unit,omitempty"`
	// MoistureBasis is in percent.
	MoistureBasis *float64 `json:"moisture_basis,omitempty"`
	// Verdict holds the mean to the Limits, which are the lot's or its product's.
	Limits  *Limits `json:"limits,omitempty"`
	Verdict Verdict `json:"verdict,omitempty"`
	Reason  string  `json:"reason,omitempty"`
	Cause
}

// Columns lists those of Values in alphabetical order.
func (l Lot) Columns() []string { return slices.Sorted(maps.Keys(l.Values)) }

// Counted is the word for what the lot counts.
func (l Lot) Counted() string {
	if l.Bulk {
		return "samples"
	}
	return "kernels"
}
