package record

import "time"

// LotEntryKind says what an entry did to its lot.
type LotEntryKind string

// The kinds of entry in a lot's history.
const (
	LotReopened   LotEntryKind = "reopened"
	TrayWithdrawn LotEntryKind = "withdrawn"
	KernelsDrawn  LotEntryKind = "drawn"
	// KernelRenamed is an analyst's correction of a name that was given before.
	KernelRenamed LotEntryKind = "renamed"
)

// LotEntry is a line of a lot's history. None is ever changed or removed.
type LotEntry struct {
	Kind   LotEntryKind `json:"kind"`
	Time   time.Time    `json:"time"`
	By     string       `json:"by,omitempty"`
	Reason string       `json:"reason,omitempty"`
	// Store and Seq are those of the tray's result.
	Store string `json:"store,omitempty"`
	Seq   uint64 `json:"seq,omitempty"`
	// Kernels is how many were withdrawn or drawn.
	Kernels int `json:"kernels,omitempty"`
	// Kernel is the number within its tray of one that was renamed, From one name To another.
	Kernel int    `json:"kernel,omitempty"`
	From   string `json:"from,omitempty"`
	To     string `json:"to,omitempty"`
	// Verdict is the one that the lot had until then, if it was closed.
	Verdict Verdict `json:"verdict,omitempty"`
}

// Review sums up the names that an analyst gave to a random sample of a lot's kernels.
type Review struct {
	Rounds int `json:"rounds"`
	// Drawn counts the kernels of the sample. Those of them that are not in Names count against either verdict.
	Drawn int            `json:"drawn"`
	Names map[string]int `json:"names"`
	By    []string       `json:"by,omitempty"`
	// AnyVariety is set if the interval rests on none of the model's rates, and so holds against untrained varieties too.
	AnyVariety bool `json:"any_variety,omitempty"`
}
