package simulators

import (
	"spectrad/internal/record"
	"spectrad/internal/spectrum"
)

// Axis is that of the source, for an instrument that covers whatever range it is asked to.
func (b *Bench) Axis() spectrum.Axis { return b.axis }

// Showing says what is in place, and its name if that is a sample.
func (b *Bench) Showing() (target record.Target, name string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.target == record.Sample {
		name = b.current().name
	}
	return b.target, name
}
