package config

import (
	"crypto/tls"
	"fmt"
	"net"
	"strconv"
)

// Console says where the operator's page is served.
type Console struct {
	Listen   string `toml:"listen" default:"'127.0.0.1:8750'" doc:"The page's address. Any but a loopback one needs a certificate. Port 0 picks a free one."`
	CertFile Path   `toml:"cert_file" example:"'console.pem'" doc:"With a certificate the console speaks TLS, answers to the names in it, and has people sign in."`
	KeyFile  Path   `toml:"key_file" example:"'console.key'" doc:"Its private key."`
}

func (c *Console) validate() error { return c.validateIn("console") }

func (c *Console) validateIn(section string) error {
	host, ok := listenHost(c.Listen)
	switch {
	case !ok:
		return fmt.Errorf("%s.listen %q must be an address and a port, such as 127.0.0.1:8750", section, c.Listen)
	case (c.CertFile == "") != (c.KeyFile == ""):
		return fmt.Errorf("%[1]s.cert_file and %[1]s.key_file go together: set both", section)
	case c.CertFile == "" && !IsLoopback(host):
		return fmt.Errorf("%[1]s.listen %[2]q can be reached from other machines, and so needs TLS and a login: "+
			"set %[1]s.cert_file and key_file, and add people with `spectrad user add`", section, c.Listen)
	}
	return nil
}

// listenHost returns the host of an address, and whether that has a port's number.
func listenHost(address string) (host string, ok bool) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return "", false
	}
	_, err = strconv.ParseUint(port, 10, 16)
	return host, err == nil
}

// Certificate reads the console's certificate and key. It returns nil if there are none.
func (c *Console) Certificate() (*tls.Certificate, error) { return c.certificateIn("console") }

func (c *Console) certificateIn(section string) (*tls.Certificate, error) {
	if c.CertFile == "" {
		return nil, nil
	}
	pair, err := keyPair(c.CertFile, c.KeyFile)
	if err != nil {
		return nil, fmt.Errorf("%s.cert_file and key_file: %w", section, err)
	}
	if len(pair.Leaf.DNSNames)+len(pair.Leaf.IPAddresses) == 0 {
		return nil, fmt.Errorf("%s.cert_file: %s names no host: make one with a subjectAltName", section, c.CertFile)
	}
	return &pair, nil
}
