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

// takeReceipts subscribes a new connection. A broker that refuses, or hangs up, must still get the results.
func (s *sender) takeReceipts(ctx context.Context) error {
	r := &s.refusals
	if s.receipts == nil || s.deaf || time.Now().Before(r.unreceiptedUntil) {
		return nil
	}
	topic := StationTopic(s.options.Station, ReceiptTopic)
	err := s.client.subscribe(ctx, topic, 0, func(m paho.Message) {
		if !m.Retained() {
			s.receipts(m.Payload())
		}
	})
	if err == nil || errors.Is(err, errSubscriptionRefused) {
		r.receiptStrikes = 0
		return nil
	}
	r.receiptStrikes++
	if r.receiptStrikes >= holdAfter || errors.Is(s.client.cause(err), packets.ErrPacketTooLarge) {
		s.log.Warn("the station cannot subscribe to a hub's receipts, and does without for a while", "topic", topic, "problem", err)
		r.unreceiptedUntil = time.Now().Add(respite)
	}
	return err
}
