package mqtt

import (
	"log/slog"
	"net/url"
	"path/filepath"

	"spectrad/internal/config"
	"spectrad/store"
)

// Destination says under which name a configuration's broker has its cursor, or "" if it has no broker, and whether that
// broker's acknowledgement counts. The embedded one's does not: it acknowledges with nobody listening.
func Destination(c *config.Config) (to store.Destination, counts bool) {
	switch {
	case c.MQTT == nil:
		return "", false
	case c.MQTT.Embedded():
		return store.Embedded, false
	}
	return store.Outside, true
}

// OptionsOf reads the secrets of a configuration that has an mqtt section.
func OptionsOf(c *config.Config) (Options, error) {
	options, err := OptionsFor(c.MQTT)
	options.Station = c.Station.ID
	return options, err
}

// OptionsFor reads the secrets of an mqtt section, and names no station.
func OptionsFor(section *config.MQTT) (Options, error) {
	password, security, err := section.Secrets()
	if err != nil {
		return Options{}, err
	}
	return Options{
		Brokers:  section.URLs,
		Username: section.Username,
		Password: password,
		TLS:      security,
		MaxRate:  section.MaxRate,
		ClientID: section.ClientID,
		Profile:  section.Profile,
	}, nil
}

// BrokerDir is where a station's embedded broker keeps its files, or "" if it has none.
func BrokerDir(c *config.Config) string {
	if c.MQTT == nil || !c.MQTT.Embedded() {
		return ""
	}
	return filepath.Join(string(c.Station.DataDir), "broker")
}

// StartEmbedded starts a configuration's embedded broker with its files in a folder, and points the options at it.
func StartEmbedded(c *config.Config, dir string, options *Options) (*Broker, error) {
	broker, err := StartBroker(BrokerOptions{
		Listen:     c.MQTT.Listen,
		Dir:        dir,
		DiskBudget: c.Station.DiskBudget.Bytes,
		Username:   options.Username,
		Password:   options.Password,
	})
	if err != nil {
		return nil, err
	}
	options.Brokers = []*url.URL{broker.URL}
	return broker, nil
}

// Output is a station's publisher, with the embedded broker if it publishes to that.
type Output struct {
	*Publisher
	embedded *Broker
}

// Open waits for no outside broker.
func Open(c *config.Config, options Options, delivery *store.Delivery, log *slog.Logger) (*Output, error) {
	o := new(Output)
	var err error
	if c.MQTT.Embedded() {
		o.embedded, err = StartEmbedded(c, BrokerDir(c), &options)
		if err != nil {
			return nil, err
		}
	}
	o.Publisher, err = New(delivery, options, log)
	if err != nil {
		_ = o.Close()
		return nil, err
	}
	return o, nil
}

// Options say how to reach the broker that is published to.
func (o *Output) Options() Options { return o.options }

// Close stops the embedded broker.
func (o *Output) Close() error {
	if o.embedded != nil {
		o.embedded.Stop()
	}
	return nil
}
