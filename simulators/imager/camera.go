package imager

import (
	"archive/zip"
	"bytes"
	"context"
	_ "embed" // for the feature description
	"encoding/binary"
	"fmt"
	"io"
	"net"
	"net/netip"
	"slices"
	"sync"
	"time"

	"spectrad/simulators"
)

//go:embed camera.xml
var description string

// The camera's memory. camera.xml names the registers from 0xA000 on.
const (
	atCapabilities = 0x0934
	atHeartbeat    = 0x0938
	atTicks        = 0x0940
	atLatch        = 0x0944
	atLatched      = 0x0948
	atPrivilege    = 0x0A00
	atStreamPort   = 0x0D00
	atPacketSize   = 0x0D04
	atStreamHost   = 0x0D18
	atWidth        = 0xA000
	atHeight       = 0xA004
	atFormat       = 0xA008
	atLines        = 0xA00C
	atTrigger      = 0xA010
	atFire         = 0xA014
	atRun          = 0xA018
	atDescription  = 0xB000
)

const (
	lineTime        = 2 * time.Microsecond
	softwareTrigger = 1<<31 | 7
)

// The status of a reply. With silent, none is sent.
const (
	success        = 0
	notImplemented = 0x8001
	badParameter   = 0x8002
	badAddress     = 0x8003
	writeProtected = 0x8004
	denied         = 0x8006
	silent         = 0xFFFF
)

var wire = binary.BigEndian

// camera is the control channel, and the state that the stream shares with it.
type camera struct {
	conn     *net.UDPConn
	bench    *simulators.Bench
	sensor   *sensor
	started  time.Time
	triggers chan struct{}

	mu     sync.Mutex
	memory []byte
	// controller holds the privilege, and was last heard then. The camera has hung for ignored.
	controller, ignored netip.AddrPort
	heard               time.Time
	// abort ends the exposure that is under way.
	abort context.CancelFunc
	// sent is the latest frame, kept for resends.
	sent        *frame
	lastID      uint64
	packets     int
	lostTrigger bool
	// deaf is when the dead time after the latest frame ends.
	deaf time.Time
	// announced is the stamp of the next frame, if its leader has gone ahead.
	announced uint64
	counts    Counts
}

func newCamera(conn *net.UDPConn, bench *simulators.Bench, sensor *sensor) *camera {
	// The frame numbers wrap around early in every run.
	c := &camera{conn: conn, bench: bench, sensor: sensor, started: time.Now(), triggers: make(chan struct{}, 4), lastID: 1<<32 + 65500}
	c.powerUp()
	return c
}

func (c *camera) powerUp() {
	var zipped bytes.Buffer
	archive := zip.NewWriter(&zipped)
	file, _ := archive.Create("camera.xml") // writing to memory cannot fail
	_, _ = io.WriteString(file, c.describe())
	_ = archive.Close()

	location := "Local:camera.zip;%X;%X"
	if c.has(spacedURL) {
		location = "Local: camera one.zip ; %X; %X"
	}
	c.memory = slices.Concat(make([]byte, atDescription), zipped.Bytes(), make([]byte, 4))
	for at, text := range map[int]string{
		0x48: "spectrad", 0x68: "Simulated", 0x88: "1.0", 0x200: fmt.Sprintf(location, atDescription, zipped.Len()),
	} {
		copy(c.memory[at:], text)
	}
	for at, value := range map[uint32]uint32{
		atHeartbeat: 3000, atTicks: 1e9, atPacketSize: 1<<30 | 1400, atFormat: mono8, atLines: 5000, atTrigger: 1,
		atWidth: uint32(c.sensor.source.Cols), atHeight: uint32(c.sensor.source.Rows),
	} {
		c.put(at, value)
	}
	c.controller = netip.AddrPort{}
}

func (c *camera) register(at uint32) uint32 { return wire.Uint32(c.memory[at:]) }

func (c *camera) put(at, value uint32) { wire.PutUint32(c.memory[at:], value) }

func (c *camera) clock() uint64 { return uint64(time.Since(c.started)) + 1 }

func (c *camera) has(fault simulators.Fault) bool { return c.sensor.view.Has(fault) }

// serve answers requests until the socket is closed.
func (c *camera) serve() {
	for request := make([]byte, 1500); ; {
		n, from, err := c.conn.ReadFromUDPAddrPort(request)
		if err != nil {
			return
		}
		if n < 8 || request[0] != 0x42 || int(wire.Uint16(request[4:])) != n-8 {
			continue
		}
		command := wire.Uint16(request[2:])
		status, answer := c.answer(from, request[1], command, request[8:n])
		if status != silent && request[1]&1 != 0 {
			reply := wire.AppendUint16(wire.AppendUint16(wire.AppendUint16(nil, status), command+1), uint16(len(answer)))
			_, _ = c.conn.WriteToUDPAddrPort(slices.Concat(reply, request[6:8], answer), from) // a datagram may be lost
		}
	}
}

