// Package link carries bytes between a driver and its instrument, over TCP, a
// serial port, UDP or USB. No call outlasts its context.
package link

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"
)

// ErrTimeout is the cause of a context made by Within that ran out.
var ErrTimeout = errors.New("timed out")

// DefaultTimeout is how long an instrument may take to answer, beyond the
// time that the work itself needs.
const DefaultTimeout = 4 * time.Second

// drainLimit is far more than any instrument leaves behind. A peer that sends
// this much unasked would keep a drain going for ever.
const drainLimit = 1 << 20

// Within returns a context for one exchange with an instrument.
func Within(ctx context.Context, d time.Duration) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, d, fmt.Errorf("%w after %v", ErrTimeout, d.Round(time.Millisecond)))
}

// Pause waits for d, or until the context ends.
func Pause(ctx context.Context, d time.Duration) error {
	if d <= 0 {
		return context.Cause(ctx)
	}
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// Stream is a connection without message boundaries. One goroutine may read
// while another writes, and any may close it.
//
// A single read is always pending on the connection and its own timeouts are
// never used, so a byte that arrives as a deadline passes is not lost.
type Stream struct {
	conn    io.ReadWriteCloser
	chunks  chan []byte
	lost    error // set before chunks is closed
	unread  []byte
	closing chan struct{}
	close   func() error
}

// NewStream takes over conn, whose Close must release a blocked Read.
func NewStream(conn io.ReadWriteCloser) *Stream {
	s := &Stream{conn: conn, chunks: make(chan []byte, 1), closing: make(chan struct{})}
	s.close = sync.OnceValue(func() error {
		close(s.closing)
		return conn.Close()
	})
	go s.receive()
	return s
}

func (s *Stream) receive() {
	defer close(s.chunks)
	buffer := make([]byte, 32<<10)
	for {
		n, err := s.conn.Read(buffer)
		if n > 0 {
			select {
			case s.chunks <- append([]byte(nil), buffer[:n]...):
			case <-s.closing:
				err = io.ErrClosedPipe
			}
		}
		if err != nil {
			s.lost = fmt.Errorf("the connection was lost (%w)", err)
			return
		}
	}
}

// Close ends the connection and releases every call that waits on it.
func (s *Stream) Close() error { return s.close() }

// Write sends p in one piece. After an error the stream must be closed.
func (s *Stream) Write(ctx context.Context, p []byte) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	// A serial port has no write deadline, and closing it does not release a write.
	done := make(chan error, 1)
	go func() {
		n, err := s.conn.Write(p)
		if err == nil && n < len(p) {
			err = io.ErrShortWrite
		}
		done <- err
	}()
	select {
	case err := <-done:
		if err != nil {
			return fmt.Errorf("the connection was lost (%w)", err)
		}
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// fill waits until there is an unread byte.
func (s *Stream) fill(ctx context.Context) error {
	if len(s.unread) > 0 {
		return nil
	}
	select {
	case chunk, open := <-s.chunks:
		if !open {
			return s.lost
		}
		s.unread = chunk
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// Next reads one byte.
func (s *Stream) Next(ctx context.Context) (byte, error) {
	if err := s.fill(ctx); err != nil {
		return 0, err
	}
	b := s.unread[0]
	s.unread = s.unread[1:]
	return b, nil
}

// ReadFull fills p, however many pieces it arrives in.
func (s *Stream) ReadFull(ctx context.Context, p []byte) error {
	for got := 0; got < len(p); {
		if err := s.fill(ctx); err != nil {
			return fmt.Errorf("%w, with %d of %d bytes received", err, got, len(p))
		}
		n := copy(p[got:], s.unread)
		s.unread = s.unread[n:]
		got += n
	}
	return nil
}

// Unread returns the bytes that came together with the last one read.
func (s *Stream) Unread() []byte { return s.unread }

// Drain discards input until none has come for the time quiet.
func (s *Stream) Drain(ctx context.Context, quiet time.Duration) error {
	for total := 0; total < drainLimit; total += len(s.unread) {
		s.unread = nil
		wait, cancel := context.WithTimeout(ctx, quiet)
		err := s.fill(wait)
		cancel()
		switch {
		case ctx.Err() != nil:
			return fmt.Errorf("waiting for the line to fall silent: %w", context.Cause(ctx))
		case errors.Is(err, context.DeadlineExceeded):
			return nil
		case err != nil:
			return err
		}
	}
	return errors.New("data keeps arriving unasked")
}
