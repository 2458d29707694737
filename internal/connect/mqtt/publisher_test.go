package mqtt

import (
	"bytes"
	"context"
	"crypto/tls"
	"fmt"
	"log/slog"
	"net"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/eclipse/paho.mqtt.golang/packets"

	"spectrad/store"
)

// peer is a connection to a broker whose every answer a test decides.
type peer struct {
	net.Conn
	// nth counts the connections in MQTT 3.1.1, from 1.
	nth int
}

func (p peer) acknowledge(message *packets.PublishPacket) {
	_ = (&packets.PubackPacket{FixedHeader: packets.FixedHeader{MessageType: packets.Puback}, MessageID: message.MessageID}).Write(p)
}

func (p peer) grant(request *packets.SubscribePacket, code byte) {
	head := packets.FixedHeader{MessageType: packets.Suback}
	_ = (&packets.SubackPacket{FixedHeader: head, MessageID: request.MessageID, ReturnCodes: []byte{code}}).Write(p)
}

// script says how a broker behaves. What is left out is as a sound broker does it.
type script struct {
	security  *tls.Config
	admits    func(peer, *packets.ConnectPacket) bool
	subscribe func(peer, *packets.SubscribePacket)
	publish   func(peer, *packets.PublishPacket)
}

func (s script) serve(p peer, connections *atomic.Int64) {
	defer p.Close()
	for {
		packet, err := packets.ReadPacket(p)
		if err != nil {
			return
		}
		switch packet := packet.(type) {
		case *packets.UnsubscribePacket:
			_ = (&packets.UnsubackPacket{FixedHeader: packets.FixedHeader{MessageType: packets.Unsuback}, MessageID: packet.MessageID}).Write(p)
		case *packets.ConnectPacket:
			if packet.ProtocolVersion != 4 || (s.admits != nil && !s.admits(p, packet)) {
				return
			}
			p.nth = int(connections.Add(1))
			_ = packets.NewControlPacket(packets.Connack).Write(p)
		case *packets.SubscribePacket:
			if s.subscribe == nil {
				p.grant(packet, 1)
			} else {
				s.subscribe(p, packet)
			}
		case *packets.PublishPacket:
			if s.publish == nil {
				p.acknowledge(packet)
			} else {
				s.publish(p, packet)
			}
		}
	}
}

func (s script) listen(t *testing.T) *url.URL {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	scheme := "tcp"
	if s.security != nil {
		scheme = "tls"
		listener = tls.NewListener(listener, s.security)
	}
	t.Cleanup(func() { listener.Close() })
	go func() {
		var connections atomic.Int64
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go s.serve(peer{Conn: conn}, &connections)
		}
	}()
	return &url.URL{Scheme: scheme, Host: listener.Addr().String()}
}

// publishing runs a publisher, with a status of 1 kB, on a store of results that each have their seq and some padding.
func publishing(t *testing.T, broker script, results, padding int) *Publisher {
	t.Helper()
	options := Options{Station: "s", Brokers: []*url.URL{broker.listen(t)}, Commands: func([]byte, bool) {}}
	padded := func(seq uint64) ([]byte, error) { return fmt.Appendf(nil, "%d%*s", seq, padding, ""), nil }
	return publishingWith(t, options, results, padded)
}

func publishingWith(t *testing.T, options Options, results int, result func(seq uint64) ([]byte, error)) *Publisher {
	t.Helper()
	stock, err := store.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { stock.Close() })
	for range results {
		if _, err := stock.Commit(store.Change{Instrument: "a", Result: result}); err != nil {
			t.Fatal(err)
		}
	}
	delivery, err := stock.OpenDelivery(store.Outside)
	if err != nil {
		t.Fatal(err)
	}
	p, err := New(delivery, options, slog.New(slog.DiscardHandler))
	if err != nil {
		t.Fatal(err)
	}
	p.SetStatus(bytes.Repeat([]byte("s"), 1000))
	ctx, stop := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() { p.Run(ctx) })
	t.Cleanup(running.Wait)
	t.Cleanup(stop)
	return p
}

func until(t *testing.T, what string, so func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !so(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

func wantDrained(t *testing.T, p *Publisher) {
	t.Helper()
	until(t, "the backlog has drained", func() bool { return p.State().Backlog == 0 })
	if held := p.State().Held; held > 0 {
		t.Errorf("%d sound results are held", held)
	}
}

func isResult(message *packets.PublishPacket) bool {
	return strings.HasSuffix(message.TopicName, "/result")
}

func TestTheCursorStopsAtTheFirstResultWithoutAnAcknowledgement(t *testing.T) {
	t.Parallel()
	var sent atomic.Int64
	var first atomic.Value
	resumed := make(chan struct{})
	p := publishing(t, script{publish: func(broker peer, message *packets.PublishPacket) {
		switch {
		case !isResult(message):
		case broker.nth == 1:
			sent.Add(1)
			if string(message.Payload) == "3" {
				return
			}
		case first.CompareAndSwap(nil, string(message.Payload)):
			<-resumed
		}
		broker.acknowledge(message)
	}}, 2*window, 0)

	until(t, "the silence has ended the connection", func() bool { return first.Load() != nil })
	if saved, _ := p.outbox.Cursor(); saved != 2 || first.Load() != "3" || sent.Load() != 2+window {
		t.Errorf("after %d were sent the cursor is %d, and sending began again at %s", sent.Load(), saved, first.Load())
	}
	close(resumed)
	wantDrained(t, p)
}

func TestALargeResultGetsTimeOnASlowLink(t *testing.T) {
	t.Parallel()
	var copies atomic.Int64
	p := publishing(t, script{publish: func(broker peer, message *packets.PublishPacket) {
		if isResult(message) {
			copies.Add(1)
			time.Sleep(answerTimeout + 2*saveEvery)
		}
		broker.acknowledge(message)
	}}, 1, 800_000)
	wantDrained(t, p)
	if copies.Load() != 1 {
		t.Errorf("it was sent %d times", copies.Load())
	}
}

func TestABrokerThatRefusesTheStatusStillGetsTheResults(t *testing.T) {
	t.Parallel()
	wantDrained(t, publishing(t, script{publish: func(broker peer, message *packets.PublishPacket) {
		if len(message.Payload) > 500 {
			broker.Close()
		}
		broker.acknowledge(message)
	}}, 3, 0))
}

func TestABrokerThatRefusesTheSubscriptionStillGetsTheResults(t *testing.T) {
	t.Parallel()
	wantDrained(t, publishing(t, script{subscribe: func(broker peer, request *packets.SubscribePacket) { broker.grant(request, 0x80) }}, 3, 0))
}

func TestAHugeRetainedCommandDoesNotBlockTheResults(t *testing.T) {
	t.Parallel()
	wantDrained(t, publishing(t, script{subscribe: func(broker peer, request *packets.SubscribePacket) {
		broker.grant(request, 1)
		head := packets.FixedHeader{MessageType: packets.Publish, Retain: true}
		_ = (&packets.PublishPacket{FixedHeader: head, TopicName: request.Topics[0], Payload: make([]byte, 2*maxIncoming)}).Write(broker)
	}}, 3, 0))
}

func TestAProxyVariableDivertsNothing(t *testing.T) {
	t.Setenv("all_proxy", "socks5://"+script{}.listen(t).Host)
	wantDrained(t, publishing(t, script{}, 1, 0))
}
