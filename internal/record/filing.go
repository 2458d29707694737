package record

// Filing says on whose account a sample is measured. It travels with the scan,
// so that the result is filed however the sample comes to an end.
type Filing struct {
	Consignment string `json:"consignment,omitempty"`
	Operator    string `json:"operator,omitempty"`
	// Trigger is the number under which a PLC asked for the sample.
	Trigger uint16 `json:"trigger,omitempty"`
}
