package mqtt

import (
	"bufio"
	"context"
	"crypto/rand"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/url"
	"time"

	paho "github.com/eclipse/paho.mqtt.golang"
)

const (
	// answerTimeout is the longest wait for a connection, or for the acknowledgement of a small message.
	answerTimeout = 10 * time.Second
	// slowestLink, in bytes a second, gives a large message its further time.
	slowestLink = 4000
	keepAlive   = 20 * time.Second
	// maxIncoming is above the largest result.
	maxIncoming = 1 << 20
	// causeTimeout is how long the library may take to say why a connection has gone.
	causeTimeout = time.Second
	// goodbyeMS is how long a DISCONNECT may take to go out.
	goodbyeMS = 250
	// protocol311 is the protocol level of MQTT 3.1.1, and subscriptionFailed its return code in a SUBACK (section 3.9.3).
	protocol311        = 4
	subscriptionFailed = 0x80
)

var errNoAnswer = fmt.Errorf("no answer within %s", answerTimeout)

var errSubscriptionRefused = errors.New("the broker refused the subscription")

var errSigningIn = errors.New("signing in")

// failure is the way in which an attempt at a broker ended.
type failure int

const (
	unreachable failure = iota + 1
	untrusted
	notSignedIn
	unanswered
	broken
)

func failureOf(err error) failure {
	operation, isNetwork := errors.AsType[*net.OpError](err)
	switch {
	case errors.As(err, new(*tls.CertificateVerificationError)):
		return untrusted
	case errors.Is(err, errSigningIn):
		return notSignedIn
	case errors.Is(err, errNoAnswer):
		return unanswered
	case isNetwork && operation.Op == "dial":
		return unreachable
	}
	return broken
}

// timeoutFor is the longest wait for the acknowledgement of a message of so many bytes.
func timeoutFor(size int) time.Duration {
	return answerTimeout + time.Duration(size)*time.Second/slowestLink
}

// wire is the socket as the library gets it.
type wire struct {
	net.Conn
	in *bufio.Reader
}

// Read is buffered, since the library takes even an acknowledgement in three pieces.
func (w wire) Read(p []byte) (int, error) { return w.in.Read(p) }

// SetWriteDeadline ignores the library's deadline, which is the same for a message of any size.
func (wire) SetWriteDeadline(time.Time) error { return nil }

// client is one connection to a broker. It is never reconnected.
type client struct {
	paho.Client
	socket net.Conn
	// lost is closed when the library finds the connection gone, and why is set by then.
	lost chan struct{}
	why  error
}

// sideID is a client id for a brief connection, which leaves the station's own alone.
func (o Options) sideID() string {
	base := o.ClientID
	if base == "" {
		base = "spectrad-" + o.Station
	}
	return base + "-" + rand.Text()[:idSuffix]
}

// connect opens a clean session. prepare may add to the options.
func connect(ctx context.Context, broker *url.URL, id string, options Options, prepare func(*paho.ClientOptions)) (*client, error) {
	socket, err := reach(ctx, broker, options)
	if err != nil {
		return nil, err
	}
	c := &client{socket: socket, lost: make(chan struct{})}
	settings := paho.NewClientOptions().AddBroker(broker.String()).SetClientID(id).
		SetUsername(options.Username).SetPassword(options.Password).
		SetProtocolVersion(protocol311).SetCleanSession(true).SetAutoReconnect(false).SetConnectRetry(false).
		SetConnectTimeout(answerTimeout).SetWriteTimeout(answerTimeout).SetKeepAlive(keepAlive).SetMaxIncomingPacketSize(maxIncoming).
		// A ping may wait behind the largest message. The status, once a minute, finds a dead link sooner.
		SetPingTimeout(timeoutFor(maxIncoming)).
		// The default logger formats several lines for each message before it discards them.
		SetLogger(slog.New(slog.DiscardHandler)).
		SetCustomOpenConnectionFn(func(*url.URL, paho.ClientOptions) (net.Conn, error) {
			return wire{Conn: socket, in: bufio.NewReaderSize(withQuickAck(socket), windowBytes)}, nil
		}).
		SetConnectionLostHandler(func(_ paho.Client, err error) {
			c.why = fmt.Errorf("the connection was lost: %w", err)
			close(c.lost)
		})
	prepare(settings)
	c.Client = paho.NewClient(settings)
	if err := await(ctx, c.Connect()); err != nil {
		c.drop()
		return nil, signInError(err)
	}
	return c, nil
}

func signInError(err error) error {
	return fmt.Errorf("%w: %w: check the name, password, certificate and client id, and whether the port expects tls://",
		errSigningIn, err)
}

// reach is dial, with what to check if it fails.
func reach(ctx context.Context, broker *url.URL, options Options) (net.Conn, error) {
	socket, err := dial(ctx, broker, options.securityFor(broker))
	if refusal, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return nil, fmt.Errorf("%w: %s", err, certificateAdvice(refusal))
	}
	if err != nil {
		return nil, fmt.Errorf("%w: check that the broker is running at that address", err)
	}
	return socket, nil
}

// dial is our own so that a context can end it, and no proxy variable diverts it.
func dial(ctx context.Context, broker *url.URL, security *tls.Config) (net.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	if broker.Scheme == "tls" {
		return (&tls.Dialer{Config: security}).DialContext(ctx, "tcp", broker.Host)
	}
	return new(net.Dialer).DialContext(ctx, "tcp", broker.Host)
}

// await waits for a token with a deadline, since the library may never complete one.
func await(ctx context.Context, token paho.Token) error {
	return awaitWithin(ctx, token, answerTimeout)
}

func awaitWithin(ctx context.Context, token paho.Token, limit time.Duration) error {
	select {
	case <-token.Done():
		return token.Error()
	case <-time.After(limit):
		return errNoAnswer
	case <-ctx.Done():
		return ctx.Err()
	}
}

// cause looks behind a token's error, which says only that the connection has gone.
func (c *client) cause(err error) error {
	select {
	case <-c.lost:
		return c.why
	case <-time.After(causeTimeout):
		return err
	}
}

// drop ends the connection without a goodbye, so that the broker publishes the will.
func (c *client) drop() { _ = c.socket.Close() }

// leave ends the connection and cancels the will.
func (c *client) leave() {
	c.Disconnect(goodbyeMS)
	c.drop()
}

func (c *client) subscribe(ctx context.Context, filter string, qos byte, receive func(paho.Message)) error {
	token := c.Subscribe(filter, qos, func(_ paho.Client, m paho.Message) { receive(m) })
	if err := await(ctx, token); err != nil {
		return fmt.Errorf("subscribing to %s: %w", filter, err)
	}
	// A refusal is no error to the library.
	if granted, ok := token.(*paho.SubscribeToken); ok && granted.Result()[filter] == subscriptionFailed {
		return fmt.Errorf("%w to %s: check its access rules", errSubscriptionRefused, filter)
	}
	return nil
}
