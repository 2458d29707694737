package imager

import (
	"context"
	"math/rand/v2"
	"net/netip"
	"time"

	"spectrad/drivers/link"
	"spectrad/simulators"
)

const (
	// readout is the time from the end of an exposure to its frame.
	readout = 8 * time.Millisecond
	// Under the fault loss, one packet in lossOdds is dropped.
	lossOdds = 50
	// doubleLag lets the driver move on to the next band before the extra frame of a doubled trigger comes.
	doubleLag = 5 * time.Millisecond
)

// frame is a picture on its way.
type frame struct {
	id                    uint64
	stamp                 uint64
	format, width, height uint32
	pixels                []byte
	shot                  simulators.Shot

	to         netip.AddrPort
	packetSize int
	// first is the number of the first packet that is still to be sent.
	first int
}

// acquire takes a frame for each trigger.
func (c *camera) acquire(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-c.triggers:
		}
		exposing, abort := context.WithCancel(ctx)
		first := c.expose(exposing, abort)
		var second *frame
		if first != nil && first.shot.Has(double) {
			second = c.expose(exposing, abort)
		}
		c.deliver(first)
		if second != nil && link.Pause(exposing, doubleLag) == nil {
			c.deliver(second)
		}
		abort()
	}
}

// expose returns nil if the exposure is aborted, or the tray cannot be read.
func (c *camera) expose(ctx context.Context, abort context.CancelFunc) *frame {
	c.mu.Lock()
	c.abort = abort
	c.lastID = following(c.lastID)
	f := &frame{
		id: c.lastID, stamp: c.clock(), format: c.register(atFormat), width: c.register(atWidth), height: c.register(atHeight),
		to:         netip.AddrPortFrom(netip.AddrFrom4([4]byte(c.memory[atStreamHost:])), uint16(c.register(atStreamPort))),
		packetSize: int(c.register(atPacketSize) & 0xFFFF),
	}
	// The stream goes to nobody but whoever controls the camera.
	wanted := f.to.Addr() == c.controller.Addr().Unmap()
	exposure := time.Duration(c.register(atLines)) * lineTime
	if c.announced != 0 {
		f.stamp = c.announced
		f.first = 1
		c.announced = 0
	}
	c.mu.Unlock()

	counts, shot, err := c.sensor.expose(exposure)
	if err != nil || !wanted {
		return nil
	}
	f.shot = shot
	f.pixels = encodePixels(counts, f.format)
	if shot.Has(earlyLeader) {
		c.mu.Lock()
		c.send(f, 0, 0)
		c.mu.Unlock()
		f.first = 1
	}
	if c.bench.Wait(ctx, exposure+readout) != nil {
		return nil
	}
	return f
}

// following is the next frame's number. One of 16 bits is never 0.
func following(id uint64) uint64 {
	if uint16(id+1) == 0 {
		return id + 2
	}
	return id + 1
}

// announce sends the leader of the frame after f, long before its trigger.
func (c *camera) announce(f frame) {
	c.announced = c.clock()
	f.id = following(f.id)
	f.stamp = c.announced
	c.send(&f, 0, 0)
}

// deliver sends a frame, or acts out the fault that strikes it.
func (c *camera) deliver(f *frame) {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case f == nil:
		return
	case f.shot.Has(simulators.Stall):
		c.ignored = c.controller
		c.release()
		return
	case f.shot.Has(simulators.Disconnect):
		c.powerUp()
		return
	case f.shot.Has(simulators.Wide):
		f.width *= 2
		f.pixels = append(f.pixels, f.pixels...)
	case f.shot.Has(simulators.Freeze) && c.sent != nil:
		f.pixels = c.sent.pixels
	case f.shot.Has(simulators.Stale) && c.sent != nil && c.sent.to == f.to:
		c.send(c.sent, 0, c.sent.trailer())
	}
	c.sent = f
	if f.shot.Has(deadTime) {
		c.deaf = time.Now().Add(recovery)
	}
	if f.shot.Has(leaderAhead) {
		defer c.announce(*f)
	}
	if !f.shot.Has(simulators.Split) {
		c.send(f, f.first, f.trailer())
		return
	}
	for number := f.trailer() - 1; number >= 0; number-- {
		c.send(f, number, number)
	}
	c.send(f, f.trailer(), f.trailer())
}

func (c *camera) resend(id uint64, first, last int) {
	if c.sent != nil && c.sent.number() == id && !c.has(noResend) {
		c.counts.Resends++
		c.send(c.sent, first, min(last, c.sent.trailer()))
	}
}

func (c *camera) send(f *frame, first, last int) {
	if f.shot.Has(simulators.Truncate) {
		last = min(last, f.trailer()/2)
	}
	packet := make([]byte, 0, f.packetSize)
	for number := first; number <= last; number++ {
		c.packets++
		if f.shot.Has(loss) && rand.New(rand.NewPCG(uint64(c.packets), 1)).IntN(lossOdds) == 0 {
			continue
		}
		_, _ = c.conn.WriteToUDPAddrPort(f.packet(packet, number), f.to) // a datagram may be lost
	}
}

// number is the frame's id as it is sent.
func (f *frame) number() uint64 {
	if f.shot.Has(extended) {
		return f.id
	}
	return f.id & 0xFFFF
}

// room is the number of pixel bytes in a packet.
func (f *frame) room() int {
	if f.shot.Has(extended) {
		return f.packetSize - 48
	}
	return f.packetSize - 36
}

// trailer is the number of the last packet.
func (f *frame) trailer() int { return (len(f.pixels)-1)/f.room() + 2 }

func (f *frame) packet(out []byte, number int) []byte {
	kind := uint32(3)
	switch number {
	case 0:
		kind = 1
	case f.trailer():
		kind = 2
	}
	if f.shot.Has(extended) {
		out = wire.AppendUint32(wire.AppendUint64(wire.AppendUint32(append(out, 0, 0, 0, 0), (0x80|kind)<<24), f.id), uint32(number))
	} else {
		out = wire.AppendUint32(wire.AppendUint32(out, uint32(f.number())), kind<<24|uint32(number))
	}
	switch kind {
	case 1:
		out = wire.AppendUint64(wire.AppendUint32(out, 1), f.stamp)
		for _, word := range []uint32{f.format, f.width, f.height, 0, 0, 0} {
			out = wire.AppendUint32(out, word)
		}
		return out
	case 2:
		return wire.AppendUint32(wire.AppendUint32(out, 1), f.height)
	}
	rest := f.pixels[(number-1)*f.room():]
	return append(out, rest[:min(f.room(), len(rest))]...)
}
