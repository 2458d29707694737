package rollout

import (
	"time"

	"spectrad/internal/modelstore"
	"spectrad/internal/record"
)

const (
	// MaxPiece is 44 kB in base 64, which is a third of what AWS IoT Core takes.
	MaxPiece = 32 << 10
	// MinPiece is the least to which pieces shrink while they do not get through.
	MinPiece = 1 << 10
	// MaxOutcomes is how many a station remembers, and so how many a hub from a backup can still learn.
	MaxOutcomes = 16
)

// Dispatch is a hub's message to a station.
type Dispatch struct {
	Schema int `json:"schema"`
	Signed
	// Offset is where Data lies in the model, or how much of the recording the hub has.
	Offset int    `json:"offset,omitempty"`
	Data   []byte `json:"data,omitempty"`
	// Blocking is set if the order holds up a recording, or an order for another instrument.
	Blocking bool `json:"blocking,omitempty"`
}

// Report is a station's message to its hub. It has a Standing or a Transfer.
type Report struct {
	Schema   int       `json:"schema"`
	Station  string    `json:"station"`
	Standing *Standing `json:"standing,omitempty"`
	Transfer *Transfer `json:"transfer,omitempty"`
}

// Standing is what has come of the orders, and which models the station has.
type Standing struct {
	Time time.Time `json:"time"`
	Ledger
	// Rejected is the latest order that was not the hub's for this station, or was out of date.
	Rejected *Outcome `json:"rejected,omitempty"`
	Slots    []Slot   `json:"slots,omitempty"`
}

// Ledger is what a station stores of its orders.
type Ledger struct {
	// Number is that of the last order that was carried out or refused.
	Number   uint64    `json:"number"`
	Outcomes []Outcome `json:"outcomes,omitempty"`
}

// Outcome is what came of an order.
type Outcome struct {
	// ID is the first half of the SHA-256 of the order and its signature.
	ID string `json:"id"`
	// Problem is absent if it was carried out.
	Problem *record.Problem `json:"problem,omitempty"`
}

// Slot has the models of an instrument, or of one of its products.
type Slot struct {
	Instrument string `json:"instrument"`
	Product    string `json:"product,omitempty"`
	modelstore.Models
	// Adjusted is set if the model in use was adjusted or transferred, and did not come from the hub.
	Adjusted bool `json:"adjusted,omitempty"`
}

// Transfer asks for a piece of a model, or brings one of a recording.
type Transfer struct {
	// ID is the order's.
	ID     string `json:"id"`
	Offset int    `json:"offset"`
	// Want is the most bytes of the model to send.
	Want int `json:"want,omitempty"`
	// Digest is the SHA-256 of the recording, which has Size bytes.
	Digest string `json:"digest,omitempty"`
	Size   int    `json:"size,omitempty"`
	Data   []byte `json:"data,omitempty"`
}
