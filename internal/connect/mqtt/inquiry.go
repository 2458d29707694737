package mqtt

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/url"
	"time"

	"github.com/eclipse/paho.golang/packets"
)

// refusedError is a broker's word that it discarded a message: a reason code of MQTT 5.0, section 2.4.
type refusedError byte

const (
	firstRefusal  refusedError = 0x80
	notAuthorized refusedError = 0x87
	tooLarge      refusedError = 0x95
)

func (e refusedError) Error() string {
	switch e {
	case notAuthorized:
		return "its access rules do not let the station write them"
	case tooLarge:
		return "they are above its limit on a message's size"
	}
	return fmt.Sprintf("it answers them with the reason code %#x: see its log and its limit on a message's size", byte(e))
}

// inquirer publishes single messages in MQTT 5, on a brief connection of its own. Only there does
// an acknowledgement say whether the broker took the message. The station's own connection stays
// with 3.1.1, which every broker speaks.
type inquirer struct {
	dial    func() (net.Conn, error)
	options Options
	socket  net.Conn
}

// publish returns nil if the broker took the message, and a refusedError if it did not. Any other error says neither.
func (q *inquirer) publish(topic string, retained bool, payload []byte) error {
	reused := q.socket != nil
	err := q.try(topic, retained, payload)
	if reused && q.socket == nil {
		// A broker may have hung up after its last refusal.
		return q.try(topic, retained, payload)
	}
	return err
}

// try closes the connection unless the broker answers.
func (q *inquirer) try(topic string, retained bool, payload []byte) error {
	if err := q.open(); err != nil {
		q.close()
		return err
	}
	message := &packets.Publish{Topic: topic, QoS: 1, Retain: retained, PacketID: 1, Payload: payload, Properties: new(packets.Properties)}
	reply, err := q.exchange(message, timeoutFor(len(payload)))
	if err != nil {
		q.close()
		return err
	}
	answer, ok := reply.(*packets.Puback)
	if !ok {
		q.close()
		return errors.New("the broker did not acknowledge the message")
	}
	if code := refusedError(answer.ReasonCode); code >= firstRefusal {
		return code
	}
	return nil
}

func (q *inquirer) open() error {
	if q.socket != nil {
		return nil
	}
	socket, err := q.dial()
	if err != nil {
		return err
	}
	q.socket = socket
	request := connect5(q.options.sideID(), q.options)
	request.CleanStart = true
	reply, err := q.exchange(request, answerTimeout)
	if err != nil {
		return err
	}
	if answer, ok := reply.(*packets.Connack); !ok || answer.ReasonCode != 0 {
		return errors.New("the broker refused a connection in MQTT 5")
	}
	return nil
}

// connect5 signs in to a broker in MQTT 5.
func connect5(id string, options Options) *packets.Connect {
	return &packets.Connect{
		ProtocolName: "MQTT", ProtocolVersion: protocol5, KeepAlive: uint16(keepAlive.Seconds()),
		ClientID: id, Properties: new(packets.Properties),
		UsernameFlag: options.Username != "", Username: options.Username,
		PasswordFlag: options.Password != "", Password: []byte(options.Password),
	}
}

func (q *inquirer) exchange(request packets.Packet, timeout time.Duration) (packets.Packet, error) {
	if err := q.socket.SetDeadline(time.Now().Add(timeout)); err != nil {
		return nil, err
	}
	if _, err := request.WriteTo(q.socket); err != nil {
		return nil, err
	}
	reply, err := packets.ReadPacket(io.LimitReader(q.socket, maxIncoming))
	if err != nil {
		return nil, err
	}
	return reply.Content, nil
}

// close ends the connection, if there is one. The next message opens another.
func (q *inquirer) close() {
	if q.socket == nil {
		return
	}
	// The goodbye only spares the broker's log.
	_ = q.socket.SetDeadline(time.Now().Add(time.Second))
	_, _ = (&packets.Disconnect{Properties: new(packets.Properties)}).WriteTo(q.socket)
	_ = q.socket.Close()
	q.socket = nil
}

// boundSocket is closed when its context ends.
type boundSocket struct {
	net.Conn
	unbind func() bool
}

func (b boundSocket) Close() error {
	b.unbind()
	return b.Conn.Close()
}

// dialUntil opens a socket that lasts no longer than ctx.
func dialUntil(ctx context.Context, broker *url.URL, security *tls.Config) (net.Conn, error) {
	socket, err := dial(ctx, broker, security)
	if err != nil {
		return nil, err
	}
	unbind := context.AfterFunc(ctx, func() { _ = socket.Close() })
	return boundSocket{Conn: socket, unbind: unbind}, nil
}
