package mqtt

import (
	"context"
	"errors"
	"time"

	paho "github.com/eclipse/paho.mqtt.golang"
	"github.com/eclipse/paho.mqtt.golang/packets"
)

// SendQuery asks the hub for a receipt.
func (p *Publisher) SendQuery(query []byte) { p.announce(QueryTopic, query) }

// OnReceipt has each message of the hub passed to a function that does not block. It is called before Run.
func (p *Publisher) OnReceipt(receive func(payload []byte)) { p.receipts = receive }

func (s *sender) takeReceipts(ctx context.Context) error {
	if s.receipts == nil {
		return nil
	}
	return s.hearHub(ctx, ReceiptTopic, &s.refusals.receipts, s.receipts)
}

// hangUps counts those on one subscription, which is then left out for a while.
type hangUps struct {
	strikes int
	until   time.Time
}

// hearHub subscribes a new connection to one of a hub's topics. A broker that refuses, or hangs up, must still get the results.
func (s *sender) hearHub(ctx context.Context, name string, r *hangUps, receive func(payload []byte)) error {
	if s.deaf || time.Now().Before(r.until) {
		return nil
	}
	topic := StationTopic(s.options.Station, name)
	err := s.client.subscribe(ctx, topic, 0, func(m paho.Message) {
		if !m.Retained() {
			receive(m.Payload())
		}
	})
	if err == nil || errors.Is(err, errSubscriptionRefused) {
		r.strikes = 0
		return nil
	}
	r.strikes++
	if r.strikes >= holdAfter || errors.Is(s.client.cause(err), packets.ErrPacketTooLarge) {
		s.log.Warn("the station cannot subscribe to a hub's "+name+"s, and does without for a while", "topic", topic, "problem", err)
		r.until = time.Now().Add(respite)
	}
	return err
}
