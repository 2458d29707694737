package link

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"
	"syscall"
	"time"
)

// contextPoll is the longest that a wait for a datagram goes without a look at its context, which so costs nothing for each packet.
const contextPoll = 50 * time.Millisecond

// ErrNotOneHost refuses an address that would broadcast.
var ErrNotOneHost = errors.New("it is not that of one host")

// Datagrams is a UDP socket over IPv4 that talks to one host. One goroutine receives at a time.
type Datagrams interface {
	Send(ctx context.Context, p []byte) error
	// Receive reads one datagram. Past the deadline its error is os.ErrDeadlineExceeded. With a zero deadline it does not wait.
	Receive(ctx context.Context, p []byte, deadline time.Time) (int, error)
	Ends() Ends
	Close() error
}

// Ends are the addresses of a socket and of its peer.
type Ends struct {
	Local  netip.AddrPort `json:"local"`
	Remote netip.AddrPort `json:"remote"`
}

// DialUDP opens a socket to host:port that cannot broadcast. idAt is as for a Tap.
func DialUDP(ctx context.Context, address string, idAt int) (Datagrams, error) {
	return openDatagrams(ctx, "udp "+address, idAt, func() (Datagrams, error) {
		if host, _, _ := net.SplitHostPort(address); host == "" {
			return nil, fmt.Errorf("the address %q: %w", address, ErrNotOneHost)
		}
		conn, err := (&net.Dialer{Control: forbidBroadcast}).DialContext(ctx, "udp4", address)
		if err != nil {
			return nil, err
		}
		return &udp{conn: conn.(*net.UDPConn), remote: addressOf(conn.RemoteAddr())}, nil
	})
}

func forbidBroadcast(_, resolved string, socket syscall.RawConn) (err error) {
	if host, _, _ := net.SplitHostPort(resolved); !isUnicast(net.ParseIP(host)) {
		return ErrNotOneHost
	}
	// Go permits broadcasts on every UDP socket, and only the kernel knows a subnet's broadcast address.
	forbid := func(fd uintptr) { err = syscall.SetsockoptInt(int(fd), syscall.SOL_SOCKET, syscall.SO_BROADCAST, 0) }
	if err := socket.Control(forbid); err != nil {
		return err
	}
	return err
}

func isUnicast(ip net.IP) bool {
	return ip.IsGlobalUnicast() || ip.IsLinkLocalUnicast() || ip.IsLoopback()
}

// ListenUDP opens a socket beside another, for what that one's peer sends from any of its ports.
// The kernel grants up to net.core.rmem_max of the buffer that is asked for.
func ListenUDP(ctx context.Context, beside Ends, buffer int) (Datagrams, error) {
	return openDatagrams(ctx, "udp from "+beside.Remote.Addr().String(), 0, func() (Datagrams, error) {
		conn, err := net.ListenUDP("udp4", net.UDPAddrFromAddrPort(netip.AddrPortFrom(beside.Local.Addr(), 0)))
		if err != nil {
			return nil, err
		}
		_ = conn.SetReadBuffer(buffer) // a smaller one only loses more packets
		return &udp{conn: conn, remote: beside.Remote}, nil
	})
}

func addressOf(address net.Addr) netip.AddrPort {
	a := address.(*net.UDPAddr).AddrPort()
	return netip.AddrPortFrom(a.Addr().Unmap(), a.Port())
}

type udp struct {
	conn   *net.UDPConn
	remote netip.AddrPort
}

func (u *udp) Ends() Ends { return Ends{Local: addressOf(u.conn.LocalAddr()), Remote: u.remote} }

func (u *udp) Close() error { return u.conn.Close() }

func (u *udp) Send(_ context.Context, p []byte) error {
	_, err := u.conn.Write(p)
	return err
}

func (u *udp) Receive(ctx context.Context, p []byte, deadline time.Time) (int, error) {
	if deadline.IsZero() {
		return u.poll(p)
	}
	for ctx.Err() == nil {
		wait := min(time.Until(deadline), contextPoll)
		if err := u.conn.SetReadDeadline(time.Now().Add(wait)); err != nil {
			return 0, err
		}
		n, from, err := u.conn.ReadFromUDPAddrPort(p)
		if err == nil && from.Addr().Unmap() == u.remote.Addr() {
			return n, nil
		}
		if err != nil && (wait <= 0 || !errors.Is(err, os.ErrDeadlineExceeded)) {
			return 0, err
		}
	}
	return 0, context.Cause(ctx)
}

// poll takes a datagram that is waiting. One from another host counts as empty.
func (u *udp) poll(p []byte) (int, error) {
	socket, err := u.conn.SyscallConn()
	if err != nil {
		return 0, err
	}
	var n int
	var from syscall.Sockaddr
	var none error
	if err := socket.Control(func(fd uintptr) { n, from, none = syscall.Recvfrom(int(fd), p, syscall.MSG_DONTWAIT) }); err != nil {
		return 0, err
	}
	if none != nil {
		return 0, os.ErrDeadlineExceeded
	}
	if sender, ok := from.(*syscall.SockaddrInet4); !ok || netip.AddrFrom4(sender.Addr) != u.remote.Addr() {
		return 0, nil
	}
	return n, nil
}
