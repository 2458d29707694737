package acquire

import (
	"encoding/binary"
	"math"
	"time"

	"spectrad/internal/record"
	"spectrad/internal/spectrum"
)

// Pool has the good spots of the latest sample, for as long as a further one may join them. That sample has its result,
// so nothing waits. As part of the State, it lets a recording or an excerpt begin at the further spot.
type Pool struct {
	Axis     spectrum.Axis     `json:"axis"`
	Quantity spectrum.Quantity `json:"quantity"`
	Spots    []PooledSpot      `json:"spots"`
	Deadline time.Duration     `json:"deadline"`
}

// PooledSpot is a calibrated spot.
type PooledSpot struct {
	// Y has each value's bits, little end first, since JSON has no number for a dead channel.
	Y     []byte  `json:"y"`
	Noise float64 `json:"noise,omitempty"`
}

// OpenAt reports whether a further spot may join the pool, which may be nil.
func (p *Pool) OpenAt(now time.Duration) bool { return p != nil && now < p.Deadline }

const floatBytes = 8

func (s spot) pooled() PooledSpot {
	y := make([]byte, 0, floatBytes*len(s.y))
	for _, v := range s.y {
		y = binary.LittleEndian.AppendUint64(y, math.Float64bits(v))
	}
	return PooledSpot{Y: y, Noise: s.noise}
}

func (s PooledSpot) spot() spot {
	y := make([]float64, len(s.Y)/floatBytes)
	for i := range y {
		y[i] = math.Float64frombits(binary.LittleEndian.Uint64(s.Y[floatBytes*i:]))
	}
	return spot{y: y, noise: s.Noise}
}

// begin starts a sample: from the pool if the command is for a further spot and the pool still stands, and otherwise afresh.
func (s *Scheduler) begin(command record.Command) *piece {
	p := &piece{sample: command.Sample, declared: command.Declared}
	pool := s.Pool
	if command.Replaces == 0 || pool == nil || (!s.Link.Feed && !s.Link.Analyser && !pool.Axis.Equal(s.Link.Device.Axis)) {
		s.Pool = nil
		return p
	}
	p.replaces = command.Replaces
	p.axis = pool.Axis
	p.quantity = pool.Quantity
	for _, earlier := range pool.Spots {
		p.spots = append(p.spots, earlier.spot())
	}
	return p
}

// poolAfter is the pool that a finished sample leaves.
func (s *Scheduler) poolAfter(p *piece, fault *record.Problem) *Pool {
	switch {
	case fault != nil:
		// A faulty further spot may be taken again. Any other sample has dropped the pool as it began.
		return s.Pool
	case p.good() >= s.Settings.MaxSpots:
		return nil
	case s.Waiting != nil && s.Waiting.Replaces != 0:
		// An earlier file has come between a scan and the sample that it was to add to.
		return nil
	}
	pool := &Pool{Axis: p.axis, Quantity: p.quantity, Deadline: s.Now + s.Settings.SpotTimeout}
	for _, taken := range p.spots {
		if taken.fault == nil {
			pool.Spots = append(pool.Spots, taken.pooled())
		}
	}
	return pool
}
