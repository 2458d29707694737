package record

// Products
const (
	// NoSuchProduct means that the instrument has no product of that name or number. Figures: product, products.
	NoSuchProduct Code = "no_such_product"
	// WrongProduct means that the sample looks like another product than the one that was chosen. Figures: product, label.
	WrongProduct Code = "wrong_product"
	// ProductNotRecognised means that the sample was not recognised as a product that the instrument has. Figures: product, label.
	ProductNotRecognised Code = "product_not_recognised"
	// ProductFixedByLot means that the open lot is of another product. Figures: lot, product.
	ProductFixedByLot Code = "product_fixed_by_lot"
	// ControlValueMoved means that the control sample's value has left the interval of its registration. Figures: column.
	ControlValueMoved Code = "control_value_moved"
	// NoMoisture means that a value cannot be put on its moisture basis, since the moisture is not `ok`. Figures: moisture.
	NoMoisture Code = "no_moisture"
)
