package evidence

import (
	"crypto/ed25519"
	"crypto/sha256"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"spectrad/internal/fsutil"
)

// KeyName is that of the station's private key within a data folder.
const KeyName = "station.key"

const maxKeyFile = 64 << 10

// EnsureKey gives a data folder its key, if it has none. The caller holds the store.
func EnsureKey(dataDir string) error { return EnsureKeyFile(filepath.Join(dataDir, KeyName)) }

// EnsureKeyFile makes a private key, unless the file is there. The caller keeps others from doing so meanwhile.
func EnsureKeyFile(path string) error {
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	_, key, err := ed25519.GenerateKey(nil)
	if err != nil {
		return err
	}
	der, err := x509.MarshalPKCS8PrivateKey(key)
	if err != nil {
		return err
	}
	text := pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: der})
	if err := fsutil.WriteFile(path, text, 0o600); err != nil {
		return fmt.Errorf("writing the key: %w", err)
	}
	return nil
}

// StationKey reads a data folder's private key.
func StationKey(dataDir string) (ed25519.PrivateKey, error) {
	key, err := PrivateKey(filepath.Join(dataDir, KeyName))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s has no key yet: a station makes one when it first runs", dataDir)
	}
	return key, err
}

// PrivateKey reads one as EnsureKeyFile writes it.
func PrivateKey(path string) (ed25519.PrivateKey, error) {
	return readKey[ed25519.PrivateKey](path, x509.ParsePKCS8PrivateKey)
}

// TrustedKey reads a public key as PublicPEM writes it.
func TrustedKey(path string) (ed25519.PublicKey, error) {
	return readKey[ed25519.PublicKey](path, x509.ParsePKIXPublicKey)
}

func readKey[Key any](path string, parse func([]byte) (any, error)) (key Key, err error) {
	text, err := fsutil.ReadText(path, maxKeyFile)
	if err != nil {
		return key, err
	}
	wrongKey := fmt.Errorf("%s does not hold the Ed25519 key that is wanted: `spectrad key` prints a station's public one, "+
		"and `spectrad hub key` a hub's", path)
	block, _ := pem.Decode(text)
	if block == nil {
		return key, wrongKey
	}
	parsed, err := parse(block.Bytes)
	if err != nil {
		return key, wrongKey
	}
	key, ok := parsed.(Key)
	if !ok {
		return key, wrongKey
	}
	return key, nil
}

// PublicPEM is a key in the form that is handed to those who verify.
func PublicPEM(key ed25519.PublicKey) ([]byte, error) {
	der, err := x509.MarshalPKIXPublicKey(key)
	if err != nil {
		return nil, err
	}
	return pem.EncodeToMemory(&pem.Block{Type: "PUBLIC KEY", Bytes: der}), nil
}

// Fingerprint is short enough to be read out over a telephone.
func Fingerprint(key ed25519.PublicKey) string {
	sum := sha256.Sum256(key)
	return fmt.Sprintf("%x-%x-%x-%x", sum[:4], sum[4:8], sum[8:12], sum[12:16])
}
