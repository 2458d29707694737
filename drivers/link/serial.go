package link

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"go.bug.st/serial"
)

// pollTime bounds how long Close waits for a read of a serial port.
const pollTime = 50 * time.Millisecond

// OpenSerial opens a port as 8N1 without flow control, for this process alone.
// An error says how to mend its likely cause.
func OpenSerial(ctx context.Context, path string, baud int) (*Stream, error) {
	name := fmt.Sprintf("serial %s at %d baud", path, baud)
	return openStream(ctx, name, func() (io.ReadWriteCloser, error) { return openSerial(path, baud) })
}

func openSerial(path string, baud int) (io.ReadWriteCloser, error) {
	// The library's exclusive mode does not hold against root, so the port is also locked.
	lock, err := os.OpenFile(path, os.O_RDWR|syscall.O_NOCTTY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, explainSerial(path, err)
	}
	var port serial.Port
	if err = syscall.Flock(int(lock.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); err == nil {
		port, err = serial.Open(path, &serial.Mode{BaudRate: baud})
	}
	if err != nil {
		lock.Close()
		return nil, explainSerial(path, err)
	}
	conn := &serialConn{port: port, lock: lock}
	if err := port.SetReadTimeout(pollTime); err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return conn, nil
}

func explainSerial(path string, err error) error {
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("there is no serial port %s; check the cable, and use the name under /dev/serial/by-id, "+
			"which stays the same after a replug", path)
	case errors.Is(err, fs.ErrPermission):
		return fmt.Errorf("%w; add the station's user to the port's group, usually dialout, and start it again", err)
	case errors.Is(err, syscall.EBUSY), errors.Is(err, syscall.EWOULDBLOCK):
		return fmt.Errorf("%s is busy; stop the program that has it open, such as a running station or ModemManager", path)
	}
	return fmt.Errorf("%s cannot be used as a serial port at this rate (%w); check the address and the baud rate", path, err)
}

// serialConn gives a port the Read that io.Reader promises. The library reports
// a timeout as no bytes and no error, and its Close frees the descriptor while
// a read may still be about to use it.
type serialConn struct {
	port    serial.Port
	lock    *os.File
	reading sync.Mutex
	closed  atomic.Bool
}

func (c *serialConn) Read(p []byte) (int, error) {
	c.reading.Lock()
	defer c.reading.Unlock()
	for !c.closed.Load() {
		n, err := c.port.Read(p)
		if err != nil {
			// The library says "closed" for this too.
			return 0, fmt.Errorf("the device was unplugged or switched off: %w", err)
		}
		if n > 0 {
			return n, nil
		}
	}
	return 0, io.ErrClosedPipe
}

func (c *serialConn) Write(p []byte) (int, error) { return c.port.Write(p) }

func (c *serialConn) Close() error {
	c.closed.Store(true)
	c.reading.Lock()
	defer c.reading.Unlock()
	// Closing waits for unsent bytes, for half a minute if the device has hung.
	_ = c.port.ResetOutputBuffer() // fails only if the device is gone
	return errors.Join(c.port.Close(), c.lock.Close())
}
