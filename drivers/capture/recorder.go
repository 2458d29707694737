package capture

import (
	"context"
	"fmt"
	"io"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"spectrad/drivers/link"
	"spectrad/internal/record"
)

// Recorder is a tap that logs one instrument's traffic. It keeps that in memory, so as not to slow a camera's stream.
type Recorder struct {
	started time.Time
	wires   atomic.Int64

	mu     sync.Mutex
	room   int
	full   bool
	events []Event
}

var _ link.Tap = (*Recorder)(nil)

// NewRecorder returns one with room for so many bytes.
func NewRecorder(room int) *Recorder { return &Recorder{started: time.Now(), room: room} }

// Events returns what has been logged, and whether later events found no room.
func (r *Recorder) Events() (events []Event, full bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.events), r.full
}

func (r *Recorder) log(e Event) {
	r.mu.Lock()
	defer r.mu.Unlock()
	size := len(e.Data) + eventOverhead
	if e.Error != nil {
		size += len(e.Error.Text)
	}
	r.full = r.full || size > r.room
	if r.full {
		return
	}
	r.room -= size
	e.At = time.Since(r.started)
	e.Data = slices.Clone(e.Data)
	r.events = append(r.events, e)
}

// Step logs a request to the driver, once it has been carried out.
func (r *Recorder) Step(request record.Request, event record.Event) { r.log(stepOf(request, event)) }

// File logs a file. One that does not fit leaves the room to the others.
func (r *Recorder) File(file link.SavedFile) {
	r.mu.Lock()
	fits := len(file.Data) < r.room/2
	r.mu.Unlock()
	e := Event{Kind: File, Name: file.Name, Size: file.Size, Modified: file.Modified}
	if file.Data != nil && fits {
		e.Data = file.Data
		e.Outcome = outcomeOf(file.Decoded)
	}
	r.log(e)
}

// recordedWire logs under its number.
type recordedWire struct {
	recorder *Recorder
	number   int
}

func (r *Recorder) opened(e Event, err error) recordedWire {
	w := recordedWire{recorder: r, number: int(r.wires.Add(1))}
	e.Kind = Opened
	w.log(e, err)
	return w
}

func (w recordedWire) log(e Event, err error) {
	e.Wire = w.number
	e.Error = faultOf(err)
	w.recorder.log(e)
}

// Stream is part of link.Tap.
func (r *Recorder) Stream(name string, open func() (io.ReadWriteCloser, error)) (io.ReadWriteCloser, error) {
	conn, err := open()
	wire := r.opened(Event{Name: name}, err)
	if err != nil {
		return nil, err
	}
	return &recordedStream{conn: conn, wire: wire}, nil
}

type recordedStream struct {
	conn   io.ReadWriteCloser
	wire   recordedWire
	closed atomic.Bool
}

// Write logs first, or the answer might stand before its request.
func (s *recordedStream) Write(p []byte) (int, error) {
	s.wire.log(Event{Kind: Sent, Data: p}, nil)
	return s.conn.Write(p)
}

func (s *recordedStream) Read(p []byte) (int, error) {
	n, err := s.conn.Read(p)
	if !s.closed.Load() {
		s.wire.log(Event{Kind: Received, Data: p[:n]}, err)
	}
	return n, err
}

func (s *recordedStream) Close() error {
	s.closed.Store(true)
	return s.conn.Close()
}

// Datagrams is part of link.Tap.
func (r *Recorder) Datagrams(name string, _ int, open func() (link.Datagrams, error)) (link.Datagrams, error) {
	socket, err := open()
	if err != nil {
		r.opened(Event{Name: name}, err)
		return nil, err
	}
	return recordedDatagrams{Datagrams: socket, wire: r.opened(Event{Name: name, Ends: socket.Ends()}, nil)}, nil
}

type recordedDatagrams struct {
	link.Datagrams
	wire recordedWire
}

func (d recordedDatagrams) Send(ctx context.Context, p []byte) error {
	d.wire.log(Event{Kind: Sent, Data: p, KeepAlive: link.IsKeepAlive(ctx)}, nil)
	return d.Datagrams.Send(ctx, p)
}

func (d recordedDatagrams) Receive(ctx context.Context, p []byte, deadline time.Time) (int, error) {
	n, err := d.Datagrams.Receive(ctx, p, deadline)
	if err == nil || ctx.Err() == nil {
		d.wire.log(Event{Kind: Received, Data: p[:n], KeepAlive: link.IsKeepAlive(ctx)}, err)
	}
	return n, err
}

// Bus is part of link.Tap.
func (r *Recorder) Bus(bus link.Bus) link.Bus { return recordedBus{bus: bus, recorder: r} }

type recordedBus struct {
	bus      link.Bus
	recorder *Recorder
}

func (b recordedBus) Devices(vendor uint16) ([]link.USBDevice, error) {
	devices, err := b.bus.Devices(vendor)
	listed := Event{Kind: Listed, Name: fmt.Sprintf("vendor %04x", vendor), Error: faultOf(err)}
	for i, device := range devices {
		listed.Devices = append(listed.Devices, Device{Product: device.Product, Serial: device.Serial, Port: device.Port})
		devices[i].Open = func() (link.Bulk, error) {
			bulk, err := device.Open()
			wire := b.recorder.opened(Event{Name: "usb " + device.Port}, err)
			if err != nil {
				return nil, err
			}
			return recordedBulk{Bulk: bulk, wire: wire}, nil
		}
	}
	b.recorder.log(listed)
	return devices, err
}

// incoming is the bit of an endpoint's address that gives its direction.
const incoming = 0x80

type recordedBulk struct {
	link.Bulk
	wire recordedWire
}

func (b recordedBulk) Transfer(ctx context.Context, endpoint byte, p []byte) (int, error) {
	n, err := b.Bulk.Transfer(ctx, endpoint, p)
	if endpoint&incoming != 0 {
		b.wire.log(Event{Kind: Received, Endpoint: endpoint, Data: p[:n]}, err)
	} else {
		b.wire.log(Event{Kind: Sent, Endpoint: endpoint, Data: p}, err)
	}
	return n, err
}

func (b recordedBulk) PacketSize(endpoint byte) int {
	size := b.Bulk.PacketSize(endpoint)
	b.wire.log(Event{Kind: PacketSize, Endpoint: endpoint, Size: int64(size)}, nil)
	return size
}

func (b recordedBulk) ClearHalt(endpoint byte) error {
	err := b.Bulk.ClearHalt(endpoint)
	b.wire.log(Event{Kind: Cleared, Endpoint: endpoint}, err)
	return err
}

func (b recordedBulk) Reset() error {
	err := b.Bulk.Reset()
	b.wire.log(Event{Kind: Reset}, err)
	return err
}
