package station

import (
	"context"
	"time"

	"spectrad/internal/connect/mqtt"
	"spectrad/store"
)

// mqttOutput is the one output with more to it: it takes commands, and can show that the store is out of date.
const mqttOutput = "mqtt"

// compareTimeout is the longest that a start waits to hear from the broker whether the store is
// out of date. A later answer costs only new numbers for the results made meanwhile.
const compareTimeout = 500 * time.Millisecond

func (s *Station) openMQTT(delivery *store.Delivery) (Output, error) {
	options, err := mqtt.OptionsOf(s.config)
	if err != nil {
		return nil, ConfigError{err}
	}
	if len(s.config.MQTT.Commands) > 0 {
		s.desk = s.newDesk()
		options.Commands = s.desk.Receive
	}
	s.mqtt, err = mqtt.Open(s.config, options, delivery, s.log)
	if err != nil {
		return nil, err
	}
	return s.withOrders()
}

// MQTT says how to reach the broker of a station that has one.
func (s *Station) MQTT() mqtt.Options { return s.mqtt.Options() }

// awaitComparison returns an error if the broker shows at once that the store is an out-of-date copy.
func (s *Station) awaitComparison(ctx context.Context) error {
	if s.mqtt == nil {
		return nil
	}
	select {
	case <-s.mqtt.Compared():
	case <-time.After(compareTimeout):
	case <-ctx.Done():
		return nil
	}
	return s.outdated()
}

func (s *Station) outdated() error {
	if s.mqtt == nil {
		return nil
	}
	if s.hub != nil && s.hub.Outdated() != nil {
		return s.hub.Outdated()
	}
	return s.mqtt.Outdated()
}
