// Package asd simulates an ASD FieldSpec on a TCP port.
//
// The layout of its replies follows the vendor's guide. Its greeting, version
// text, settings and answers to malformed commands are made up, since no public
// source shows them.
package asd

import (
	"context"
	"errors"
	"fmt"
	"net"
	"strings"
	"sync"
	"time"

	"spectrad/simulators"
)

// The faults that only this instrument has.
var (
	scanError   = simulators.Fault{Name: "scan-error"}
	notReady    = simulators.Fault{Name: "not-ready"}
	press       = simulators.Fault{Name: "press"}
	pressInside = simulators.Fault{Name: "press-inside"}
)

// Server is a simulated instrument. It serves one client at a time, and a new
// one displaces the old.
type Server struct {
	listener   net.Listener
	instrument *instrument
	presses    chan chan error
	closed     chan struct{}
}

// Listen starts a full-range instrument that looks at the bench. Port 0 picks a free port.
func Listen(address string, bench *simulators.Bench) (*Server, error) {
	return ListenWith(address, bench, AllDetectors)
}

// ListenWith starts one with some detectors, such as "swir1+swir2".
func ListenWith(address string, bench *simulators.Bench, detectors string) (*Server, error) {
	instrument, err := newInstrument(bench, detectors)
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("%w; choose another address, or port 0 for any free port", err)
	}
	s := &Server{listener: listener, instrument: instrument, presses: make(chan chan error), closed: make(chan struct{})}
	go s.accept()
	return s, nil
}

// Address is the host:port to connect to.
func (s *Server) Address() string { return s.listener.Addr().String() }

// Close switches the instrument off.
func (s *Server) Close() error {
	err := s.listener.Close()
	<-s.closed
	return err
}

// Press presses the trigger button, between two replies.
func (s *Server) Press() error {
	outcome := make(chan error, 1)
	select {
	case s.presses <- outcome:
		return <-outcome
	case <-time.After(2 * time.Second):
		return errors.New("the press was lost: no client is connected, or the instrument is busy")
	}
}

func (s *Server) accept() {
	defer close(s.closed)
	var serving sync.WaitGroup
	dismiss := func() {}
	for {
		conn, err := s.listener.Accept()
		dismiss()
		serving.Wait()
		if err != nil {
			return
		}
		ctx, cancel := context.WithCancel(context.Background())
		dismiss = cancel
		serving.Go(func() { s.serve(ctx, conn) })
	}
}

func (s *Server) serve(ctx context.Context, conn net.Conn) {
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	context.AfterFunc(ctx, func() { conn.Close() })
	commands := make(chan command)
	go func() {
		defer hangUp()
		readCommands(ctx, conn, commands)
	}()
	err := s.instrument.view.Send(conn, s.instrument.greeting(conn.LocalAddr().String()))
	for err == nil {
		select {
		case cmd := <-commands:
			err = s.answer(conn, cmd)
		case outcome := <-s.presses:
			text := s.instrument.press()
			err = s.instrument.view.Send(conn, text)
			if text == nil {
				outcome <- errors.New("the button is off until the client arms it again")
			} else {
				outcome <- err
			}
		case <-ctx.Done():
			return
		}
	}
}

// command is one request. Its context ends if ABORT follows it.
type command struct {
	ctx  context.Context
	text string
}

// readCommands takes each read as a command, since they have no terminator.
func readCommands(ctx context.Context, conn net.Conn, commands chan<- command) {
	buffer := make([]byte, 256)
	abort := func() {}
	for {
		n, err := conn.Read(buffer)
		if err != nil {
			return
		}
		text := strings.TrimSpace(string(buffer[:n]))
		if strings.HasSuffix(text, "ABORT") {
			text = "ABORT"
			abort()
		}
		running, cancel := context.WithCancel(ctx)
		select {
		case commands <- command{running, text}:
		case <-ctx.Done():
		}
		abort() // the command before this one has been answered
		abort = cancel
	}
}

func (s *Server) answer(conn net.Conn, cmd command) error {
	reply, shot := s.instrument.execute(cmd.ctx, strings.Split(cmd.text, ","))
	switch {
	case shot.Has(simulators.Stall):
		if err := s.instrument.view.Send(conn, reply[:len(reply)/2]); err != nil {
			return err
		}
		<-cmd.ctx.Done()
		return errors.New("stalled")
	case shot.Has(simulators.Disconnect):
		if err := s.instrument.view.Send(conn, reply[:len(reply)/3]); err != nil {
			return err
		}
		return errors.New("disconnected")
	case shot.Has(simulators.Truncate):
		reply = reply[:len(reply)-4]
	case shot.Has(press):
		reply = append(s.instrument.press(), reply...)
	case shot.Has(pressInside):
		reply = append(append(reply[:1000:1000], s.instrument.press()...), reply[1000:]...)
	}
	return s.instrument.view.Send(conn, reply)
}
