package config

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"spectrad/internal/fsutil"
)

// MQTT says where results are published.
type MQTT struct {
	Broker       any    `toml:"broker" required:"true" example:"'tcp://127.0.0.1:1883'" doc:"A tcp:// or tls:// URL, a list of them to fail over between, or embedded."`
	Listen       string `toml:"listen" default:"'127.0.0.1:1883'" doc:"The embedded broker's address, on loopback. Port 0 picks a free one."`
	Username     string `toml:"username" example:"'station-1'" doc:"The name to sign in with. The embedded broker then demands it of every client."`
	PasswordFile Path   `toml:"password_file" example:"'mqtt.password'" doc:"A file that holds the password."`
	CAFile       Path   `toml:"ca_file" example:"'ca.pem'" doc:"The authorities to trust for tls://, instead of the system's."`
	CertFile     Path   `toml:"cert_file" example:"'station.pem'" doc:"The station's client certificate."`
	KeyFile      Path   `toml:"key_file" example:"'station.key'" doc:"Its private key."`

	ClientID string `toml:"client_id" example:"'port-1'" doc:"The client id, where the broker demands one. Without it, the station makes its own. No two stations may share one."`
	Profile  string `toml:"profile" default:"'auto'" oneof:"auto aws" doc:"With aws, keep to the limits of AWS IoT Core whatever the broker's name, as behind a custom domain."`

	AllowClearPassword bool `toml:"allow_clear_password" default:"false" doc:"Send the password over tcp:// although the broker is not on loopback."`

	MaxRate int `toml:"max_rate" default:"150" range:"0,1000000" doc:"The most results to publish in a second, after a burst of 250. Keep it below what the slowest consumer takes. 0 lifts the limit."`

	Commands []string `toml:"commands" example:"['scan', 'status']" doc:"The remote commands to take: scan, reference, lot, product, resend, status. None by default."`

	Receipts string `toml:"receipts" default:"'auto'" oneof:"auto required off" doc:"Whether results are kept until a hub has them: from when one first answers, from the start, or never."`

	HubKey         Path `toml:"hub_key" example:"'hub.pem'" doc:"The public key of the hub whose orders the station takes. Without it, it takes none."`
	TakeModels     bool `toml:"take_models" default:"true" doc:"With hub_key, take that hub's models."`
	SendRecordings bool `toml:"send_recordings" default:"false" doc:"With hub_key, send that hub the recording of a result that it asks for."`

	// URLs have the scheme tcp or tls, and a port. There are none for the embedded broker.
	URLs []*url.URL `toml:"-"`
}

// AWSProfile is the profile of AWS IoT Core.
const AWSProfile = "aws"

const (
	maxBrokers = 16
	// maxClientID leaves room for a suffix within the 128 bytes that AWS IoT Core takes.
	maxClientID = 120
)

// Embedded reports whether the station runs its own broker.
func (m *MQTT) Embedded() bool { return len(m.URLs) == 0 }

// Outside describes a broker that is named by flags, and holds it to the same rules.
func Outside(m MQTT) (*MQTT, error) {
	m.Listen = "127.0.0.1:0"
	if err := m.resolve(); err != nil {
		return nil, err
	}
	if m.Embedded() {
		return nil, errors.New("only a running station has an embedded broker: give its URL")
	}
	return &m, nil
}

// resolve checks the section, and sets URLs.
func (m *MQTT) resolve() error {
	if err := m.parseBrokers(); err != nil {
		return fmt.Errorf("mqtt.broker: %w", err)
	}
	host, _, err := net.SplitHostPort(m.Listen)
	switch {
	case err != nil || !IsLoopback(host):
		return fmt.Errorf("mqtt.listen %q must be a loopback address and a port, such as 127.0.0.1:1883; "+
			"to reach other machines, publish to an outside broker", m.Listen)
	case (m.CertFile == "") != (m.KeyFile == ""):
		return errors.New("mqtt.cert_file and mqtt.key_file go together: set both")
	case len(m.ClientID) > maxClientID || strings.ContainsFunc(m.ClientID, unicode.IsControl):
		return fmt.Errorf("mqtt.client_id may have up to %d bytes, and no control character", maxClientID)
	case m.SendRecordings && m.HubKey == "":
		return errors.New("mqtt.send_recordings needs mqtt.hub_key")
	case m.PasswordFile != "" && m.Username == "":
		return errors.New("mqtt.password_file needs mqtt.username")
	case m.Embedded() && m.Username != "" && m.PasswordFile == "":
		return errors.New("mqtt.username needs mqtt.password_file on the embedded broker")
	case m.Embedded() && m.CAFile+m.CertFile != "":
		return errors.New("the embedded broker has no TLS: remove mqtt.ca_file, cert_file and key_file")
	}
	if err := m.resolveCommands(); err != nil {
		return err
	}
	return m.checkEncryption()
}

