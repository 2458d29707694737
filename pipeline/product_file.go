package pipeline

import (
	"bytes"
	"encoding/json"
	"errors"
	"reflect"
)

// productMagic begins the form of a product. Its terms, its panel, its recogniser and its rival follow, each behind its length.
const productMagic = "spectrad product 1\n"

// Bytes is the form in which a recording keeps the product. That of one without terms is its panel's.
func (p Product) Bytes() []byte {
	if reflect.ValueOf(p.ProductTerms).IsZero() {
		return p.Models.Bytes()
	}
	terms, _ := json.Marshal(p.ProductTerms) // the configuration admits only finite numbers
	return joinParts(productMagic, terms, p.Models.Bytes(), p.Recogniser.Bytes(), p.Rival.Bytes())
}

// HasTerms reports whether what Bytes gave is more than a panel.
func HasTerms(data []byte) bool { return bytes.HasPrefix(data, []byte(productMagic)) }

// LoadProduct reads what Bytes gave.
func LoadProduct(data []byte) (Product, error) {
	rest, hasTerms := bytes.CutPrefix(data, []byte(productMagic))
	if !hasTerms {
		models, err := LoadPanel(data)
		return Product{Models: models}, err
	}
	parts, err := splitParts(rest)
	if err != nil {
		return Product{}, err
	}
	var p Product
	var panels [3]Panel
	if len(parts) != 1+len(panels) || json.Unmarshal(parts[0], &p.ProductTerms) != nil {
		return Product{}, damaged(errors.New("its product cannot be read"))
	}
	for i := range panels {
		if panels[i], err = LoadPanel(parts[1+i]); err != nil {
			return Product{}, err
		}
	}
	p.Models = panels[0]
	p.Recogniser = panels[1].Lead()
	p.Rival = panels[2].Lead()
	return p, nil
}