func (c *camera) answer(from netip.AddrPort, flags byte, command uint16, arguments []byte) (status uint16, answer []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if from == c.ignored {
		return silent, nil
	}
	if from == c.controller {
		c.heard = time.Now()
	} else if time.Since(c.heard) > time.Duration(c.register(atHeartbeat))*time.Millisecond {
		c.release()
	}
	c.refresh()
	switch {
	case command == 0x80 && len(arguments) == 4:
		return c.read(wire.Uint32(arguments), 4, nil)
	case command == 0x84 && len(arguments) == 8 && wire.Uint16(arguments[6:]) == 4:
		status, word := c.read(wire.Uint32(arguments), 4, nil)
		return status, slices.Concat(arguments[:4], c.native(wire.Uint32(arguments), word))
	case command == 0x86 && len(arguments) == 8:
		at := wire.Uint32(arguments)
		return c.write(from, at, wire.Uint32(c.native(at, arguments[4:]))), []byte{0, 0, 0, 4}
	case command == 0x84 && len(arguments) == 8:
		return c.read(wire.Uint32(arguments), int(wire.Uint16(arguments[6:])), arguments[:4])
	case command == 0x82 && len(arguments) == 8:
		return c.write(from, wire.Uint32(arguments), wire.Uint32(arguments[4:])), []byte{0, 0, 0, 1}
	case command == 0x40 && flags&0x10 != 0 && len(arguments) == 20:
		c.resend(wire.Uint64(arguments[12:]), int(wire.Uint32(arguments[4:])), int(wire.Uint32(arguments[8:])))
		return silent, nil
	case command == 0x40 && len(arguments) == 12:
		c.resend(uint64(wire.Uint16(arguments[2:])), int(wire.Uint32(arguments[4:])&0xFFFFFF), int(wire.Uint32(arguments[8:])&0xFFFFFF))
		return silent, nil
	}
	return notImplemented, nil
}

// refresh sets the registers that depend on the faults.
func (c *camera) refresh() {
	copy(c.memory[0xD8:], "SIM-0001")
	if c.has(simulators.Swap) {
		copy(c.memory[0xD8:], "SIM-0002")
	}
	c.put(atCapabilities, 4)
	if c.has(noResend) {
		c.put(atCapabilities, 0)
	}
}

func (c *camera) release() {
	c.controller = netip.AddrPort{}
	c.put(atPrivilege, 0)
	c.put(atStreamPort, 0)
}

func (c *camera) read(at uint32, n int, prefix []byte) (uint16, []byte) {
	if at%4 != 0 || n%4 != 0 || n > 512 || int64(at)+int64(n) > int64(len(c.memory)) {
		return badAddress, nil
	}
	return success, slices.Concat(prefix, c.memory[at:][:n])
}

func (c *camera) write(from netip.AddrPort, at, value uint32) uint16 {
	switch {
	case at%4 != 0 || at >= atDescription:
		return badAddress
	case from != c.controller && (at != atPrivilege || c.controller.IsValid()):
		return denied
	case at == atWidth, at == atHeight, at == atFormat && c.register(atRun) != 0:
		return writeProtected
	case at == atLines && (value < 10 || value > 15e6), at == atPacketSize && value&0xFFFF < 576:
		return badParameter
	case at == atLatch && c.has(noClock):
		return notImplemented
	}
	c.put(at, value)
	return c.act(from, at, value)
}

// act does what a write sets off.
func (c *camera) act(from netip.AddrPort, at, value uint32) uint16 {
	switch at {
	case atPrivilege:
		c.controller = from
		c.heard = time.Now()
		if value == 0 {
			c.release()
		}
	case atPacketSize:
		c.put(at, value&^3)
	case atLatch:
		wire.PutUint64(c.memory[atLatched:], c.clock())
	case atRun:
		if value == 0 && c.abort != nil {
			c.abort()
		}
		if value != 0 && c.has(simulators.Leftover) {
			c.fire()
		}
	case atFire:
		// The fault lasts until a frame is taken, so every other trigger gets through.
		c.lostTrigger = c.has(lostTrigger) && !c.lostTrigger
		if c.lostTrigger {
			return silent
		}
		unanswered := c.has(lostReply)
		c.fire()
		if unanswered {
			return silent
		}
	}
	return success
}

func (c *camera) fire() {
	c.counts.Triggers++
	if time.Now().Before(c.deaf) {
		c.counts.Ignored++
		return
	}
	if c.register(atRun) != 0 && c.register(atTrigger) == softwareTrigger {
		select {
		case c.triggers <- struct{}{}:
		default:
		}
	}
}
