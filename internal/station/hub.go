package station

import (
	"spectrad/internal/api"
	"spectrad/internal/config"
	"spectrad/internal/connect/receipt"
	"spectrad/store"
)

// openHub follows openMQTT, whose connection it uses.
func (s *Station) openHub(delivery *store.Delivery) (Output, error) {
	options := receipt.Options{
		Station: s.config.Station.ID, Required: s.config.MQTT.Receipts == config.ReceiptsRequired, Broker: s.mqtt, Sent: s.mqtt.Delivery(),
	}
	tracker, err := receipt.NewTracker(delivery, options, s.log)
	if err != nil {
		return nil, err
	}
	s.hub = tracker
	s.mqtt.OnReceipt(tracker.Receive)
	return tracker, nil
}

// forgetHub keeps a station that was told to do without a hub from waiting for that one when it may have one again.
func (s *Station) forgetHub() error {
	if s.hub != nil || s.mqtt == nil {
		return nil
	}
	return s.store.SetHasHub(false)
}

// isDormant reports whether an output is that for a hub which the station does not have.
func (s *Station) isDormant(o output) bool { return o.name == api.HubOutput && !s.hub.HasHub() }
