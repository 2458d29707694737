package link

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"syscall"
	"time"
)

// DialTCP connects to host:port. An error says how to mend its likely cause.
func DialTCP(ctx context.Context, address string) (*Stream, error) {
	return openStream(ctx, "tcp "+address, func() (io.ReadWriteCloser, error) { return dialTCP(ctx, address) })
}

func dialTCP(ctx context.Context, address string) (net.Conn, error) {
	if host, _, err := net.SplitHostPort(address); err != nil || host == "" {
		return nil, fmt.Errorf("the address %q must have the form host:port", address)
	}
	// Probes find a pulled cable within 20 s, even while nothing is being measured.
	dialer := net.Dialer{KeepAliveConfig: net.KeepAliveConfig{Enable: true, Idle: 5 * time.Second, Interval: 5 * time.Second, Count: 3}}
	conn, err := dialer.DialContext(ctx, "tcp", address)
	switch {
	case err == nil:
		return conn, nil
	case errors.Is(err, syscall.ECONNREFUSED):
		return nil, fmt.Errorf("%w; check the port number, and that the instrument has finished starting", err)
	case errors.As(err, new(*net.DNSError)):
		return nil, fmt.Errorf("%w; check the host's name, or give its IP address", err)
	}
	return nil, fmt.Errorf("%w; check the instrument's power and cable, and that this computer has an address in its subnet", err)
}
