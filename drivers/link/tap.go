package link

import (
	"context"
	"io"
	"time"
)

// Tap stands between every driver and its wires, to record what passes or to play it back.
// It is handed the way to open a wire, and returns the wire that the driver is to use.
type Tap interface {
	// Stream is a TCP connection or a serial port.
	Stream(name string, open func() (io.ReadWriteCloser, error)) (io.ReadWriteCloser, error)
	// Datagrams is a UDP socket. If idAt is not 0, a request has a number in two bytes there, which its reply repeats.
	Datagrams(name string, idAt int, open func() (Datagrams, error)) (Datagrams, error)
	Bus(bus Bus) Bus
	// File is shown some of the files of a watched folder, as it is connected.
	File(file SavedFile)
}

// SavedFile is a file in a watched folder.
type SavedFile struct {
	Name     string
	Size     int64
	Modified time.Time
	// Data and Decoded are set only if the driver could read it.
	Data    []byte
	Decoded any
}

type (
	tapKey       struct{}
	keepAliveKey struct{}
)

// WithTap returns a context under which every wire is opened through the tap.
func WithTap(ctx context.Context, tap Tap) context.Context {
	return context.WithValue(ctx, tapKey{}, tap)
}

// TapOf returns a context's tap, or nil.
func TapOf(ctx context.Context) Tap {
	tap, _ := ctx.Value(tapKey{}).(Tap)
	return tap
}

// AsKeepAlive marks a context's datagrams as ones that only the clock calls for. They are not played back.
func AsKeepAlive(ctx context.Context) context.Context {
	return context.WithValue(ctx, keepAliveKey{}, true)
}

// IsKeepAlive reports whether a context comes from AsKeepAlive.
func IsKeepAlive(ctx context.Context) bool { return ctx.Value(keepAliveKey{}) != nil }

func openStream(ctx context.Context, name string, open func() (io.ReadWriteCloser, error)) (*Stream, error) {
	var conn io.ReadWriteCloser
	var err error
	if tap := TapOf(ctx); tap != nil {
		conn, err = tap.Stream(name, open)
	} else {
		conn, err = open()
	}
	if err != nil {
		return nil, err
	}
	return NewStream(conn), nil
}

func openDatagrams(ctx context.Context, name string, idAt int, open func() (Datagrams, error)) (Datagrams, error) {
	if tap := TapOf(ctx); tap != nil {
		return tap.Datagrams(name, idAt, open)
	}
	return open()
}

// ListUSB lists a vendor's devices on a bus.
func ListUSB(ctx context.Context, bus Bus, vendor uint16) ([]USBDevice, error) {
	if tap := TapOf(ctx); tap != nil {
		bus = tap.Bus(bus)
	}
	return bus.Devices(vendor)
}
