// Package receipt is the exchange by which a hub vouches for a station's results, and the station's side of it.
//
// The station asks and the hub answers, both through the broker. A receipt counts only as the answer to a query that is
// still open, so one that was retained, delayed or meant for another store moves nothing. It also counts only for
// results whose checksums it adds up rightly, so other results under the same numbers do not pass for these.
package receipt

import (
	"hash/crc32"

	"spectrad/internal/record"
)

// The limits of a query and of a receipt.
const (
	MaxStores = 256
	// MaxSpans holds for all of a message's ranges together.
	MaxSpans = 500
	// MaxChecked is the most results that one receipt vouches for.
	MaxChecked = 4096
)

// Query asks the hub for a receipt. It follows, through the broker, the results that it asks about.
type Query struct {
	Schema  int    `json:"schema"`
	Station string `json:"station"`
	ID      string `json:"id"`
	// HasHub is set if the station keeps its results until they have a receipt.
	HasHub bool `json:"has_hub"`
	// Stores lists the earlier stores of which the station holds results, and then its present one.
	Stores []Holding `json:"stores"`
}

// Holding is what a station says of one store.
type Holding struct {
	Store string `json:"store"`
	// Sent is the last seq that the broker has taken.
	Sent uint64 `json:"sent"`
	// Gone lists those that the hub said it lacks, and that the station no longer has.
	Gone Spans `json:"gone,omitempty"`
	// Check is a run of results that the station holds, and wants a receipt for.
	Check *record.Span `json:"check,omitempty"`
}

// Receipt is the hub's answer, given after its commit. One without an ID only invites a query.
type Receipt struct {
	Schema  int    `json:"schema"`
	Station string `json:"station"`
	ID      string `json:"id,omitempty"`
	// Retired tells the station to wait for no more receipts.
	Retired bool `json:"retired,omitempty"`
	// Stores are those of the query, in its order.
	Stores []Standing `json:"stores,omitempty"`
}

// Standing is how far the hub has one store.
type Standing struct {
	Store string `json:"store"`
	// Through is the seq up to which every result is archived, or is known to be gone.
	Through uint64 `json:"through"`
	// Missing lists the first of those that the hub waits for.
	Missing Spans `json:"missing,omitempty"`
	// Checked counts the results that the hub has, without a gap, from the start of the query's Check. Sum adds up their Checksums.
	Checked uint64 `json:"checked,omitempty"`
	Sum     uint64 `json:"sum,omitempty"`
}

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// Checksum is the CRC-32C of a result as it is published.
func Checksum(result []byte) uint64 { return uint64(crc32.Checksum(result, castagnoli)) }
