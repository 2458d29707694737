package record

// A hub's orders
const (
	// OrderNotSigned means that an order is not signed, for this station, with the key that its configuration names.
	OrderNotSigned Code = "order_not_signed"
	// OrderOutdated means that the station has had an order with the same number or a later one.
	OrderOutdated Code = "order_outdated"
	// OrderNotAllowed means that the station's configuration does not allow that kind of order.
	OrderNotAllowed Code = "order_not_allowed"
	// OrderFailed means that an order could not be carried out, for a reason without a code of its own.
	OrderFailed Code = "order_failed"
	// OwnAdjustment means that an order would displace a model that was adjusted or transferred at the station.
	OwnAdjustment Code = "own_adjustment"
	// TransferDamaged means that a model or a recording does not have the SHA-256 that it was sent under.
	TransferDamaged Code = "transfer_damaged"
	// RecordingTooLarge means that a result's recording is more than a station sends to its hub.
	RecordingTooLarge Code = "recording_too_large"
	// WrongHubKey means that a hub's data folder lacks the key with which its archive's orders are signed.
	WrongHubKey Code = "wrong_hub_key"
)
