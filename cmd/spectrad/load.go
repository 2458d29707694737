package main

import (
	"spectrad/internal/formats"
	"spectrad/internal/spectrum"
)

// termFlags say what a bare table holds. Embed them in a command with `embed:""`.
type termFlags struct {
	Unit     string `placeholder:"U" help:"Unit of the axis, where the file states none: nm or cm-1."`
	Quantity string `placeholder:"Q" help:"What the values are, where the file does not say: reflectance, reflectance%, absorbance, …"`
}

func (f termFlags) options() (formats.Options, error) {
	unit, err := spectrum.ParseUnit(f.Unit)
	if err != nil {
		return formats.Options{}, usageError{err}
	}
	quantity, err := spectrum.ParseQuantity(f.Quantity)
	if err != nil {
		return formats.Options{}, usageError{err}
	}
	return formats.Options{Unit: unit, Quantity: quantity}, nil
}

// loadTable reads what a model is trained on: a table, or a folder of files.
func loadTable(path string, terms termFlags) (*spectrum.Table, error) {
	opts, err := terms.options()
	if err != nil {
		return nil, err
	}
	return formats.ReadTable(path, opts)
}
