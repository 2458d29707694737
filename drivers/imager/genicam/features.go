package genicam

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
)

func about(feature string, err error) error {
	if err != nil {
		return fmt.Errorf("the camera's feature %s: %w", feature, err)
	}
	return nil
}

// Has reports whether the camera implements a feature. One that it cannot tell
// of counts, so that using it shows what is wrong.
func (f *Features) Has(ctx context.Context, name string) bool {
	e := f.nodes[name]
	return e != nil && f.walk(ctx).holds(e, "pIsImplemented")
}

// Available reports whether the camera has a feature, and offers it as it is now set.
func (f *Features) Available(ctx context.Context, name string) bool {
	return f.Has(ctx, name) && f.walk(ctx).holds(f.nodes[name], "pIsAvailable")
}

// holds reports whether a node's condition is met, or is absent or cannot be told.
func (w *walk) holds(e *element, condition string) bool {
	value, err := w.get(e.property(condition))
	return err != nil || value != 0
}

// Get reads a number, or the code of a choice.
func (f *Features) Get(ctx context.Context, name string) (float64, error) {
	value, err := f.walk(ctx).get(name)
	return value, about(name, err)
}

// Range returns the least and the greatest value of a number. Either may be infinite.
func (f *Features) Range(ctx context.Context, name string) (low, high float64, err error) {
	low, high, err = f.walk(ctx).limits(name)
	return low, high, about(name, err)
}

// SetNumber writes a number that is within the feature's range.
func (f *Features) SetNumber(ctx context.Context, name string, value float64) error {
	return about(name, f.walk(ctx).set(name, value))
}

// Choices lists the entries of a choice that the camera offers now.
func (f *Features) Choices(ctx context.Context, name string) (names []string) {
	e := f.nodes[name]
	if e == nil {
		return nil
	}
	for _, entry := range e.all("EnumEntry") {
		if w := f.walk(ctx); w.holds(entry, "pIsImplemented") && w.holds(entry, "pIsAvailable") {
			names = append(names, entry.Name)
		}
	}
	return names
}

// Set gives a feature a value as people write it: a number, the name of an
// entry, or true or false. A feature that has the value already is left alone,
// since cameras lock many of them.
func (f *Features) Set(ctx context.Context, name, text string) error {
	value, err := f.meaning(ctx, name, text)
	if err != nil {
		return about(name, err)
	}
	if now, err := f.Get(ctx, name); err == nil && now == value {
		return nil
	}
	low, high, err := f.Range(ctx, name)
	if err != nil {
		return err
	}
	if value < low || value > high {
		return about(name, fmt.Errorf("%s is not from %g to %g", text, low, high))
	}
	return f.SetNumber(ctx, name, value)
}

func (f *Features) meaning(ctx context.Context, name, text string) (float64, error) {
	e := f.nodes[name]
	if e == nil {
		return 0, errors.New("there is none of that name")
	}
	word := strings.ToLower(text)
	switch {
	case e.kind() == "Enumeration":
		choices := f.Choices(ctx, name)
		for _, entry := range e.all("EnumEntry") {
			if strings.EqualFold(entry.Name, text) && slices.Contains(choices, entry.Name) {
				return parseNumber(entry.property("Value"))
			}
		}
		return 0, fmt.Errorf("it cannot be %s, only %s", text, strings.Join(choices, ", "))
	case word == "true":
		return parseNumber(cmp.Or(e.property("OnValue"), "1"))
	case word == "false":
		return parseNumber(cmp.Or(e.property("OffValue"), "0"))
	}
	return parseNumber(text)
}

// Run carries out a command, and sends it through port.
func (f *Features) Run(ctx context.Context, name string, port Port) error {
	w := f.walk(ctx)
	w.port = port
	e, err := w.node(name)
	if err != nil {
		return about(name, err)
	}
	value, err := w.operand(e, "CommandValue", 1)
	if err != nil {
		return about(name, err)
	}
	return about(name, w.set(name, value))
}

func (w *walk) limits(name string) (low, high float64, err error) {
	e, err := w.node(name)
	if err != nil {
		return 0, 0, err
	}
	low, high = math.Inf(-1), math.Inf(1)
	if inner := e.property("pValue"); inner != "" {
		if low, high, err = w.limits(inner); err != nil {
			return 0, 0, err
		}
	}
	if isConverter(e) {
		return w.convertLimits(e, low, high)
	}
	if low, err = w.operand(e, "Min", low); err != nil {
		return 0, 0, err
	}
	high, err = w.operand(e, "Max", high)
	return low, high, err
}

func (w *walk) convertLimits(e *element, low, high float64) (float64, float64, error) {
	if math.IsInf(low, 0) || math.IsInf(high, 0) {
		return math.Inf(-1), math.Inf(1), nil
	}
	low, err := w.formula(e, e.property("FormulaFrom"), "TO", low)
	if err != nil {
		return 0, 0, err
	}
	high, err = w.formula(e, e.property("FormulaFrom"), "TO", high)
	if err != nil {
		return 0, 0, err
	}
	return min(low, high), max(low, high), nil
}
