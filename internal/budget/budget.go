// Package budget keeps a data folder within its share of the disk. What goes
// first is what is missed least; what may not go stops the measuring instead.
package budget

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync/atomic"
	"time"

	"github.com/dustin/go-humanize"
	"golang.org/x/sys/unix"

	"spectrad/internal/config"
	"spectrad/store"
	"spectrad/store/session"
)

const (
	// The folder is looked at after each result, but no oftener than minPause,
	// and otherwise every idlePause, or fullPause while measuring waits for room.
	minPause  = 100 * time.Millisecond
	fullPause = time.Second
	idlePause = 30 * time.Second
	// recentShare of the budget is for the newest frames, which outlast even
	// acknowledged results. Otherwise those would in time crowd out every frame.
	recentShare = 0.25
)

// Usage is how the folder stands.
type Usage struct {
	// Used is what results and session files take of Budget, and Free what the disk has left.
	Used, Budget, Free int64
	// Kept is the part of Used that is results.
	Kept int64
	// Full says why measuring must wait, if it must.
	Full string
}

// Keeper tidies one data folder.
type Keeper struct {
	store    *store.Store
	sessions *session.Folder
	dataDir  string
	limits   config.Station
	log      *slog.Logger

	// pinned spares a second look at files that hold only what is owed: it has
	// their paths, with the fingerprint of what was owed then.
	pinned map[string]uint64
	// writers is the most session files that have been open at once.
	writers int64
	// capacity is the most that the store can hold on this system.
	capacity int64

	woken chan struct{}
	usage atomic.Pointer[Usage]
}

// New clears away what a crash has left, and returns a keeper that has not looked yet.
func New(results *store.Store, sessions *session.Folder, dataDir string, limits config.Station, log *slog.Logger) *Keeper {
	k := &Keeper{store: results, sessions: sessions, dataDir: dataDir, limits: limits, log: log, capacity: store.Capacity}
	sweep(dataDir)
	k.pinned, k.woken = map[string]uint64{}, make(chan struct{}, 1)
	k.usage.Store(&Usage{Budget: limits.DiskBudget.Bytes})
	return k
}

// Usage is as of the latest tidying. It never waits.
func (k *Keeper) Usage() Usage { return *k.usage.Load() }

// Wake says that something has been written. It never waits.
func (k *Keeper) Wake() {
	select {
	case k.woken <- struct{}{}:
	default:
	}
}

// Run tidies until ctx ends.
func (k *Keeper) Run(ctx context.Context) {
	for trouble := ""; ctx.Err() == nil; {
		began := time.Now()
		if err := k.Tidy(ctx); err != nil && ctx.Err() == nil && err.Error() != trouble {
			trouble = err.Error()
			k.log.Warn("cannot tidy the data folder", "problem", err)
		}
		pause := idlePause
		if k.Usage().Full != "" {
			pause = fullPause
		}
		// However many files there are, looking takes a small share of the time.
		sleep(ctx, min(max(minPause, 4*time.Since(began)), fullPause), nil)
		sleep(ctx, pause, k.woken)
	}
}

func sleep(ctx context.Context, d time.Duration, woken <-chan struct{}) {
	select {
	case <-time.After(d):
	case <-woken:
	case <-ctx.Done():
	}
}

// tidying is one pass over the folder.
type tidying struct {
	*Keeper
	// old and recent are the closed session files, oldest first.
	old, recent []*session.Listed
	frames      int64
	// used and spare are the store's, and free is the disk's.
	used, spare, free int64
}

