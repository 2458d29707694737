package link

import (
	"context"
	"errors"
)

// The ways in which a bulk transfer fails.
var (
	ErrUnplugged = errors.New("the device was unplugged or switched off")
	ErrHalted    = errors.New("the endpoint has halted")
	ErrOverflow  = errors.New("the device sent more than was expected")
)

// Bus finds USB devices.
type Bus interface {
	// Devices lists those of one vendor that are plugged in now. It opens none.
	Devices(vendor uint16) ([]USBDevice, error)
}

// USBDevice is a device as the bus lists it. It is void after a replug or a reset.
type USBDevice struct {
	Product uint16
	// Serial is from the USB descriptor, where many instruments have none.
	Serial string
	// Port says where it is plugged in, for messages.
	Port string
	// Open claims interface 0.
	Open func() (Bulk, error)
}

// Bulk is a claimed USB interface, used by one goroutine at a time.
type Bulk interface {
	// Transfer sends p to an endpoint or, if bit 7 of the address is set,
	// receives into p until it is full or a short packet has come. A buffer to
	// receive into must be a multiple of the packet size. Transfer ends with its
	// context, and may return bytes together with an error.
	Transfer(ctx context.Context, endpoint byte, p []byte) (int, error)
	// PacketSize is 0 for an endpoint that the interface lacks.
	PacketSize(endpoint byte) int
	ClearHalt(endpoint byte) error
	// Reset acts like a replug: close the device and find it again.
	Reset() error
	Close() error
}
