package record

// The hub
const (
	// NoReceipts means that a station's hub has stopped giving receipts. Figures: backlog.
	NoReceipts Code = "no_receipts"
	// MessageMalformed means that the hub set a message aside because it is not what its topic carries.
	MessageMalformed Code = "message_malformed"
	// MessageTooLarge means that the hub set a message aside for its size.
	MessageTooLarge Code = "message_too_large"
	// WrongStation means that the hub set a message aside because it names another station than its topic.
	WrongStation Code = "wrong_station"
	// ResultConflicts means that the hub set a result aside because it has another of that station, store and seq.
	ResultConflicts Code = "result_conflicts"
)
