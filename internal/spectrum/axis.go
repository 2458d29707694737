// Package spectrum holds values that know their units: axes, quantities,
// spectra and tables of spectra.
package spectrum

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
)

// Unit is the unit of an axis. The zero value means that none was stated.
type Unit string

// The units of an axis.
const (
	Nanometre  Unit = "nm"
	Wavenumber Unit = "cm-1"
)

// ParseUnit reads a unit as users type it. An empty text is the unstated unit.
func ParseUnit(text string) (Unit, error) {
	unit := Unit(strings.ToLower(strings.TrimSpace(text)))
	if unit != "" && unit != Nanometre && unit != Wavenumber {
		return "", fmt.Errorf("unknown unit %q: use nm or cm-1", text)
	}
	return unit, nil
}

// Axis gives the position of each channel. X strictly rises or strictly falls.
type Axis struct {
	Unit Unit      `json:"unit,omitempty"`
	X    []float64 `json:"x"`
}

// Even returns n channels, step apart, starting at first.
func Even(unit Unit, first, step float64, n int) Axis {
	x := make([]float64, n)
	for i := range x {
		x[i] = first + float64(float64(i)*step)
	}
	return Axis{Unit: unit, X: x}
}

// Len is the number of channels.
func (a Axis) Len() int { return len(a.X) }

// Rising reports whether the positions grow with the channel number.
func (a Axis) Rising() bool { return len(a.X) < 2 || a.X[0] < a.X[len(a.X)-1] }

// Range returns the lowest and highest position of an axis that has channels.
func (a Axis) Range() (low, high float64) {
	first, last := a.X[0], a.X[len(a.X)-1]
	return min(first, last), max(first, last)
}

// Equal reports whether both axes have the same unit and exactly the same positions.
func (a Axis) Equal(b Axis) bool { return a.Unit == b.Unit && slices.Equal(a.X, b.X) }

// String describes the axis for a message, as in "350–2500 nm (2151 channels)".
func (a Axis) String() string {
	if len(a.X) == 0 {
		return "no channels"
	}
	low, high := a.Range()
	span := strings.TrimSpace(fmt.Sprintf("%.6g–%.6g %s", low, high, a.Unit))
	return fmt.Sprintf("%s (%d channels)", span, len(a.X))
}

// Validate checks that the axis has channels, all finite and in one direction.
func (a Axis) Validate() error {
	if len(a.X) == 0 {
		return errors.New("the axis has no channels")
	}
	rising := a.Rising()
	for i, x := range a.X {
		if math.IsNaN(x) || math.IsInf(x, 0) {
			return fmt.Errorf("channel %d of the axis is not a finite number", i+1)
		}
		if i > 0 && (x == a.X[i-1] || x > a.X[i-1] != rising) {
			return fmt.Errorf("the axis must only rise or only fall, but %g follows %g", x, a.X[i-1])
		}
	}
	return nil
}

// In returns the same channels, in the same order, in another unit.
func (a Axis) In(unit Unit) (Axis, error) {
	if a.Unit == unit {
		return a, nil
	}
	if a.Unit == "" || unit == "" {
		return Axis{}, errors.New("an axis cannot be converted unless both units are stated")
	}
	x := make([]float64, len(a.X))
	for i, v := range a.X {
		if v <= 0 {
			return Axis{}, fmt.Errorf("%g %s has no equivalent in %s", v, a.Unit, unit)
		}
		x[i] = 1e7 / v
	}
	return Axis{Unit: unit, X: x}, nil
}
