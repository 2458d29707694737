package database

import (
	"context"
	"time"
)

const (
	// BeatEvery is how often a running hub says so. It counts as gone after three beats' time.
	BeatEvery = 5 * time.Second
	hubLife   = 3 * BeatEvery
)

// Hub is one that runs on the archive.
type Hub struct {
	// ID is also its client id at the broker, unless its configuration gives one.
	ID      string `json:"id"`
	Host    string `json:"host"`
	Version string `json:"version"`
	// Problem is empty while it is subscribed.
	Problem string `json:"problem,omitempty"`
}

// Beat says that a hub is running, and how it stands.
func (db *DB) Beat(ctx context.Context, hub Hub) error {
	return db.write(ctx, func(t *transaction) error {
		if err := t.exec(`DELETE FROM hubs WHERE hub = $1 OR heard < $2`, hub.ID, timestamp(t.now.Add(-hubLife))); err != nil {
			return err
		}
		return t.exec(`INSERT INTO hubs (hub, host, version, heard, problem) VALUES ($1, $2, $3, $4, $5)`,
			hub.ID, clean(hub.Host), hub.Version, timestamp(t.now), text(hub.Problem))
	})
}

// Leave says that a hub has stopped, and reports whether the archive's hubs are retired.
func (db *DB) Leave(ctx context.Context, id string) (retired bool, err error) {
	err = db.write(ctx, func(t *transaction) error {
		retired = t.retired
		return t.exec(`DELETE FROM hubs WHERE hub = $1`, id)
	})
	return retired, err
}

func (t *transaction) runningHubs() ([]Hub, error) {
	hubs := []Hub{}
	var h Hub
	err := t.each(`SELECT hub, host, version, coalesce(problem, '') FROM hubs WHERE heard >= $1 ORDER BY hub`,
		[]any{timestamp(t.now.Add(-hubLife))}, []any{&h.ID, &h.Host, &h.Version, &h.Problem}, func() { hubs = append(hubs, h) })
	return hubs, err
}
