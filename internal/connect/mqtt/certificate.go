package mqtt

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net/netip"
)

// certificateAdvice says what to do about a broker's certificate that was not accepted.
func certificateAdvice(refusal *tls.CertificateVerificationError) string {
	if invalid, ok := errors.AsType[x509.CertificateInvalidError](refusal); ok && invalid.Reason == x509.Expired {
		return "check this machine's clock, or renew the broker's certificate"
	}
	mismatch, ok := errors.AsType[x509.HostnameError](refusal)
	if !ok {
		return "check mqtt.ca_file, which must have the authority that signed the broker's certificate"
	}
	if len(mismatch.Certificate.DNSNames)+len(mismatch.Certificate.IPAddresses) > 0 {
		return "check that the URL has a name that is in the broker's certificate"
	}
	kind := "DNS"
	if _, err := netip.ParseAddr(mismatch.Host); err == nil {
		kind = "IP"
	}
	return fmt.Sprintf("the broker's certificate has only a common name, which does not count: issue it again with subjectAltName=%s:%s",
		kind, mismatch.Host)
}
