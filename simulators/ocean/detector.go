package ocean

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"time"

	"spectrad/simulators"
)

const (
	// fullWell is the raw count at which a pixel is full.
	fullWell = 62000
	// With x counts above the offset on a scale of 65535, a pixel shows only
	// 1 − droop·x of its light, which is 3% less at 70% of full scale.
	droop  = 6.5e-7
	offset = 1530

	storedSetPoint = -5.0
	ambient        = 24.0
)

func (u *Unit) serial() string {
	if u.view.Has(simulators.Swap) {
		return "SIM00002"
	}
	return Serial
}

// spectraAt is the endpoint for spectra.
func (m model) spectraAt() byte {
	if m.binary {
		return repliesIn
	}
	return spectraIn
}

// slot returns the reply for an EEPROM slot.
func (u *Unit) slot(n byte) []byte {
	var text string
	switch blanked := u.view.Has(blank); {
	case n == 0:
		text = u.serial()
	case n <= 4:
		text = fmt.Sprintf("%.7E", u.model.fit[n-1])
	case blanked, n == 16, n > 17:
		return append([]byte{0x05, n}, bytes.Repeat([]byte{0xFF}, 15)...)
	case n == 6:
		text = "1.000000"
	case n == 7:
		text = fmt.Sprint(-droop)
	case n == 14:
		text = "2.0"
	case n == 17:
		reply := binary.LittleEndian.AppendUint16([]byte{0x05, n, 1, 1}, 1<<16+10*storedSetPoint)
		reply = binary.LittleEndian.AppendUint16(reply, fullWell)
		if u.model.flame {
			reply = append(reply, 0xAB, 0xCD) // not part of its 16-bit field
		}
		return append(reply, make([]byte, 17-len(reply))...)
	default:
		text = "0"
	}
	// What follows the zero is garbage on a real unit.
	return append([]byte{0x05, n}, (text + "\x00" + "7e9\xa5garbage\x01\x02\x03\x04")[:15]...)
}

// integration is a spectrum that the detector has taken.
type integration struct {
	exposure time.Duration
	counts   []float64
}

// request notes that a spectrum was asked for. It is sent even if the host has
// gone by then. The caller holds the lock.
func (u *Unit) request() {
	u.requests++
	if u.waitsForTrigger || (u.requests <= 2 && u.view.Has(coldStart)) {
		return
	}
	u.owed++
	if u.owed == 1 {
		powered := u.powered
		u.running.Go(func() { u.deliver(powered) })
	}
}

func (u *Unit) deliver(powered context.Context) {
	u.mu.Lock()
	defer u.mu.Unlock()
	for powered.Err() == nil && u.owed > 0 {
		shot, oldest := u.integrate()
		u.mu.Unlock()
		_ = u.bench.Wait(powered, oldest.exposure) // looked at below, under the lock
		u.mu.Lock()
		if powered.Err() == nil {
			u.owed--
			u.send(shot, oldest.counts)
			u.executeDeferred()
		}
	}
}

// integrate takes a spectrum and returns an older one. The detector runs freely,
// so it is one ahead of the host, or two under the fault Stale.
func (u *Unit) integrate() (simulators.Shot, integration) {
	shot := u.view.Expose(u.exposure)
	target := ambient
	if u.cooling && !shot.Has(simulators.Cooler) {
		target = u.setPoint
	}
	u.temperature += (target - u.temperature) / 5
	if shot.Has(warm) {
		u.temperature = ambient
	}
	counts := u.view.ArrayCounts(shot, u.exposure, u.lampLine || !u.lampWired || shot.Has(simulators.NoShutter))
	if !shot.Has(blank) {
		for i, c := range counts {
			counts[i] = (offset + (c-offset)/(1+droop*max(c-offset, 0))) * fullWell / simulators.FullScale
		}
	}
	depth := 1
	if shot.Has(simulators.Stale) {
		depth = 2
	}
	u.ahead = append(u.ahead, integration{u.exposure, counts})
	if len(u.ahead) <= depth {
		return shot, u.ahead[0]
	}
	oldest := u.ahead[len(u.ahead)-1-depth]
	u.ahead = u.ahead[len(u.ahead)-depth:]
	return shot, oldest
}

func (u *Unit) send(shot simulators.Shot, counts []float64) {
	if !shot.Has(simulators.Freeze) || u.previous == nil {
		u.previous = u.encode(shot, counts)
	}
	data := u.previous
	switch {
	case shot.Has(simulators.Disconnect):
		u.powerUp()
		return
	case shot.Has(halt):
		u.endpoints[u.model.spectraAt()].halted = true
		data = nil
	case shot.Has(wedge):
		u.wedged = true
		data = bytes.Repeat([]byte{0x55}, 40)
	case shot.Has(simulators.Stall):
		data = data[:len(data)/2]
	case shot.Has(simulators.Truncate):
		data = data[:len(data)-2]
	}
	u.queue(u.model.spectraAt(), data)
}

func (u *Unit) encode(shot simulators.Shot, counts []float64) []byte {
	if u.model.binary {
		return encodeBinary(shot, counts)
	}
	limit := float64(fullWell)
	if shot.Has(blank) {
		limit = simulators.FullScale
	}
	if u.model.flame {
		return shot.Words(counts, limit, 0)
	}
	closing := byte(0x69)
	if shot.Has(badSync) {
		closing = 0x96
	}
	return append(shot.Words(counts, limit, 0x8000), closing)
}
