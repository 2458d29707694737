package ocean

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"time"

	"spectrad/drivers/link"
)

const (
	commandEndpoint  = 0x01
	replyEndpoint    = 0x81
	spectrumEndpoint = 0x82
)

// opcode begins a command. Those below are all that the driver can send: none
// writes the EEPROM, a register or the irradiance table.
type opcode byte

const (
	initialise      opcode = 0x01
	setIntegration  opcode = 0x02
	setLamp         opcode = 0x03
	readSlot        opcode = 0x05
	requestSpectrum opcode = 0x09
	setTriggerMode  opcode = 0x0A
	setCooler       opcode = 0x71
	readTemperature opcode = 0x72
	setCoolerTarget opcode = 0x73
)

const (
	slotSize = 15
	syncByte = 0x69
	// quietTime is the silence that shows an endpoint to be empty.
	quietTime = 20 * time.Millisecond
	// maxLeftovers is more transfers than any unit has room to keep.
	maxLeftovers = 64
)

func (m model) spectrumSize() int {
	if m.quest {
		return 2*m.pixels + 1
	}
	return 2 * m.pixels
}

// decode turns a spectrum's bytes into counts.
func (m model) decode(data []byte) ([]float64, error) {
	if len(data) != m.spectrumSize() {
		return nil, fmt.Errorf("the spectrum has %d bytes, and a %s sends %d", len(data), m.name, m.spectrumSize())
	}
	var invert uint16
	if m.quest {
		invert = 0x8000
		if data[len(data)-1] != syncByte {
			return nil, errors.New("the spectrum lacks its closing byte, so the stream is out of step")
		}
	}
	counts := make([]float64, m.pixels)
	for i := range counts {
		counts[i] = float64(binary.LittleEndian.Uint16(data[2*i:]) ^ invert)
	}
	return counts, nil
}

// unit is a claimed spectrometer, and the commands that it takes.
type unit struct {
	model
	serial  string
	bulk    link.Bulk
	timeout time.Duration
	packet  map[byte]int // by endpoint
}

// protocol is what both generations of unit can be asked.
type protocol interface {
	readSerial(ctx context.Context) (string, error)
	readCalibration(ctx context.Context) (calibration, error)
	// reset brings it to running freely, from whatever state it was left in.
	reset(ctx context.Context) error
	setTime(ctx context.Context, d time.Duration) error
	setLampLine(ctx context.Context, level int16) error
	spectrum(ctx context.Context, busy time.Duration) ([]float64, error)
}

func (u *unit) protocol() protocol {
	if u.binary {
		return binaryUnit{u}
	}
	return u
}

func claim(device link.USBDevice, timeout time.Duration) (*unit, error) {
	bulk, err := device.Open()
	if err != nil {
		return nil, err
	}
	u := &unit{model: models[device.Product], bulk: bulk, timeout: timeout, packet: map[byte]int{}}
	for _, endpoint := range append(u.incoming(), commandEndpoint) {
		u.packet[endpoint] = bulk.PacketSize(endpoint)
		if u.packet[endpoint] == 0 {
			bulk.Close()
			return nil, fmt.Errorf("it lacks the endpoint %#02x that a %s has", endpoint, u.name)
		}
	}
	return u, nil
}

// flush clears halts and empties the incoming endpoints.
func (u *unit) flush(ctx context.Context) error {
	for _, endpoint := range append(u.incoming(), commandEndpoint) {
		if err := u.bulk.ClearHalt(endpoint); err != nil {
			return fmt.Errorf("clearing endpoint %#02x: %w", endpoint, err)
		}
	}
	for _, endpoint := range u.incoming() {
		if err := u.drain(ctx, endpoint); err != nil {
			return err
		}
	}
	return nil
}

func (u *unit) drain(ctx context.Context, endpoint byte) error {
	buffer := make([]byte, 16*u.packet[endpoint])
	for range maxLeftovers {
		wait, cancel := link.Within(ctx, quietTime)
		n, err := u.bulk.Transfer(wait, endpoint, buffer)
		cancel()
		if silent := errors.Is(err, link.ErrTimeout); silent && n == 0 {
			return context.Cause(ctx)
		} else if err != nil && !silent {
			return err
		}
	}
	return errors.New("data keeps arriving unasked")
}

func (u *unit) send(ctx context.Context, op opcode, argument ...byte) error {
	ctx, cancel := link.Within(ctx, u.timeout)
	defer cancel()
	if _, err := u.bulk.Transfer(ctx, commandEndpoint, append([]byte{byte(op)}, argument...)); err != nil {
		return fmt.Errorf("sending command %#02x: %w", byte(op), err)
	}
	return nil
}

