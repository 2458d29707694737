package mqtt

import (
	"crypto/tls"
	"net/url"
	"regexp"
	"time"

	"golang.org/x/time/rate"

	"spectrad/internal/config"
)

// profile is what a kind of broker demands of its clients. The zero value demands nothing.
type profile struct {
	// maxMessage is the largest payload, in bytes.
	maxMessage int
	// messageRate is the most messages in a second, after a burst of messageBurst.
	messageRate, messageBurst int
	// retainedEvery is the least time between two retained messages on a topic, and connectEvery between two connections.
	retainedEvery, connectEvery time.Duration
	// needsALPN is set if a port other than mqttsPort serves HTTPS to a client that does not name its protocol.
	needsALPN bool
}

// awsIoT has the fixed quotas of AWS IoT Core's message broker (AWS General Reference, "AWS IoT Core endpoints and quotas").
// It discards what passes 100 messages a second on a connection, in and out together, and each result also comes back.
var awsIoT = profile{
	maxMessage:    128_000,
	messageRate:   40,
	messageBurst:  4,
	retainedEvery: time.Second,
	connectEvery:  time.Second,
	needsALPN:     true,
}

const mqttsPort = "8883"

// awsEndpoint matches such names as a1b2c3-ats.iot.eu-west-1.amazonaws.com and a1b2c3.ats.iot.cn-north-1.amazonaws.com.cn.
var awsEndpoint = regexp.MustCompile(`(?i)\.iot(-fips)?\.[a-z0-9-]+\.amazonaws\.com(\.cn)?\.?$`)

func (o Options) profileOf(broker *url.URL) profile {
	if o.Profile == config.AWSProfile || awsEndpoint.MatchString(broker.Hostname()) {
		return awsIoT
	}
	return profile{}
}

// securityFor adds the protocol's name where a broker needs it. AWS has one for certificates, and one for passwords.
func (o Options) securityFor(broker *url.URL) *tls.Config {
	if !o.profileOf(broker).needsALPN || broker.Port() == mqttsPort {
		return o.TLS
	}
	security := &tls.Config{MinVersion: tls.VersionTLS12}
	if o.TLS != nil {
		security = o.TLS.Clone()
	}
	security.NextProtos = []string{"mqtt"}
	if len(security.Certificates) > 0 {
		security.NextProtos = []string{"x-amzn-mqtt-ca"}
	}
	return security
}

func (p profile) takes(payload []byte) bool { return p.maxMessage == 0 || len(payload) <= p.maxMessage }

func (p profile) messagePace() *rate.Limiter {
	if p.messageRate == 0 {
		return rate.NewLimiter(rate.Inf, 0)
	}
	return rate.NewLimiter(rate.Limit(p.messageRate), p.messageBurst)
}

func (p profile) statusPace() *rate.Limiter { return rate.NewLimiter(rate.Every(p.retainedEvery), 1) }

func (p profile) markPace() *rate.Limiter {
	if p.retainedEvery > 0 {
		return p.statusPace()
	}
	return rate.NewLimiter(markRate, markBurst)
}

// untilAllowed is how long a limiter needs for its next token.
func untilAllowed(pace *rate.Limiter) time.Duration {
	if pace.Limit() == rate.Inf {
		return 0
	}
	return time.Duration(max(1-pace.Tokens(), 0) / float64(pace.Limit()) * float64(time.Second))
}
