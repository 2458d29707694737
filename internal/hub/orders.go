package hub

import (
	"context"
	"crypto/ed25519"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"spectrad/internal/connect/mqtt"
	"spectrad/internal/fsutil"
	"spectrad/internal/hub/database"
	"spectrad/internal/record"
	"spectrad/internal/workflow/evidence"
)

// KeyName is that of the hub's private key within its data folder.
const KeyName = "hub.key"

const (
	// announceEvery is how often a hub looks for new orders, which a command or another hub may have given.
	announceEvery = 500 * time.Millisecond
	// keyTimeout is how long a command waits for another that makes the key.
	keyTimeout = time.Minute
)

// Key gives the key that signs an archive's orders, and makes it if there is none yet. Only who gives orders needs it.
// A second hub's folder must have a copy, since stations know one key. With replace, this folder's becomes the archive's.
func Key(ctx context.Context, db *database.DB, dataDir string, replace bool) (ed25519.PrivateKey, error) {
	path := filepath.Join(dataDir, KeyName)
	known, err := db.KeyFingerprint(ctx, "", false)
	if err != nil {
		return nil, err
	}
	if known == "" || replace {
		if err := ensureKey(ctx, path); err != nil {
			return nil, err
		}
	}
	key, err := evidence.PrivateKey(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, wrongKey(path, known)
	}
	if err != nil {
		return nil, err
	}
	own := evidence.Fingerprint(key.Public().(ed25519.PublicKey))
	known, err = db.KeyFingerprint(ctx, own, replace)
	if err != nil {
		return nil, err
	}
	if known != own {
		return nil, wrongKey(path, known)
	}
	return key, nil
}

func wrongKey(path, known string) error {
	return record.Problemf(record.WrongHubKey, "the archive's orders are signed with the key %s, which is not in %s: copy it from the other "+
		"hub or a backup, or run `spectrad hub key --replace` and give every station the new one", known, path)
}

func ensureKey(ctx context.Context, path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		return err
	}
	turn, err := fsutil.Lock(ctx, filepath.Dir(path), keyTimeout)
	if err != nil {
		return err
	}
	defer turn.Close()
	return evidence.EnsureKeyFile(path)
}

// announce publishes new orders until the connection fails. It begins with all that wait, since reports may have been lost.
func (s *session) announce(ctx context.Context) error {
	select {
	case <-s.intake.Subscribed():
	case <-ctx.Done():
		return ctx.Err()
	}
	for all := true; ; {
		limited, cancel := context.WithTimeout(ctx, writeTimeout)
		orders, err := s.db.AnnounceOrders(limited, all)
		cancel()
		// A failing database is reported when there is something to archive.
		all = all && err != nil
		if len(orders) > 0 {
			if err := s.intake.Finish(nil, orders); err != nil {
				return err
			}
		}
		select {
		case <-time.After(announceEvery):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// answerReports may fail without harm, since a station reports again.
func (s *session) answerReports(ctx context.Context, batch []database.Message) []mqtt.Message {
	limited, cancel := context.WithTimeout(ctx, writeTimeout)
	defer cancel()
	answers, err := s.db.AnswerReports(limited, batch)
	if err != nil && ctx.Err() == nil {
		s.log.Warn("the orders cannot be read", "problem", err)
	}
	return answers
}
