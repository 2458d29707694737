package station

import (
	"fmt"

	"spectrad/internal/config"
	"spectrad/internal/connect/plc"
	"spectrad/internal/record"
	"spectrad/pipeline"
)

// productNumbered gives the choice that a PLC's number stands for. 0 stands for the present one, and gives no name.
func (u *unit) productNumbered(number uint16) (string, error) {
	products := u.models.Products()
	switch {
	case number == 0:
		return "", nil
	case number == plc.Recognise:
		return config.Recognise, nil
	case int(number) > len(products):
		return "", record.Problemf(record.NoSuchProduct, "there is no product number %d: `spectrad product` lists the %d that there are",
			number, len(products)).With(record.Figures{"product": fmt.Sprint(number), "products": append([]string{}, products...)})
	}
	return products[number-1], nil
}

// modelOf is the model in use for a product. It is nil if there is no such product, or it is left to the recogniser.
func (u *unit) modelOf(name string) *pipeline.Model {
	product, _ := u.models.Product(name)
	return product.Lead()
}

// columnsOf lists a product's values in the order of the PLC's registers.
func (u *unit) columnsOf(product string) []string { return u.modelOf(product).ValueOutputs().Targets() }

// lotTermsForPLC names an order's product, and its classes and values as that product's model does.
func (u *unit) lotTermsForPLC(asked plc.LotOrder) (record.LotTerms, error) {
	product, err := u.productNumbered(asked.Product)
	if err != nil {
		return record.LotTerms{}, err
	}
	terms, err := asked.Terms(u.modelOf(product))
	terms.Product = product
	return terms, err
}