// set sends a command with a 16-bit argument. Like every setter it has no reply.
func (u *unit) set(ctx context.Context, op opcode, value int16) error {
	return u.send(ctx, op, byte(value), byte(value>>8))
}

func (u *unit) reset(ctx context.Context) error {
	if err := u.send(ctx, initialise); err != nil {
		return err
	}
	if err := link.Pause(ctx, startTime); err != nil {
		return err
	}
	return u.set(ctx, setTriggerMode, 0)
}

func (u *unit) setLampLine(ctx context.Context, level int16) error { return u.set(ctx, setLamp, level) }

func (u *unit) setTime(ctx context.Context, d time.Duration) error {
	ticks := d.Microseconds()
	if u.quest {
		ticks = d.Milliseconds()
	}
	return u.send(ctx, setIntegration, binary.LittleEndian.AppendUint32(nil, uint32(ticks))...)
}

// receive gathers at least size bytes. The buffer is whole packets, or it could
// overflow, and no more of them than needed, or a reply that ends on a packet
// boundary would never complete it.
func (u *unit) receive(ctx context.Context, endpoint byte, size int, limit time.Duration) ([]byte, error) {
	ctx, cancel := link.Within(ctx, limit)
	defer cancel()
	packet := u.packet[endpoint]
	var data []byte
	for len(data) < size {
		buffer := make([]byte, (size-len(data)+packet-1)/packet*packet)
		n, err := u.bulk.Transfer(ctx, endpoint, buffer)
		// Only a closing byte makes the length odd. What follows it belongs to another reply.
		data = append(data, buffer[:n]...)
		if err == nil && len(data) < size && len(data)%2 == 1 {
			err = errors.New("it ended early")
		}
		if err != nil {
			return nil, fmt.Errorf("%w, with %d of %d bytes received", err, len(data), size)
		}
	}
	return data, nil
}

func (u *unit) ask(ctx context.Context, size int, op opcode, argument ...byte) ([]byte, error) {
	if err := u.send(ctx, op, argument...); err != nil {
		return nil, err
	}
	reply, err := u.receive(ctx, replyEndpoint, size, u.timeout)
	if err != nil {
		return nil, fmt.Errorf("waiting for the reply to command %#02x: %w", byte(op), err)
	}
	return reply, nil
}

// slot returns the 15 bytes of an EEPROM slot.
func (u *unit) slot(ctx context.Context, n byte) ([]byte, error) {
	reply, err := u.ask(ctx, 2+slotSize, readSlot, n)
	if err != nil {
		return nil, err
	}
	if !bytes.HasPrefix(reply, []byte{byte(readSlot), n}) {
		return nil, fmt.Errorf("the reply for EEPROM slot %d belongs to another command", n)
	}
	return reply[2 : 2+slotSize], nil
}

func (u *unit) readSerial(ctx context.Context) (string, error) {
	slot, err := u.slot(ctx, serialSlot)
	return slotText(slot), err
}

// usedSlots are those whose contents the driver uses.
var usedSlots = []byte{serialSlot, 1, 2, 3, 4, 6, 7, 8, 9, 10, 11, 12, 13, orderSlot, settingsSlot}

func (u *unit) readCalibration(ctx context.Context) (calibration, error) {
	var e eeprom
	for _, n := range usedSlots {
		slot, err := u.slot(ctx, n)
		if err != nil {
			return calibration{}, err
		}
		e[n] = slot
	}
	return e.calibration(u.model), nil
}

// temperature is the detector's, in °C.
func (u *unit) temperature(ctx context.Context) (float64, error) {
	reply, err := u.ask(ctx, 2, readTemperature)
	if err != nil {
		return 0, err
	}
	if len(reply) != 2 {
		return 0, errors.New("the reply for the temperature belongs to another command")
	}
	return tenths(reply), nil
}

func tenths(data []byte) float64 { return float64(int16(binary.LittleEndian.Uint16(data))) / 10 }

// spectrum asks for counts that may take the time busy to come.
func (u *unit) spectrum(ctx context.Context, busy time.Duration) ([]float64, error) {
	if err := u.send(ctx, requestSpectrum); err != nil {
		return nil, err
	}
	data, err := u.receive(ctx, spectrumEndpoint, u.spectrumSize(), busy+u.timeout)
	if err != nil {
		return nil, fmt.Errorf("waiting for a spectrum: %w", err)
	}
	return u.decode(data)
}
