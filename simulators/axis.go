package simulators

import "spectrad/internal/spectrum"

// Axis is that of the source, for an instrument that covers whatever range it is asked to.
func (b *Bench) Axis() spectrum.Axis { return b.axis }
