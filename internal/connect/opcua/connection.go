package opcua

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"net"
	"os"
	"syscall"
	"time"

	"github.com/gopcua/opcua/ua"
	"github.com/gopcua/opcua/uacp"
	"github.com/gopcua/opcua/uasc"
)

const (
	// chunkSize is the least that every client must take (OPC 10000-6, 7.1.2.3), so there is nothing to negotiate.
	chunkSize = 8192
	// headerSize is that of a message's type and length.
	headerSize = 8
)

// connection is one client with its session. One goroutine does all its work.
type connection struct {
	server  *Server
	socket  *net.TCPConn
	channel *uasc.SecureChannel
	// session is nil until the client creates one.
	session *session
	// expires is when the client is given up, unless its session is used.
	expires time.Time
	// replies are yet to be sent.
	replies []reply
}

// call identifies a request, to the channel and to the client.
type call struct{ id, handle uint32 }

type reply struct {
	call
	response ua.Response
}

// complete gives the response its header.
func (r reply) complete() ua.Response {
	header := &ua.ResponseHeader{
		Timestamp: time.Now(), RequestHandle: r.handle, ServiceDiagnostics: new(ua.DiagnosticInfo), AdditionalHeader: ua.NewExtensionObject(nil),
	}
	if given := r.response.Header(); given != nil {
		header.ServiceResult = given.ServiceResult
	}
	r.response.SetHeader(header)
	return r.response
}

func (c *connection) reply(to call, response ua.Response) {
	c.replies = append(c.replies, reply{to, response})
}

func (c *connection) fault(to call, status ua.StatusCode) {
	c.reply(to, &ua.ServiceFault{ResponseHeader: &ua.ResponseHeader{ServiceResult: status}})
}

func turnAway(socket *net.TCPConn) {
	defer socket.Close()
	if conn, err := uacp.NewConn(socket, nil); err == nil {
		conn.SendError(ua.StatusBadTCPServerTooBusy)
	}
}

func (c *connection) run(ctx context.Context) error {
	c.expires = time.Now().Add(exchangeTimeout)
	if err := c.greet(); err != nil {
		return err
	}
	for time.Now().Before(c.expires) {
		arrived, err := c.await()
		if err != nil {
			return err
		}
		if err := c.socket.SetDeadline(time.Now().Add(exchangeTimeout)); err != nil {
			return err
		}
		if arrived {
			if err := c.receive(ctx); err != nil {
				return err
			}
		}
		c.publish(time.Now())
		if err := c.send(ctx); err != nil {
			return err
		}
	}
	return ua.StatusBadTimeout
}

// greet answers a Hello, and nothing else.
func (c *connection) greet() error {
	if err := c.socket.SetDeadline(c.expires); err != nil {
		return err
	}
	// A chunk's header takes some of its room, so a whole message needs more chunks than its size alone says.
	terms := &uacp.Acknowledge{
		ReceiveBufSize: chunkSize, SendBufSize: chunkSize, MaxMessageSize: maxMessage, MaxChunkCount: 2 * maxMessage / chunkSize,
	}
	conn, err := uacp.NewConn(c.socket, terms)
	if err != nil {
		return err
	}
	first, err := conn.Receive()
	if err != nil {
		return err
	}
	if string(first[:len("HELF")]) != "HELF" {
		conn.SendError(ua.StatusBadTCPMessageTypeInvalid)
		return ua.StatusBadTCPMessageTypeInvalid
	}
	if _, err := new(uacp.Hello).Decode(first[headerSize:]); err != nil {
		return err
	}
	if err := conn.Send("ACKF", terms); err != nil {
		return err
	}
	security := &uasc.Config{SecurityPolicyURI: ua.SecurityPolicyURINone, SecurityMode: ua.MessageSecurityModeNone}
	channelID := 1 + rand.Uint32N(math.MaxInt32)
	c.channel, err = uasc.NewServerSecureChannel("", conn, security, make(chan error, 1), channelID, 0, 1)
	return err
}

// await waits until the client sends something or a subscription is due. It reads nothing, since
// the channel cannot resume a message that a deadline has cut, nor be read while it is written.
func (c *connection) await() (arrived bool, err error) {
	if err := c.socket.SetReadDeadline(c.nextDue()); err != nil {
		return false, err
	}
	raw, err := c.socket.SyscallConn()
	if err != nil {
		return false, err
	}
	err = raw.Read(func(fd uintptr) bool {
		_, _, err := syscall.Recvfrom(int(fd), make([]byte, 1), syscall.MSG_PEEK)
		return !errors.Is(err, syscall.EAGAIN)
	})
	if errors.Is(err, os.ErrDeadlineExceeded) {
		return false, nil
	}
	return err == nil, err
}

func (c *connection) receive(ctx context.Context) error {
	message := c.channel.Receive(ctx)
	if message.Err != nil {
		return message.Err
	}
	request := message.Request()
	if request == nil {
		// The channel has dealt with it, as it does with its own opening.
		return nil
	}
	asked := call{id: message.RequestID, handle: request.Header().RequestHandle}
	response, err := c.answer(asked, request)
	if status, refused := errors.AsType[ua.StatusCode](err); refused {
		c.fault(asked, status)
		return nil
	}
	if response != nil {
		c.reply(asked, response)
	}
	return err
}

func (c *connection) send(ctx context.Context) error {
	for _, r := range c.replies {
		if err := c.channel.SendResponseWithContext(ctx, r.id, r.complete()); err != nil {
			return err
		}
	}
	c.replies = nil
	return nil
}
