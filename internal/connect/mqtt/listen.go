package mqtt

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/url"
	"time"

	paho "github.com/eclipse/paho.mqtt.golang"
)

// listen opens a connection of its own, which leaves a running station's alone if it can.
func listen(ctx context.Context, broker *url.URL, options Options, filter string, receive func(payload []byte)) (*client, error) {
	c, err := connect(ctx, broker, options.sideID(), options, func(*paho.ClientOptions) {})
	if errors.Is(err, errSigningIn) && options.ClientID != "" {
		// The broker may admit no other id. A running station then has to connect again.
		c, err = connect(ctx, broker, options.ClientID, options, func(*paho.ClientOptions) {})
	}
	if err != nil {
		return nil, err
	}
	if err := c.subscribe(ctx, filter, 1, func(m paho.Message) { receive(m.Payload()) }); err != nil {
		c.drop()
		return nil, err
	}
	return c, nil
}

// Subscribe calls receive, one message at a time, for each that the first
// broker delivers on a topic filter, until stop is called. receive must not block.
func Subscribe(ctx context.Context, options Options, filter string, receive func(payload []byte)) (stop func(), err error) {
	c, err := listen(ctx, options.Brokers[0], options, filter, receive)
	if err != nil {
		return nil, err
	}
	return c.leave, nil
}

// Echo sends a message round a broker and times it. An acknowledgement alone
// proves little, since a broker may acknowledge what its access rules discard.
func Echo(ctx context.Context, broker *url.URL, options Options) (time.Duration, error) {
	topic := StationTopic(options.Station, "check")
	message := rand.Text()
	returned := make(chan struct{}, 1)
	c, err := listen(ctx, broker, options, topic, func(payload []byte) {
		if string(payload) == message && len(returned) == 0 {
			returned <- struct{}{}
		}
	})
	if err != nil {
		return 0, err
	}
	defer c.leave()
	sent := time.Now()
	if err := await(ctx, c.Publish(topic, 1, false, message)); err != nil {
		return 0, fmt.Errorf("publishing to %s: %w", topic, err)
	}
	select {
	case <-returned:
		return time.Since(sent), nil
	case <-ctx.Done():
		return 0, ctx.Err()
	case <-time.After(answerTimeout / 2):
		return 0, fmt.Errorf("a message to %s was acknowledged but did not come back, so results may be discarded too: "+
			"let this station read and write spectrad/%s/# in the broker's access rules", topic, options.Station)
	}
}
