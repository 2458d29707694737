// Package gige speaks the control (GVCP) and stream (GVSP) protocols of GigE
// Vision cameras, as far as triggered monochrome frames need them. It talks to
// the one address that it is given, and cannot broadcast.
package gige

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"net"
	"os"
	"slices"
	"syscall"
	"time"

	"spectrad/drivers/link"
)

const controlPort = "3956"

// The flags of a command.
const (
	wantsReply  = 0x01
	extendedIDs = 0x10
)

// The commands. A reply's code is one higher.
const (
	cmdResend        = 0x0040
	cmdReadRegister  = 0x0080
	cmdWriteRegister = 0x0082
	cmdReadMemory    = 0x0084
	cmdWriteMemory   = 0x0086
	replyPending     = 0x0089
)

const (
	headerLength = 8
	// idAt is where a request has its number, and its reply too.
	idAt = 6
	// memoryPiece is the most that one request may read or write.
	memoryPiece = 512
	// repeatAfter is how long a request waits for its reply before it is sent again.
	repeatAfter = 250 * time.Millisecond
	// longestPending bounds the time that a camera can gain by asking for more.
	longestPending = time.Minute
)

var be = binary.BigEndian

// status is a camera's reason for turning a request down.
type status uint16

const accessDenied status = 0x8006

func (s status) Error() string {
	reason := map[status]string{
		0x8001: "not implemented", 0x8002: "bad parameter", 0x8003: "bad address", 0x8004: "write-protected",
		0x8005: "misaligned", 0x8007: "busy", accessDenied: "access denied: it has restarted, or another program controls it",
	}[s]
	return fmt.Sprintf("the camera answered with error %#04x %s", uint16(s), reason)
}

// control is the one socket that holds control of a camera. It is safe for concurrent use.
type control struct {
	conn    link.Datagrams
	timeout time.Duration

	// turn holds a token while a request is under way. Unlike a mutex, it lets a test's fake clock run on.
	turn   chan struct{}
	lastID uint16
}

func dialControl(ctx context.Context, address string, timeout time.Duration) (*control, error) {
	if _, _, err := net.SplitHostPort(address); err != nil {
		address = net.JoinHostPort(address, controlPort)
	}
	conn, err := link.DialUDP(ctx, address, idAt)
	if errors.Is(err, link.ErrNotOneHost) {
		return nil, fmt.Errorf("the address %q must be that of one camera", address)
	}
	if err != nil {
		return nil, fmt.Errorf("%w; check the camera's address, and that this computer has one in its subnet", err)
	}
	return &control{conn: conn, timeout: timeout, turn: make(chan struct{}, 1)}, nil
}

func (c *control) takeTurn() (end func()) {
	c.turn <- struct{}{}
	return func() { <-c.turn }
}

// packet numbers a request. The caller has the turn.
func (c *control) packet(command uint16, flags byte, payload []byte) []byte {
	c.lastID = c.lastID%0xFFFF + 1
	packet := []byte{0x42, flags}
	packet = be.AppendUint16(packet, command)
	packet = be.AppendUint16(packet, uint16(len(payload)))
	packet = be.AppendUint16(packet, c.lastID)
	return append(packet, payload...)
}

// tell sends a command that has no reply.
func (c *control) tell(ctx context.Context, command uint16, flags byte, payload []byte) error {
	defer c.takeTurn()()
	return c.conn.Send(ctx, c.packet(command, flags, payload))
}

// ask returns the payload of a request's reply. With repeat, a request that goes
// unanswered is sent again, so the camera may carry it out more than once.
func (c *control) ask(ctx context.Context, command uint16, payload []byte, repeat bool) ([]byte, error) {
	defer c.takeTurn()()
	request := c.packet(command, wantsReply, payload)
	started := time.Now()
	for {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		answer, err := c.exchange(ctx, command, request)
		switch {
		case errors.Is(err, syscall.ECONNREFUSED):
			return nil, fmt.Errorf("no camera listens at %s: check the address, and that it has finished starting", c.conn.Ends().Remote)
		case !errors.Is(err, os.ErrDeadlineExceeded):
			return answer, err
		case !repeat || time.Since(started) >= c.timeout:
			return nil, fmt.Errorf("the camera at %s does not answer (%w after %v): check its power, its cable and the address",
				c.conn.Ends().Remote, link.ErrTimeout, c.timeout)
		}
	}
}

