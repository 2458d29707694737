package alarm

import (
	"maps"
	"sync"

	"spectrad/internal/record"
)

// window is how many of the latest samples the share of unknown is taken over.
const window = 50

// Tally counts an instrument's answers. It is safe for concurrent use.
type Tally struct {
	mu     sync.Mutex
	totals map[record.Status]uint64
	// latest holds each sample's share of unknown: 0 or 1, or that of a tray's kernels.
	latest []float64
	model  string
}

// Add counts an answer. Another model begins the window anew.
func (t *Tally) Add(answer record.Answer) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.totals == nil {
		t.totals = map[record.Status]uint64{}
	}
	if t.totals[answer.Status]++; answer.Model != t.model {
		t.model, t.latest = answer.Model, nil
	}
	var unknown float64
	switch counts := answer.Counts; {
	case answer.Status == record.BadScan, counts != nil && counts.Kernels == counts.Border:
		return
	case counts != nil:
		unknown = float64(counts.Unnamed[record.Unknown]) / float64(counts.Kernels-counts.Border)
	case answer.Status == record.Unknown:
		unknown = 1
	}
	t.latest = append(t.latest[max(len(t.latest)-window+1, 0):], unknown)
}

// Unknown is the share of unknown in the window. Places not yet filled count as known.
func (t *Tally) Unknown() (share float64) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, unknown := range t.latest {
		share += unknown / window
	}
	return share
}

// Totals counts the results of each status since the station started.
func (t *Tally) Totals() map[record.Status]uint64 {
	t.mu.Lock()
	defer t.mu.Unlock()
	return maps.Clone(t.totals)
}
