// Package ocean simulates an Ocean Insight USB spectrometer, behind the
// bulk-transfer interface that its driver uses.
//
// Its serial number, calibration terms and cooling time are made up, since no
// public source shows a real unit's.
package ocean

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"spectrad/drivers/link"
	"spectrad/simulators"
)

const (
	vendor = 0x2457

	commandsOut = 0x01
	repliesIn   = 0x81
	spectraIn   = 0x82
)

// endpoint is the packets that wait for the host.
type endpoint struct {
	packets [][]byte
	halted  bool
}

var _ link.Bus = (*Unit)(nil)

// Devices lists the unit. It has no serial number in its descriptor, and comes
// back on another port after each disconnection.
func (u *Unit) Devices(wanted uint16) ([]link.USBDevice, error) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if wanted != vendor || u.off {
		return nil, nil
	}
	plugged := u.plugged
	return []link.USBDevice{{Product: u.model.product, Port: fmt.Sprintf("1-%d", plugged%4+1), Open: func() (link.Bulk, error) {
		h := &handle{unit: u, plugged: plugged}
		return h, h.locked(h.claim)
	}}}, nil
}

// queue cuts data into packets. The caller holds the lock.
func (u *Unit) queue(address byte, data []byte) {
	e := u.endpoints[address]
	e.packets = slices.AppendSeq(e.packets, slices.Chunk(data, u.packetSize(address)))
	u.changed.Broadcast()
}

func (u *Unit) packetSize(address byte) int {
	switch {
	case address == spectraIn && !u.fullSpeed:
		return 512
	case address == spectraIn, address == repliesIn, address == commandsOut:
		return 64
	}
	return 0
}

// handle is a host's claim on the unit.
type handle struct {
	unit    *Unit
	plugged int
}

// locked runs f unless the unit has been unplugged since it was listed.
func (h *handle) locked(f func() error) error {
	h.unit.mu.Lock()
	defer h.unit.mu.Unlock()
	if h.plugged != h.unit.plugged {
		return link.ErrUnplugged
	}
	return f()
}

func (h *handle) claim() error {
	u := h.unit
	if u.claimed {
		return errors.New("the simulated unit is busy")
	}
	u.claimed = true
	u.requests = 0
	if u.view.Has(simulators.Leftover) {
		u.queue(repliesIn, u.slot(3))
		u.queue(u.model.spectraAt(), u.previous[len(u.previous)/2:])
	}
	u.waitsForTrigger = u.waitsForTrigger || u.view.Has(triggered)
	return nil
}

func (h *handle) Transfer(ctx context.Context, address byte, p []byte) (n int, err error) {
	u := h.unit
	defer context.AfterFunc(ctx, func() {
		u.mu.Lock()
		defer u.mu.Unlock()
		u.changed.Broadcast()
	})()
	err = h.locked(func() error {
		switch {
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case address == commandsOut && len(p) > 0:
			n = len(p)
			u.execute(p)
			return nil
		case u.endpoints[address] == nil:
			return fmt.Errorf("there is no endpoint %#02x to read", address)
		}
		n, err = h.receive(ctx, address, p)
		return err
	})
	return n, err
}

// receive ends a transfer as a host controller does: at a short packet or a full buffer.
func (h *handle) receive(ctx context.Context, address byte, p []byte) (n int, err error) {
	u := h.unit
	for e := u.endpoints[address]; n < len(p); {
		switch {
		case h.plugged != u.plugged:
			return n, link.ErrUnplugged
		case e.halted:
			return n, link.ErrHalted
		case len(e.packets) > 0:
			packet := e.packets[0]
			e.packets = e.packets[1:]
			if len(packet) > len(p)-n {
				return n, link.ErrOverflow
			}
			n += copy(p[n:], packet)
			if len(packet) < u.packetSize(address) {
				return n, nil
			}
		case ctx.Err() != nil:
			return n, context.Cause(ctx)
		default:
			u.changed.Wait()
		}
	}
	return n, nil
}

func (h *handle) PacketSize(address byte) int {
	h.unit.mu.Lock()
	defer h.unit.mu.Unlock()
	return h.unit.packetSize(address)
}

func (h *handle) ClearHalt(address byte) error {
	return h.locked(func() error {
		if e := h.unit.endpoints[address]; e != nil {
			e.halted = false
		}
		return nil
	})
}

func (h *handle) Reset() error {
	return h.locked(func() error {
		h.unit.powerUp()
		return nil
	})
}

func (h *handle) Close() error {
	return h.locked(func() error {
		h.unit.claimed = false
		return nil
	})
}
