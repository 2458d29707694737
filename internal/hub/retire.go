package hub

import (
	"context"
	"fmt"
	"time"

	"spectrad/internal/hub/database"
)

const (
	// greetingTime is given to the stations that the archive does not know of, as after its loss, to answer an invitation.
	greetingTime = 2 * time.Second
	retirePoll   = 250 * time.Millisecond
)

// Retire runs the hub, beside any that is running, until it has let every station go or the timeout has passed.
// Each is let go once the archive has all that it has sent. It returns those that still wait for receipts.
func (h *Hub) Retire(ctx context.Context, timeout time.Duration) (waiting []string, err error) {
	if err := h.db.Migrate(ctx); err != nil {
		return nil, err
	}
	if err := h.db.RetireHub(ctx, true); err != nil {
		return nil, err
	}
	running, stop := context.WithTimeout(ctx, timeout)
	stopped := make(chan error, 1)
	go func() { stopped <- h.Run(running) }()
	waiting, err = h.awaitRelease(ctx, running.Done())
	stop()
	if runErr := <-stopped; runErr != nil {
		return nil, runErr
	}
	return waiting, err
}

func (h *Hub) awaitRelease(ctx context.Context, timedOut <-chan struct{}) ([]string, error) {
	select {
	case <-h.subscribed:
	case <-timedOut:
		h.mu.Lock()
		defer h.mu.Unlock()
		return nil, fmt.Errorf("the stations were not told, since the broker is out of reach (%s)", h.self.Problem)
	}
	for pause, last := greetingTime, false; ; pause = retirePoll {
		select {
		case <-time.After(pause):
		case <-timedOut:
			last = true
		}
		fleet, err := h.db.Fleet(ctx)
		if err != nil {
			return nil, err
		}
		if waiting := stillWaiting(fleet); len(waiting) == 0 || last {
			return waiting, nil
		}
	}
}

func stillWaiting(fleet database.Fleet) (names []string) {
	for _, station := range fleet.Stations {
		if station.HasHub && station.Presence != database.Retired {
			names = append(names, station.Station)
		}
	}
	return names
}