// Tidy makes what room it may, and then says in Usage whether that is enough.
func (k *Keeper) Tidy(ctx context.Context) error {
	t := &tidying{Keeper: k}
	if err := errors.Join(t.listFiles(), t.measure()); err != nil {
		return err
	}
	var err error
	for _, step := range []func() error{
		func() error { return t.thin(ctx, t.old, true) },
		func() error { return t.thin(ctx, t.old, false) },
		func() error { return t.prune(ctx, time.Time{}) },
		func() error { return t.thin(ctx, t.recent, true) },
		func() error { return t.thin(ctx, t.recent, false) },
		func() error { return t.pruneExpired(ctx) },
	} {
		if t.short() || t.used > k.capacity {
			err = errors.Join(err, step())
		}
	}
	if ctx.Err() != nil {
		// A pass that was broken off does not show that nothing more may go.
		return ctx.Err()
	}
	usage := &Usage{Used: t.used + t.frames, Kept: t.used, Budget: k.limits.DiskBudget.Bytes, Free: t.free, Full: t.full()}
	if was := k.usage.Swap(usage); was.Full == "" && usage.Full != "" {
		k.log.Error("measuring has stopped", "problem", usage.Full)
	} else if was.Full != "" && usage.Full == "" {
		k.log.Info("there is room again, and measuring goes on")
	}
	return err
}

func (t *tidying) listFiles() error {
	files, err := t.sessions.List()
	var open int64
	for i := len(files) - 1; i >= 0; i-- {
		switch file := &files[i]; {
		case file.Open:
			// It counts as full already, so that there is always room for it to grow.
			t.frames, open = t.frames+max(file.Size, t.sessions.FileSize), open+1
		case float64(t.frames+file.Size) <= recentShare*float64(t.limits.DiskBudget.Bytes) && t.old == nil:
			t.recent, t.frames = append(t.recent, file), t.frames+file.Size
		default:
			t.old, t.frames = append(t.old, file), t.frames+file.Size
		}
	}
	// An instrument that waits for room has closed its file. If that counted as room, it would stop and start without end.
	t.writers = max(t.writers, open)
	t.frames += (t.writers - open) * t.sessions.FileSize
	slices.Reverse(t.old)
	slices.Reverse(t.recent)
	return err
}

func (t *tidying) measure() (err error) {
	var disk unix.Statfs_t
	if err := unix.Statfs(t.dataDir, &disk); err != nil {
		return err
	}
	t.free = int64(disk.Bavail) * int64(disk.Bsize) //nolint:unconvert // the types differ between systems
	t.used, t.spare, err = t.store.Usage()
	return err
}

func (t *tidying) overBudget() bool { return t.used+t.frames > t.limits.DiskBudget.Bytes }

func (t *tidying) short() bool { return t.overBudget() || t.free < t.limits.DiskReserve.Bytes }

// full lets the disk go down to half its reserve, so that a station does not stop and start with every file.
// Room within the store counts too: where a backlog has filled the disk, that is all that draining it frees.
func (t *tidying) full() string {
	switch reserve := t.limits.DiskReserve.Bytes; {
	case t.free < reserve/4 || (t.free < reserve/2 && t.spare < t.sessions.FileSize/2):
		return fmt.Sprintf("the disk is full, with less than %s free: free some space, and measuring goes on by itself",
			humanize.Bytes(uint64(reserve/2)))
	case t.used > t.capacity:
		return fmt.Sprintf("results that no outside broker has take up the %s that a store can hold on this system: "+
			"reach the broker, or set retention_days", humanize.Bytes(uint64(t.capacity)))
	case t.overBudget():
		return fmt.Sprintf("the disk budget of %s is taken up by results that no outside broker has, or by frames owed as evidence: "+
			"reach the broker, export the evidence, or raise disk_budget or set retention_days", humanize.Bytes(uint64(t.limits.DiskBudget.Bytes)))
	}
	return ""
}

// prune deletes results while that helps. It frees no disk, only room within the store's file.
func (t *tidying) prune(ctx context.Context, expired time.Time) error {
	total := 0
	defer func() {
		if total > 0 && !expired.IsZero() {
			t.log.Warn("results past their retention were deleted for room", "results", total)
		}
	}()
	for ctx.Err() == nil && (t.overBudget() || t.used > t.capacity || (t.short() && t.spare < t.sessions.FileSize)) {
		deleted, err := t.store.Prune(expired)
		if total += deleted; deleted == 0 || err != nil {
			return err
		}
		if err := t.measure(); err != nil {
			return err
		}
	}
	return nil
}

func (t *tidying) pruneExpired(ctx context.Context) error {
	if t.limits.RetentionDays == 0 {
		return nil
	}
	return t.prune(ctx, time.Now().AddDate(0, 0, -t.limits.RetentionDays))
}
