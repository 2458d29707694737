// Package hub is `spectrad hub`: it wires the broker to the archive, and keeps the two connected. All that it knows is
// in the database, so any number can run on one, and each may be killed.
package hub

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/coreos/go-systemd/v22/daemon"

	"spectrad/internal/config"
	"spectrad/internal/connect/mqtt"
	"spectrad/internal/fsutil"
	"spectrad/internal/hub/database"
)

const (
	// maxPerFolder is how many hubs may run with one data folder.
	maxPerFolder = 8
	// farewell is how long a stopping hub takes to sign off.
	farewell = 3 * time.Second
)

// ConfigError is a fault that only a change to the configuration, or to a file that it names, will mend.
type ConfigError struct{ error }

func (e ConfigError) Unwrap() error { return e.error }

// Hub is an opened hub.
type Hub struct {
	config  config.Hub
	db      *database.DB
	options mqtt.Options
	log     *slog.Logger
	// seat is locked for as long as the hub has its id.
	seat io.Closer

	mu   sync.Mutex
	self database.Hub
	// changed holds at most one token for changes of self.
	changed chan struct{}
	// subscribed is closed, by markSubscribed, once the hub first is.
	subscribed     chan struct{}
	markSubscribed func()
}

// Open waits for no database and no broker.
func Open(c *config.HubConfig, version string, log *slog.Logger) (*Hub, error) {
	options, err := mqtt.OptionsFor(&c.MQTT)
	if err != nil {
		return nil, ConfigError{err}
	}
	db, err := database.Open(c.Hub)
	if err != nil {
		return nil, ConfigError{err}
	}
	seat, err := takeSeat(string(c.Hub.DataDir))
	if err != nil {
		_ = db.Close()
		return nil, err
	}
	host, _ := os.Hostname() // without one, the folder alone tells hubs apart
	place := sha256.Sum256([]byte(host + "\x00" + seat.Name()))
	h := &Hub{
		config: c.Hub, db: db, options: options, log: log, seat: seat, changed: make(chan struct{}, 1), subscribed: make(chan struct{}),
		self: database.Hub{ID: fmt.Sprintf("spectrad-hub-%x", place[:5]), Host: host, Version: version, Problem: "connecting to the broker"},
	}
	h.options.ClientID = cmp.Or(options.ClientID, h.self.ID)
	h.markSubscribed = sync.OnceFunc(func() { close(h.subscribed) })
	return h, nil
}

// takeSeat locks the first free one of some files. A hub's id comes from its host and that file, so it resumes its
// session at the broker after a restart, and two hubs never evict each other.
func takeSeat(dir string) (*os.File, error) {
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return nil, err
	}
	for n := 1; n <= maxPerFolder; n++ {
		path := filepath.Join(dir, fmt.Sprintf("hub-%d.lock", n))
		if err := os.WriteFile(path, nil, 0o640); err != nil {
			return nil, err
		}
		seat, err := fsutil.Lock(context.Background(), path, 0)
		if !errors.Is(err, fsutil.ErrLocked) {
			return seat, err
		}
	}
	return nil, fmt.Errorf("%d hubs are running in %s already", maxPerFolder, dir)
}

// Close releases the archive.
func (h *Hub) Close() error {
	defer h.seat.Close()
	return h.db.Close()
}

// Run archives until ctx ends. It outlasts any outage of the broker or of the database's server.
func (h *Hub) Run(ctx context.Context) error {
	// Without systemd this does nothing.
	_, _ = daemon.SdNotify(false, daemon.SdNotifyReady)
	err := h.migrate(ctx)
	if ctx.Err() != nil {
		return nil //nolint:nilerr // being stopped is no failure
	}
	if err != nil {
		return err
	}
	h.log.Info("the hub is running", "database", h.db.Name, "id", h.self.ID)
	var services sync.WaitGroup
	services.Go(func() { h.beat(ctx) })
	h.listen(ctx)
	services.Wait()
	h.signOff(ctx)
	return nil
}

// migrate waits for a server that is out of reach.
func (h *Hub) migrate(ctx context.Context) error {
	var retries mqtt.Backoff
	for attempt := 0; ; attempt++ {
		err := h.db.Migrate(ctx)
		if err == nil || ctx.Err() != nil || h.db.IsFile() || errors.Is(err, database.ErrUnfit) {
			return err
		}
		if attempt == 0 {
			h.log.Warn("the database is out of reach; the hub keeps trying", "problem", err)
		}
		retries.Wait(ctx)
		retries.Lengthen()
	}
}

func (h *Hub) setProblem(problem string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.self.Problem = problem
	select {
	case h.changed <- struct{}{}:
	default:
	}
}

// beat tells the archive how the hub stands, until ctx ends.
func (h *Hub) beat(ctx context.Context) {
	for {
		h.mu.Lock()
		self := h.self
		h.mu.Unlock()
		limited, cancel := context.WithTimeout(ctx, writeTimeout)
		_ = h.db.Beat(limited, self) // a failing database is reported when there is something to archive
		cancel()
		select {
		case <-h.changed:
		case <-time.After(database.BeatEvery):
		case <-ctx.Done():
			return
		}
	}
}

// signOff also has the broker keep no more messages for a hub that is retired. Neither need succeed.
func (h *Hub) signOff(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), farewell)
	defer cancel()
	if retired, _ := h.db.Leave(ctx, h.self.ID); retired {
		mqtt.EndSession(ctx, h.options)
	}
	h.log.Info("the hub has stopped")
}
