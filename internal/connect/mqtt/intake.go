package mqtt

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/url"
	"slices"
	"sync"
	"time"

	"github.com/eclipse/paho.golang/packets"
	paho "github.com/eclipse/paho.mqtt.golang"
	packets311 "github.com/eclipse/paho.mqtt.golang/packets"
)

const (
	protocol5 = 5
	// IntakeWindow is how many messages a broker of MQTT 5 may send ahead of the acknowledgements. In 3.1.1 the broker
	// decides that, and Mosquitto's 20 would mean a commit for each 20 results.
	IntakeWindow = 8192
	// sessionExpiry is how long a broker of MQTT 5 keeps messages for a hub that is away.
	sessionExpiry = 7 * 24 * time.Hour
)

// Intake is a hub's connection: a lasting session whose messages are acknowledged only when the caller says so.
// It speaks MQTT 5 where the broker does, and 3.1.1 otherwise. It is never reconnected.
type Intake struct {
	socket  net.Conn
	in      *bufio.Reader
	version byte
	filters []string
	// subscribed is closed once the broker has granted every filter.
	subscribed chan struct{}
	grant      func()
	// close ends the pings, and the socket with them.
	close   context.CancelFunc
	writing sync.Mutex
}

// OpenIntake resumes the session of the options' client id, and subscribes at QoS 1. The connection lasts no longer than ctx.
func OpenIntake(ctx context.Context, broker *url.URL, options Options, filters []string) (*Intake, error) {
	in, err := openIntake(ctx, broker, options, protocol5)
	if errors.Is(err, errSigningIn) {
		in, err = openIntake(ctx, broker, options, protocol311)
	}
	if err != nil {
		return nil, err
	}
	in.filters = filters
	if err := in.write(in.subscribePacket()); err != nil {
		in.Close()
		return nil, err
	}
	return in, nil
}

func openIntake(ctx context.Context, broker *url.URL, options Options, version byte) (*Intake, error) {
	socket, err := reach(ctx, broker, options)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	context.AfterFunc(ctx, func() { _ = socket.Close() })
	in := &Intake{socket: socket, version: version, subscribed: make(chan struct{}), close: cancel}
	in.in = bufio.NewReaderSize(timedReader{Reader: withQuickAck(socket), socket: socket}, windowBytes)
	in.grant = sync.OnceFunc(func() { close(in.subscribed) })
	keep, err := in.signIn(options)
	if err != nil {
		in.Close()
		return nil, signInError(err)
	}
	go in.ping(ctx, keep)
	return in, nil
}

// signIn returns the longest that the connection may go without a packet from the client.
func (in *Intake) signIn(options Options) (time.Duration, error) {
	if err := in.write(in.connectPacket(options)); err != nil {
		return 0, err
	}
	reply, err := readFrame(in.in)
	if err != nil {
		return 0, err
	}
	if reply.kind != packets.CONNACK || len(reply.body) < 2 {
		return 0, errMalformedPacket
	}
	if code := reply.body[1]; code != 0 {
		return 0, fmt.Errorf("the broker answers with the code %#x", code)
	}
	terms := packets.Connack{Properties: new(packets.Properties)}
	if in.version == protocol5 {
		if err := terms.Unpack(bytes.NewBuffer(reply.body)); err != nil {
			return 0, err
		}
	}
	if terms.Properties.ServerKeepAlive == nil {
		return keepAlive, nil
	}
	return min(keepAlive, max(time.Duration(*terms.Properties.ServerKeepAlive)*time.Second, time.Second)), nil
}

func (in *Intake) connectPacket(options Options) []byte {
	if in.version == protocol5 {
		connect := connect5(options.ClientID, options)
		connect.Properties.ReceiveMaximum = new(uint16(IntakeWindow))
		connect.Properties.SessionExpiryInterval = new(uint32(sessionExpiry.Seconds()))
		return encode(connect)
	}
	return encode311(&packets311.ConnectPacket{
		FixedHeader:  packets311.FixedHeader{MessageType: packets311.Connect},
		ProtocolName: "MQTT", ProtocolVersion: protocol311, Keepalive: uint16(keepAlive.Seconds()), ClientIdentifier: options.ClientID,
		UsernameFlag: options.Username != "", Username: options.Username,
		PasswordFlag: options.Password != "", Password: []byte(options.Password),
	})
}

