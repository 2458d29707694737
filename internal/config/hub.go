package config

import (
	"errors"
	"net/url"
	"strings"
)

// HubConfig is a hub's configuration, which is a file of its own.
type HubConfig struct {
	Hub  Hub  `toml:"hub" doc:"A [hub](hub.md) has a file of its own, with this section and an [mqtt] section."`
	MQTT MQTT `toml:"mqtt"`
}

// Hub says where a hub keeps its archive.
type Hub struct {
	DataDir      Path   `toml:"data_dir" default:"'hub'" doc:"Holds the SQLite database."`
	Database     string `toml:"database" example:"'postgres://spectrad@db.example/spectrad'" doc:"A PostgreSQL database to use in place of SQLite."`
	PasswordFile Path   `toml:"password_file" example:"'postgres.password'" doc:"A file that holds its password."`
	Listen       string `toml:"listen" example:"'127.0.0.1:8760'" doc:"The address of the hub's page. Any but a loopback one needs a certificate."`
	CertFile     Path   `toml:"cert_file" example:"'page.pem'" doc:"With a certificate the page speaks TLS, answers to the names in it, and has people sign in."`
	KeyFile      Path   `toml:"key_file" example:"'page.key'" doc:"Its private key."`
}

// LoadHub reads and checks a hub's configuration. It opens none of the files named in it.
func LoadHub(path string) (*HubConfig, error) {
	return load(path, "write one with a [hub] and an [mqtt] section", ParseHub)
}

// ParseHub reads a hub's configuration whose relative paths start at dir.
func ParseHub(text []byte, dir string) (*HubConfig, error) {
	if hasSection(text, "station") {
		return nil, errors.New("this is a station's configuration: a hub has a file of its own, with a [hub] and an [mqtt] section")
	}
	config := new(HubConfig)
	if err := decode(text, dir, config); err != nil {
		return nil, err
	}
	if err := config.MQTT.resolve(); err != nil {
		return nil, err
	}
	if config.MQTT.Embedded() {
		return nil, errors.New("mqtt.broker: a hub has no broker of its own: give the URL of the one that the stations publish to")
	}
	if err := config.Hub.validate(); err != nil {
		return nil, err
	}
	return config, nil
}

// validate does not repeat the URL, which may hold a password.
func (h *Hub) validate() error {
	if err := h.validatePage(); err != nil {
		return err
	}
	if h.Database == "" && h.PasswordFile != "" {
		return errors.New("hub.password_file needs hub.database")
	}
	if h.Database == "" {
		return nil
	}
	address, err := url.Parse(h.Database)
	if err != nil || (address.Scheme != "postgres" && address.Scheme != "postgresql") {
		return errors.New("hub.database is not understood: write postgres://USER@HOST:PORT/DATABASE, or leave it out for SQLite")
	}
	return nil
}

// IsName reports whether a text may be a station's id.
func IsName(text string) bool {
	const characters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-"
	return text != "" && len(text) <= 64 && strings.TrimLeft(text, characters) == ""
}

// The values of mqtt.receipts that let a station have a hub.
const (
	ReceiptsAuto     = "auto"
	ReceiptsRequired = "required"
)
