package plc

// The server is our own because the Go libraries have no function 23, which is how some PLCs exchange their registers in each cycle.
// It follows the Modbus Application Protocol V1.1b3 and the Messaging on TCP/IP Implementation Guide V1.0b.

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"net/netip"
	"sync"
	"time"

	"spectrad/internal/config"
)

const (
	// A frame's header has the transaction's id, the protocol's, the length of what follows, and then the unit's id.
	headerBytes = 7
	protocolAt  = 2
	lengthAt    = 4
	maxPDU      = 253
	// acceptPause is the wait after a connection could not be taken, as when no file descriptor is left.
	acceptPause = 100 * time.Millisecond
)

// The functions that are served, and the most registers that a request may read. No frame has room to write too many.
const (
	readHolding    = 3
	readInput      = 4
	writeSingle    = 6
	writeMultiple  = 16
	readAndWrite   = 23
	maxRead        = 125
	exceptionFlag  = 0x80
	spanBytes      = 4
	bytesPerNumber = 2
)

// exception is the code with which a request is refused, or 0.
type exception byte

const (
	illegalFunction exception = 1 + iota
	illegalAddress
	illegalValue
)

// span is a run of registers.
type span struct{ first, count uint16 }

// query is a request. It writes before it reads, and may do only one of the two.
type query struct {
	write  span
	values []uint16
	read   span
	// inputs is set if the read is of input registers, not holding ones.
	inputs bool
}

// Listen starts the server. stop hangs up, and waits for a trigger that is being measured.
func Listen(c config.PLC, instrument Instrument) (port *Port, stop func() error, err error) {
	listener, err := net.Listen("tcp", c.Listen)
	if err != nil {
		return nil, nil, fmt.Errorf("plc.listen: %w", err)
	}
	port = newPort(c, instrument)
	ctx, hangUp := context.WithCancel(context.Background())
	var serving sync.WaitGroup
	serving.Go(func() { port.accept(ctx, listener, &serving) })
	stop = func() error {
		err := listener.Close()
		hangUp()
		port.Working() // a request that is still being handled starts nothing
		serving.Wait()
		port.measuring.Wait()
		return err
	}
	return port, stop, nil
}

func (p *Port) accept(ctx context.Context, listener net.Listener, serving *sync.WaitGroup) {
	places := make(chan struct{}, p.config.MaxClients)
	for {
		conn, err := listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil {
			time.Sleep(acceptPause)
			continue
		}
		from, _ := netip.ParseAddrPort(conn.RemoteAddr().String())
		if !p.permits(from) || len(places) == cap(places) {
			_ = conn.Close()
			continue
		}
		places <- struct{}{}
		serving.Go(func() {
			defer conn.Close()
			defer func() { <-places }()
			release := context.AfterFunc(ctx, func() { _ = conn.Close() })
			defer release()
			for {
				if err := p.serveFrame(conn, from); err != nil {
					return
				}
			}
		})
	}
}

// serveFrame answers one request. After an error the connection is of no more use.
func (p *Port) serveFrame(conn net.Conn, from netip.AddrPort) error {
	if err := conn.SetDeadline(time.Now().Add(p.config.Timeout.Duration)); err != nil {
		return err
	}
	header := make([]byte, headerBytes)
	if _, err := io.ReadFull(conn, header); err != nil {
		return err
	}
	length := int(binary.BigEndian.Uint16(header[lengthAt:])) - 1 // the unit's id counts
	if binary.BigEndian.Uint16(header[protocolAt:]) != 0 || length < 1 || length > maxPDU {
		return errors.New("the frame is not Modbus")
	}
	pdu := make([]byte, length)
	if _, err := io.ReadFull(conn, pdu); err != nil {
		return err
	}
	reply := p.respond(from, pdu)
	binary.BigEndian.PutUint16(header[lengthAt:], uint16(1+len(reply)))
	if err := conn.SetDeadline(time.Now().Add(p.config.Timeout.Duration)); err != nil {
		return err
	}
	_, err := conn.Write(append(header, reply...))
	return err
}

// respond turns a request's function and data into the reply's.
func (p *Port) respond(from netip.AddrPort, pdu []byte) []byte {
	function := pdu[0]
	q, refusal := parseQuery(function, pdu[1:])
	if refusal != 0 {
		return []byte{function | exceptionFlag, byte(refusal)}
	}
	registers, refusal := p.exchange(from, q)
	if refusal != 0 {
		return []byte{function | exceptionFlag, byte(refusal)}
	}
	if q.read.count == 0 {
		// A write is answered with its address, and its value or count.
		return pdu[:1+spanBytes]
	}
	reply := []byte{function, byte(bytesPerNumber * len(registers))}
	for _, register := range registers {
		reply = binary.BigEndian.AppendUint16(reply, register)
	}
	return reply
}

func parseQuery(function byte, data []byte) (query, exception) {
	var q query
	var valid bool
	switch function {
	case readHolding, readInput:
		q.inputs = function == readInput
		valid = len(data) == spanBytes && q.parseRead(data)
	case writeSingle:
		valid = len(data) == spanBytes
		if valid {
			q.write = span{first: binary.BigEndian.Uint16(data), count: 1}
			q.values = []uint16{binary.BigEndian.Uint16(data[bytesPerNumber:])}
		}
	case writeMultiple:
		valid = q.parseWrite(data)
	case readAndWrite:
		valid = len(data) > spanBytes && q.parseRead(data) && q.parseWrite(data[spanBytes:])
	default:
		return q, illegalFunction
	}
	if !valid {
		return q, illegalValue
	}
	return q, 0
}

func parseSpan(data []byte) span {
	return span{first: binary.BigEndian.Uint16(data), count: binary.BigEndian.Uint16(data[bytesPerNumber:])}
}

func (q *query) parseRead(data []byte) (valid bool) {
	q.read = parseSpan(data)
	return q.read.count >= 1 && q.read.count <= maxRead
}

// parseWrite takes a span, a count of bytes, and the values.
func (q *query) parseWrite(data []byte) (valid bool) {
	if len(data) <= spanBytes {
		return false
	}
	q.write = parseSpan(data)
	values := data[spanBytes+1:]
	if q.write.count == 0 || int(data[spanBytes]) != len(values) || len(values) != bytesPerNumber*int(q.write.count) {
		return false
	}
	for ; len(values) > 0; values = values[bytesPerNumber:] {
		q.values = append(q.values, binary.BigEndian.Uint16(values))
	}
	return true
}
