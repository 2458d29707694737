package config

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"spectrad/internal/spectrum"
)

// Recognise is the choice of product that leaves it to the recogniser.
const Recognise = "auto"

// A station holds every product's model in memory, and every result repeats the name.
const (
	maxProducts    = 64
	maxProductName = 64
)

// Product is one kind of goods that an instrument measures.
type Product struct {
	Name     string `toml:"name" required:"true" example:"'wheat'" doc:"Names the product in results and commands: up to 64 bytes."`
	Model    Path   `toml:"model" required:"true" example:"'wheat.model'" doc:"The model that judges it."`
	Label    string `toml:"label" example:"'wheat'" doc:"The recogniser's class for it, if that is not its name."`
	Moisture string `toml:"moisture" default:"'moisture'" doc:"The model's value, in percent, by which others are put on a moisture basis."`

	Values []ProductValue `toml:"value" doc:"How one of the model's values is reported, and what is allowed of it."`
}

// ProductValue has a product's terms for one value.
type ProductValue struct {
	Name         string   `toml:"name" required:"true" example:"'protein'" doc:"The column that the model was trained on."`
	Min          *float64 `toml:"min" example:"11.5" doc:"The least that conforms, on the basis that is reported."`
	Max          *float64 `toml:"max" example:"14" doc:"The most that conforms."`
	Basis        *float64 `toml:"moisture_basis" example:"12" range:"0,99" doc:"Report it at this moisture, in percent. 0 is dry matter. Without it, as the model gives it."`
	TrainedBasis *float64 `toml:"trained_basis" example:"0" range:"0,99" doc:"The moisture basis of the model's reference values, if they were not as measured."`
}

func (in *Instrument) resolveProducts() error {
	switch {
	case in.Products != nil && in.Model != "":
		return errors.New("it has both a model and products: give each product its model, and remove the instrument's")
	case in.Products == nil && in.Recogniser != "":
		return errors.New("it has a recogniser and no products: add an [[instrument.product]] for each")
	case in.Recogniser != "" && in.Capabilities().TakesPictures:
		return errors.New("a recogniser judges one spectrum, and this instrument takes pictures: remove it")
	case len(in.Products) > maxProducts:
		return fmt.Errorf("it has %d products, and the limit is %d", len(in.Products), maxProducts)
	}
	named := map[string]bool{}
	for i := range in.Products {
		product := &in.Products[i]
		if err := product.resolve(in.Capabilities().TakesPictures); err != nil {
			return fmt.Errorf("product %q: %w", product.Name, err)
		}
		if named[spectrum.Fold(product.Name)] {
			return fmt.Errorf("two products are named %q", product.Name)
		}
		named[spectrum.Fold(product.Name)] = true
	}
	return nil
}

func (p *Product) resolve(takesPictures bool) error {
	p.Name = strings.TrimSpace(p.Name)
	if p.Label == "" {
		p.Label = p.Name
	}
	switch {
	case p.Name == "" || len(p.Name) > maxProductName || strings.ContainsFunc(p.Name, func(r rune) bool { return !strconv.IsGraphic(r) }):
		return fmt.Errorf("its name must be printable, and have from 1 to %d bytes", maxProductName)
	case spectrum.SameName(p.Name, Recognise):
		return errors.New("that name stands for the recogniser's choice: give it another")
	case takesPictures && p.Values != nil:
		return errors.New("a tray has no value of its own: remove the value sections, and limit a lot's mean instead")
	}
	for _, value := range p.Values {
		if err := value.check(); err != nil {
			return fmt.Errorf("value %q: %w", value.Name, err)
		}
	}
	return nil
}

func (v ProductValue) check() error {
	for _, limit := range []*float64{v.Min, v.Max} {
		if limit != nil && (math.IsNaN(*limit) || math.IsInf(*limit, 0)) {
			return errors.New("min and max must be finite: leave out one that is not wanted")
		}
	}
	switch {
	case v.Min != nil && v.Max != nil && *v.Min >= *v.Max:
		return errors.New("min must be below max")
	case v.TrainedBasis != nil && v.Basis == nil:
		return errors.New("trained_basis needs a moisture_basis to report it on")
	}
	return nil
}
