package record

// Further spots
const (
	// AnotherSpot means that a further spot of the same sample may well settle the answer. It is a result's `next`.
	AnotherSpot Code = "another_spot"
	// NoSpotAsked means that a scan was marked as a further spot, and the instrument's latest sample asks for none, or no longer.
	NoSpotAsked Code = "no_spot_asked"
)
