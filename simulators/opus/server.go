// Package opus plays Bruker's OPUS: its HTTP interface on a TCP port, and the files that it saves to a folder.
// The replies that succeed follow public clients. The texts of its refusals are made up.
package opus

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/url"
	"strings"
	"sync"

	"spectrad/simulators"
)

const maxRequest = 4096

// Options say where files are saved.
type Options struct {
	Dir string
	// Owned lets the simulator delete its older files. Set it only for a folder made for the purpose.
	Owned bool
}

// Server answers one command on each connection.
type Server struct {
	listener net.Listener
	program  *program
	stop     context.CancelFunc
	serving  sync.WaitGroup
}

// Listen starts an OPUS whose instrument looks at the bench. Port 0 picks a free port.
func Listen(address string, bench *simulators.Bench, options Options) (*Server, error) {
	program, err := newProgram(bench, options)
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("%w; choose another address, or port 0 for any free port", err)
	}
	ctx, stop := context.WithCancel(context.Background())
	s := &Server{listener: listener, program: program, stop: stop}
	s.serving.Go(func() { s.accept(ctx) })
	return s, nil
}

// Address is the host:port to connect to.
func (s *Server) Address() string { return s.listener.Addr().String() }

// Close ends the program.
func (s *Server) Close() error {
	s.stop()
	defer s.serving.Wait()
	return s.listener.Close()
}

func (s *Server) accept(ctx context.Context) {
	for {
		conn, err := s.listener.Accept()
		if err != nil {
			return
		}
		s.serving.Go(func() { s.serve(ctx, conn) })
	}
}

func (s *Server) serve(ctx context.Context, conn net.Conn) {
	defer conn.Close()
	stopWatching := context.AfterFunc(ctx, func() { _ = conn.Close() })
	defer stopWatching()
	command, ok := readCommand(conn)
	if !ok {
		return
	}
	answer := s.program.obey(ctx, command)
	if answer.lines != nil {
		_ = s.program.view.Send(conn, []byte(strings.Join(answer.lines, "\n\r\n")+"\n\r\n")) // The client may have given up.
	}
	if answer.later != nil {
		s.serving.Go(answer.later)
	}
	if answer.stalls {
		_, _ = io.Copy(io.Discard, conn)
	}
}

// readCommand reads up to the blank line that ends a request.
func readCommand(conn net.Conn) (command string, ok bool) {
	lines := bufio.NewScanner(io.LimitReader(conn, maxRequest))
	lines.Scan()
	target, ok := strings.CutPrefix(lines.Text(), "GET /OpusCommand.htm?")
	for lines.Text() != "" {
		lines.Scan()
	}
	target, _, _ = strings.Cut(target, " ")
	command, err := url.PathUnescape(target)
	return command, ok && err == nil
}
