package simulators

import "spectrad/internal/record"

// Moving is the fault of a sample that does not lie still.
var Moving = moving

// InPlace returns what lies before the instrument and, for a sample, its place
// in the source, counted from 0. An imager draws its picture from that.
func (b *Bench) InPlace() (target record.Target, sample int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.target, max(b.advanced-1, 0) % len(b.samples)
}
