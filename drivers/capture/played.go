package capture

// The wires that a Player hands to a driver.

import (
	"context"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"slices"
	"time"

	"spectrad/drivers/link"
)

// Stream is part of link.Tap.
func (p *Player) Stream(string, func() (io.ReadWriteCloser, error)) (io.ReadWriteCloser, error) {
	opened, err := p.take(queue{kind: Opened})
	if err != nil {
		return nil, err
	}
	open, end := context.WithCancel(context.Background())
	return &playedStream{player: p, wire: opened.Wire, open: open, end: end}, nil
}

type playedStream struct {
	player *Player
	wire   int
	open   context.Context
	end    context.CancelFunc
}

func (s *playedStream) Write(p []byte) (int, error) {
	_, err := s.player.send(queue{kind: Sent, wire: s.wire}, p, 0)
	return len(p), err
}

func (s *playedStream) Read(p []byte) (int, error) {
	e, err := s.player.receive(s.open, queue{kind: Received, wire: s.wire})
	return copy(p, e.Data), err
}

func (s *playedStream) Close() error {
	s.end()
	return nil
}

// Datagrams is part of link.Tap.
func (p *Player) Datagrams(_ string, idAt int, _ func() (link.Datagrams, error)) (link.Datagrams, error) {
	opened, err := p.take(queue{kind: Opened})
	if err != nil {
		return nil, err
	}
	return &playedDatagrams{player: p, opened: opened, idAt: idAt, ids: map[uint16]uint16{}}, nil
}

type playedDatagrams struct {
	player *Player
	opened Event
	idAt   int
	// ids turns the numbers that requests had into those that they have now. Keep-alives took some of them.
	ids map[uint16]uint16
}

func hasID(data []byte, at int) bool { return at > 0 && len(data) >= at+2 }

func idOf(data []byte, at int) uint16 {
	if !hasID(data, at) {
		return 0
	}
	return binary.BigEndian.Uint16(data[at:])
}

func withID(data []byte, at int, id uint16) []byte {
	if !hasID(data, at) {
		return data
	}
	data = slices.Clone(data)
	binary.BigEndian.PutUint16(data[at:], id)
	return data
}

func (d *playedDatagrams) Ends() link.Ends { return d.opened.Ends }

func (d *playedDatagrams) Close() error { return nil }

func (d *playedDatagrams) Send(ctx context.Context, p []byte) error {
	if link.IsKeepAlive(ctx) {
		return errEnded
	}
	e, err := d.player.send(queue{kind: Sent, wire: d.opened.Wire}, p, d.idAt)
	d.ids[idOf(e.Data, d.idAt)] = idOf(p, d.idAt)
	return err
}

func (d *playedDatagrams) Receive(ctx context.Context, p []byte, deadline time.Time) (int, error) {
	waiting, cancel := context.WithDeadlineCause(ctx, deadline, os.ErrDeadlineExceeded)
	defer cancel()
	e, err := d.player.receive(waiting, queue{kind: Received, wire: d.opened.Wire})
	if errors.Is(err, os.ErrDeadlineExceeded) {
		// A driver may count its tries by the clock.
		<-waiting.Done()
	}
	return copy(p, withID(e.Data, d.idAt, d.ids[idOf(e.Data, d.idAt)])), err
}

// Bus is part of link.Tap.
func (p *Player) Bus(link.Bus) link.Bus { return playedBus{p} }

type playedBus struct{ player *Player }

func (b playedBus) Devices(uint16) ([]link.USBDevice, error) {
	listed, err := b.player.take(queue{kind: Listed})
	var devices []link.USBDevice
	for _, d := range listed.Devices {
		devices = append(devices, link.USBDevice{Product: d.Product, Serial: d.Serial, Port: d.Port, Open: b.open})
	}
	return devices, err
}

func (b playedBus) open() (link.Bulk, error) {
	opened, err := b.player.take(queue{kind: Opened})
	if err != nil {
		return nil, err
	}
	return playedBulk{player: b.player, wire: opened.Wire}, nil
}

type playedBulk struct {
	player *Player
	wire   int
}

func (b playedBulk) Transfer(ctx context.Context, endpoint byte, p []byte) (int, error) {
	if endpoint&incoming == 0 {
		_, err := b.player.send(queue{kind: Sent, wire: b.wire, endpoint: endpoint}, p, 0)
		return len(p), err
	}
	e, err := b.player.receive(ctx, queue{kind: Received, wire: b.wire, endpoint: endpoint})
	return copy(p, e.Data), err
}

func (b playedBulk) PacketSize(endpoint byte) int {
	e, _ := b.player.take(queue{kind: PacketSize, wire: b.wire, endpoint: endpoint}) // without it the endpoint is lacking
	return int(uint16(e.Size))
}

func (b playedBulk) ClearHalt(endpoint byte) error {
	_, err := b.player.take(queue{kind: Cleared, wire: b.wire, endpoint: endpoint})
	return err
}

func (b playedBulk) Reset() error {
	_, err := b.player.take(queue{kind: Reset, wire: b.wire})
	return err
}

func (playedBulk) Close() error { return nil }