func (m *MQTT) resolveCommands() error {
	known := []string{"scan", "reference", "lot", "product", "resend", "status"}
	for i, name := range m.Commands {
		m.Commands[i] = word(name)
		if !slices.Contains(known, m.Commands[i]) {
			return fmt.Errorf("mqtt.commands has %q, which is not one of %s", name, strings.Join(known, ", "))
		}
	}
	if len(m.Commands) > 0 && m.Embedded() && m.PasswordFile == "" {
		return errors.New("mqtt.commands on the embedded broker needs mqtt.username and mqtt.password_file, " +
			"or any program on this machine could give them")
	}
	return nil
}

func (m *MQTT) checkEncryption() error {
	for _, broker := range m.URLs {
		if broker.Scheme == "tls" {
			continue
		}
		if m.CAFile+m.CertFile != "" {
			return fmt.Errorf("certificates are set, but %s is not encrypted: write tls:// for tcp://", broker)
		}
		if m.PasswordFile != "" && !m.AllowClearPassword && !IsLoopback(broker.Hostname()) {
			return fmt.Errorf("the password would go to %s in clear: write tls:// for tcp://, or set mqtt.allow_clear_password", broker)
		}
	}
	return nil
}

// IsLoopback reports whether a host's name or address keeps traffic on this machine.
func IsLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || (err == nil && address.IsLoopback())
}

func (m *MQTT) parseBrokers() error {
	list, isList := m.Broker.([]any)
	if !isList {
		text, _ := m.Broker.(string)
		if word(text) == "embedded" {
			return nil
		}
		list = []any{m.Broker}
	}
	if len(list) == 0 || len(list) > maxBrokers {
		return fmt.Errorf("the list must have 1 to %d URLs", maxBrokers)
	}
	for _, item := range list {
		text, _ := item.(string)
		broker, err := parseBroker(strings.TrimSpace(text))
		if err != nil {
			return err
		}
		m.URLs = append(m.URLs, broker)
	}
	return nil
}

// parseBroker does not repeat a URL that may hold a password.
func parseBroker(text string) (*url.URL, error) {
	if strings.Contains(text, "@") {
		return nil, errors.New("a URL may not hold a name or password: use mqtt.username and mqtt.password_file")
	}
	notUnderstood := fmt.Errorf("%q is not understood: write tcp://HOST:PORT, tls://HOST:PORT or embedded", text)
	broker, err := url.Parse(text)
	if err != nil || broker.Hostname() == "" || strings.Trim(broker.Path, "/") != "" || broker.RawQuery != "" {
		return nil, notUnderstood
	}
	switch broker.Scheme {
	case "tcp", "mqtt":
		return &url.URL{Scheme: "tcp", Host: net.JoinHostPort(broker.Hostname(), cmp.Or(broker.Port(), "1883"))}, nil
	case "tls", "ssl", "mqtts":
		return &url.URL{Scheme: "tls", Host: net.JoinHostPort(broker.Hostname(), cmp.Or(broker.Port(), "8883"))}, nil
	}
	return nil, notUnderstood
}

// Secrets reads the password and the certificates. They are kept out of the
// configuration, so that nothing which prints or records that can leak them.
func (m *MQTT) Secrets() (password string, security *tls.Config, err error) {
	if m.PasswordFile != "" {
		password, err = m.PasswordFile.Secret()
		if err != nil {
			return "", nil, fmt.Errorf("mqtt.password_file: %w", err)
		}
	}
	security = &tls.Config{MinVersion: tls.VersionTLS12}
	if m.CAFile != "" {
		pem, err := fsutil.ReadText(string(m.CAFile), maxFileSize)
		if err != nil {
			return "", nil, fmt.Errorf("mqtt.ca_file: %w", err)
		}
		security.RootCAs = x509.NewCertPool()
		if !security.RootCAs.AppendCertsFromPEM(pem) {
			return "", nil, fmt.Errorf("mqtt.ca_file: %s holds no certificate in PEM form", m.CAFile)
		}
	}
	if m.CertFile != "" {
		pair, err := keyPair(m.CertFile, m.KeyFile)
		if err != nil {
			return "", nil, fmt.Errorf("mqtt.cert_file and key_file: %w", err)
		}
		security.Certificates = []tls.Certificate{pair}
	}
	return password, security, nil
}
