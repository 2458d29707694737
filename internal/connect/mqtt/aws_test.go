package mqtt

import (
	"bytes"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/json"
	"fmt"
	"math/big"
	"net"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/eclipse/paho.mqtt.golang/packets"

	"spectrad/internal/config"
)

// secured serves a script over TLS on loopback, with a certificate that signs itself, and returns options that trust it.
func secured(t *testing.T, broker script, template x509.Certificate) Options {
	t.Helper()
	public, private, _ := ed25519.GenerateKey(rand.Reader)
	template.SerialNumber = big.NewInt(1)
	template.NotAfter = time.Now().Add(time.Hour)
	der, err := x509.CreateCertificate(rand.Reader, &template, &template, public, private)
	if err != nil {
		t.Fatal(err)
	}
	leaf, _ := x509.ParseCertificate(der)
	pair := []tls.Certificate{{Certificate: [][]byte{der}, PrivateKey: private}}
	broker.security = &tls.Config{Certificates: pair, NextProtos: []string{"x-amzn-mqtt-ca"}}
	options := Options{Station: "s", Brokers: []*url.URL{broker.listen(t)}, TLS: &tls.Config{RootCAs: x509.NewCertPool(), Certificates: pair}}
	options.TLS.RootCAs.AddCert(leaf)
	return options
}

func TestACertificateWithOnlyACommonName(t *testing.T) {
	t.Parallel()
	options := secured(t, script{}, x509.Certificate{Subject: pkix.Name{CommonName: "127.0.0.1"}})
	_, err := Echo(t.Context(), options.Brokers[0], options)
	if err == nil || !strings.Contains(err.Error(), "subjectAltName=IP:127.0.0.1") || strings.Contains(err.Error(), "ca_file") {
		t.Error(err)
	}
}

// awsMock has the rules of AWS IoT Core's port 443, and a policy that admits one client id.
type awsMock struct {
	// forbidden is a topic that the policy leaves out.
	forbidden string

	mu       sync.Mutex
	arrivals []time.Time
	messages map[string][][]byte
	excess   atomic.Int64
}

func (a *awsMock) start(t *testing.T) Options {
	t.Helper()
	a.messages = map[string][][]byte{}
	admits := func(p peer, request *packets.ConnectPacket) bool {
		secure, _ := p.Conn.(*tls.Conn)
		return request.ClientIdentifier == "thing-1" && secure.ConnectionState().NegotiatedProtocol == "x-amzn-mqtt-ca"
	}
	options := secured(t, script{admits: admits, publish: a.publish}, x509.Certificate{IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}})
	options.ClientID = "thing-1"
	options.Profile = config.AWSProfile
	return options
}

func (a *awsMock) publish(p peer, message *packets.PublishPacket) {
	if len(message.Payload) > 128<<10 || message.TopicName == a.forbidden {
		p.Close()
		return
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.arrivals = slices.DeleteFunc(a.arrivals, func(at time.Time) bool { return time.Since(at) > time.Second })
	a.arrivals = append(a.arrivals, time.Now())
	if len(a.arrivals) > 100 {
		a.excess.Add(1)
	}
	a.messages[message.TopicName] = append(a.messages[message.TopicName], message.Payload)
	p.acknowledge(message)
	if isResult(message) || strings.HasSuffix(message.TopicName, "/check") {
		echo := &packets.PublishPacket{FixedHeader: packets.FixedHeader{MessageType: packets.Publish}, TopicName: message.TopicName}
		echo.Payload = message.Payload
		_ = echo.Write(p)
	}
}

// trayOrKernel is a result of 400 kB for seq 2, and otherwise a small one.
func trayOrKernel(seq uint64) ([]byte, error) {
	kernels := ""
	if seq == 2 {
		kernels = `,"kernels":[` + strings.Repeat(`{"label":"小麦"},`, 21_000) + `{}]`
	}
	return fmt.Appendf(nil, `{"store":"x","seq":%d,"status":"ok"%s}`, seq, kernels), nil
}

func TestAWSGetsEveryResultWithinItsQuotas(t *testing.T) {
	t.Parallel()
	aws := new(awsMock)
	options := aws.start(t)
	if _, err := Echo(t.Context(), options.Brokers[0], options); err != nil {
		t.Errorf("the check fails: %v", err)
	}
	p := publishingWith(t, options, 120, trayOrKernel)
	until(t, "the status names the quota", func() bool { return p.State().BrokerQuota && p.State().MaxRate == awsIoT.messageRate })
	wantDrained(t, p)
	aws.mu.Lock()
	defer aws.mu.Unlock()
	results := aws.messages["spectrad/s/a/result"]
	if len(results) != 120 || aws.excess.Load() > 0 {
		t.Fatalf("%d results came, and %d messages were beyond the quota", len(results), aws.excess.Load())
	}
	if got := string(results[1]); got != `{"omitted":["kernels"],"seq":2,"status":"ok","store":"x"}` {
		t.Errorf("the large result is %.200s", got)
	}
	var joined []byte
	for i, text := range aws.messages["spectrad/s/a/part"] {
		var part Part
		if err := json.Unmarshal(text, &part); err != nil || part.Part != i+1 || part.Parts != 5 || part.Seq != 2 {
			t.Fatalf("%.100s: %v", text, err)
		}
		joined = append(joined, part.Data...)
	}
	if whole, _ := trayOrKernel(2); !bytes.Equal(joined, whole) {
		t.Error("the parts do not make the result")
	}
}

func TestAResultWhosePartsAreForbiddenIsHeld(t *testing.T) {
	t.Parallel()
	aws := &awsMock{forbidden: "spectrad/s/a/part"}
	p := publishingWith(t, aws.start(t), 3, trayOrKernel)
	until(t, "the large one is held, and the next has gone", func() bool {
		aws.mu.Lock()
		defer aws.mu.Unlock()
		small, _ := trayOrKernel(3)
		isSmall := func(m []byte) bool { return bytes.Equal(m, small) }
		return p.State().Held == 1 && slices.ContainsFunc(aws.messages["spectrad/s/a/result"], isSmall)
	})
}

// No connection is made here.
func TestAWSIsKnownByItsName(t *testing.T) {
	for host, want := range map[string]string{
		"a1-ats.iot.eu-west-1.amazonaws.com:443":     "mqtt",
		"a1.ats.iot.cn-north-1.amazonaws.com.cn:443": "mqtt",
		"a1-ats.iot.eu-west-1.amazonaws.com:8883":    "",
		"ec2-1.eu-west-1.compute.amazonaws.com:443":  "",
	} {
		security := Options{TLS: new(tls.Config)}.securityFor(&url.URL{Host: host})
		if got := strings.Join(security.NextProtos, ""); got != want {
			t.Errorf("%s is offered %q", host, got)
		}
	}
}