// exchange sends a request once and waits for its reply. It drops the replies to earlier requests.
func (c *control) exchange(ctx context.Context, command uint16, request []byte) ([]byte, error) {
	if err := c.conn.Send(ctx, request); err != nil {
		return nil, err
	}
	started := time.Now()
	buffer := make([]byte, 1024)
	deadline := started.Add(min(repeatAfter, c.timeout))
	for {
		n, err := c.conn.Receive(ctx, buffer, deadline)
		if err != nil {
			return nil, err
		}
		r, ok := parseReply(buffer[:n])
		switch {
		case !ok || r.id != c.lastID:
		case r.code == replyPending && len(r.payload) >= 4:
			asked := time.Duration(be.Uint16(r.payload[2:])) * time.Millisecond
			deadline = started.Add(min(time.Since(started)+asked+repeatAfter, longestPending))
		case r.status != 0:
			return nil, r.status
		case r.code == command+1:
			return r.payload, nil
		}
	}
}

type reply struct {
	status   status
	code, id uint16
	payload  []byte
}

func parseReply(packet []byte) (r reply, ok bool) {
	if len(packet) < headerLength {
		return r, false
	}
	r = reply{status: status(be.Uint16(packet)), code: be.Uint16(packet[2:]), id: be.Uint16(packet[idAt:])}
	r.payload = packet[headerLength:min(len(packet), headerLength+int(be.Uint16(packet[4:])))]
	return r, true
}

func (c *control) get(ctx context.Context, address uint32) (uint32, error) {
	value, err := c.Read(ctx, address, 4)
	if err != nil {
		return 0, err
	}
	return be.Uint32(value), nil
}

func (c *control) set(ctx context.Context, address, value uint32) error {
	return c.Write(ctx, address, be.AppendUint32(nil, value))
}

// Read returns n bytes of the camera's memory. Four are a register, which comes big-endian from any camera.
func (c *control) Read(ctx context.Context, address uint32, n int) ([]byte, error) {
	if n != 4 {
		return c.ReadMemory(ctx, address, n)
	}
	return c.fetch(ctx, cmdReadRegister, be.AppendUint32(nil, address), n)
}

// ReadMemory returns n bytes in the order in which the camera holds them.
func (c *control) ReadMemory(ctx context.Context, address uint32, n int) ([]byte, error) {
	var data []byte
	for len(data) < n {
		want := (min(n-len(data), memoryPiece) + 3) &^ 3
		request := be.AppendUint32(nil, address+uint32(len(data)))
		request = be.AppendUint32(request, uint32(want))
		// The answer repeats the address.
		answer, err := c.fetch(ctx, cmdReadMemory, request, 4+want)
		if err != nil {
			return nil, err
		}
		data = append(data, answer[4:]...)
	}
	return data[:n], nil
}

func (c *control) fetch(ctx context.Context, command uint16, request []byte, size int) ([]byte, error) {
	answer, err := c.ask(ctx, command, request, true)
	if err != nil {
		return nil, err
	}
	if len(answer) != size {
		return nil, fmt.Errorf("the camera answered a read at %#x with %d bytes, not %d", be.Uint32(request), len(answer), size)
	}
	return answer, nil
}

// Write sets a register, or a short run of them.
func (c *control) Write(ctx context.Context, address uint32, data []byte) error {
	return c.write(ctx, writeCommand(data), address, data, true)
}

// WriteMemory sets bytes in the order in which the camera holds them.
func (c *control) WriteMemory(ctx context.Context, address uint32, data []byte) error {
	return c.write(ctx, cmdWriteMemory, address, data, true)
}

func writeCommand(data []byte) uint16 {
	if len(data) == 4 {
		return cmdWriteRegister
	}
	return cmdWriteMemory
}

func (c *control) write(ctx context.Context, command uint16, address uint32, data []byte, repeat bool) error {
	_, err := c.ask(ctx, command, slices.Concat(be.AppendUint32(nil, address), data), repeat)
	return err
}