func (in *Intake) subscribePacket() []byte {
	if in.version == protocol5 {
		subscribe := &packets.Subscribe{PacketID: 1, Properties: new(packets.Properties)}
		for _, filter := range in.filters {
			subscribe.Subscriptions = append(subscribe.Subscriptions, packets.SubOptions{Topic: filter, QoS: 1})
		}
		return encode(subscribe)
	}
	return encode311(&packets311.SubscribePacket{
		FixedHeader: packets311.FixedHeader{MessageType: packets311.Subscribe, Qos: 1},
		MessageID:   1, Topics: in.filters, Qoss: bytes.Repeat([]byte{1}, len(in.filters)),
	})
}

func (in *Intake) publishPacket(m Message) []byte {
	if in.version == protocol5 {
		return encode(&packets.Publish{Topic: m.Topic, Payload: m.Payload, Retain: m.Retained, Properties: new(packets.Properties)})
	}
	header := packets311.FixedHeader{MessageType: packets311.Publish, Retain: m.Retained}
	return encode311(&packets311.PublishPacket{FixedHeader: header, TopicName: m.Topic, Payload: m.Payload})
}

func encode(packet io.WriterTo) []byte {
	var text bytes.Buffer
	_, _ = packet.WriteTo(&text) // a buffer takes all
	return text.Bytes()
}

func encode311(packet packets311.ControlPacket) []byte {
	var text bytes.Buffer
	_ = packet.Write(&text) // a buffer takes all
	return text.Bytes()
}

func (in *Intake) write(text []byte) error {
	in.writing.Lock()
	defer in.writing.Unlock()
	if err := in.socket.SetWriteDeadline(time.Now().Add(timeoutFor(len(text)))); err != nil {
		return err
	}
	_, err := in.socket.Write(text)
	return err
}

// timedReader fails if a socket stays silent for longer than the answers to two pings take.
type timedReader struct {
	io.Reader
	socket net.Conn
}

func (r timedReader) Read(p []byte) (int, error) {
	if err := r.socket.SetReadDeadline(time.Now().Add(keepAlive + answerTimeout)); err != nil {
		return 0, err
	}
	return r.Reader.Read(p)
}

// ping also has the broker say something, so that silence means a dead link.
func (in *Intake) ping(ctx context.Context, keep time.Duration) {
	ticker := time.NewTicker(keep / 2)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			_ = in.write(encode(new(packets.Pingreq))) // Next meets the same failure
		case <-ctx.Done():
			return
		}
	}
}

// Subscribed is closed once Next has met the broker's consent to every filter.
func (in *Intake) Subscribed() <-chan struct{} { return in.subscribed }

// Next waits for a message. It is for one goroutine.
func (in *Intake) Next() (Message, error) {
	for {
		f, err := readFrame(in.in)
		if err != nil {
			return Message{}, fmt.Errorf("the connection was lost: %w", err)
		}
		switch f.kind {
		case packets.PUBLISH:
			return f.message(in.version)
		case packets.SUBACK:
			// In both versions it ends with a code for each filter.
			codes := f.body[max(len(f.body)-len(in.filters), 0):]
			if i := slices.IndexFunc(codes, func(code byte) bool { return code >= subscriptionFailed }); i >= 0 {
				return Message{}, fmt.Errorf("%w to %s: check its access rules", errSubscriptionRefused, in.filters[i])
			}
			in.grant()
		}
	}
}

// Finish acknowledges messages, in the order in which they came, and then publishes others at QoS 0.
func (in *Intake) Finish(done, replies []Message) error {
	var text []byte
	for _, m := range done {
		if m.id != 0 {
			text = appendPuback(text, m.id)
		}
	}
	for _, m := range replies {
		text = append(text, in.publishPacket(m)...)
	}
	return in.write(text)
}

// Close ends the connection. The broker keeps what was not acknowledged.
func (in *Intake) Close() {
	_ = in.write([]byte{packets.DISCONNECT << 4, 0}) // the goodbye only spares the broker's log
	in.close()
}

// EndSession has the first broker that answers forget the session of the options' client id, and the messages that wait in it.
func EndSession(ctx context.Context, options Options) {
	for _, broker := range options.Brokers {
		if c, err := connect(ctx, broker, options.ClientID, options, func(*paho.ClientOptions) {}); err == nil {
			c.leave()
			return
		}
	}
}
