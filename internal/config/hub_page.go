package config

import (
	"crypto/tls"
	"errors"

	"spectrad/internal/fsutil"
)

func (h *Hub) page() *Console {
	return &Console{Listen: h.Listen, CertFile: h.CertFile, KeyFile: h.KeyFile}
}

func (h *Hub) validatePage() error {
	if h.Listen != "" {
		return h.page().validateIn("hub")
	}
	if h.CertFile != "" || h.KeyFile != "" {
		return errors.New("hub.cert_file and key_file need hub.listen")
	}
	return nil
}

// Certificate reads the certificate and key of the hub's page. It returns nil if there are none.
func (h *Hub) Certificate() (*tls.Certificate, error) { return h.page().certificateIn("hub") }

// IsHubs reports whether a file is meant as a hub's configuration.
func IsHubs(path string) bool {
	text, err := fsutil.ReadText(path, maxFileSize)
	return err == nil && hasSection(text, "hub") && !hasSection(text, "station")
}
