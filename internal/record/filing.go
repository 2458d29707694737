package record

// Filing says on whose account a sample is measured. It travels with the scan,
// so that the result is filed however the sample comes to an end.
type Filing struct {
	Consignment string `json:"consignment,omitempty"`
	Operator    string `json:"operator,omitempty"`
	// Trigger is the number under which a PLC asked for the sample.
	Trigger uint16 `json:"trigger,omitempty"`
	// ForProduct is the choice of product under which the sample is to be judged. It is not recorded, since the product that judges is.
	ForProduct string `json:"-"`
	// Ticket is the running station's key to all else that the sample was admitted with, or zero.
	// It is not recorded, so no measurement may depend on it.
	Ticket uint64 `json:"-"`
}
