package station

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"sync"
	"time"

	"spectrad/internal/api"
	"spectrad/internal/hookup"
	"spectrad/internal/record"
)

// paceWindow is what throughput is averaged over.
const paceWindow = 5 * time.Minute

// pace follows one instrument's results, by the events' clock.
type pace struct {
	mu                sync.Mutex
	latest            *record.Result
	picture           trayPicture
	firstAt, latestAt time.Duration
	// seconds has an entry for each in which something was counted, so a fast line takes no more memory.
	seconds []second
}

type second struct {
	at               time.Duration
	samples, kernels int
}

// note does not count the first result, which only starts the clock.
func (p *pace) note(result record.Result, picture trayPicture, now time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	first := p.latest == nil
	if result.Kernels, p.latest, p.picture, p.latestAt = nil, &result, picture, now; first {
		p.firstAt = now
	}
	if first || result.Status == record.BadScan || result.Unchanged {
		return
	}
	if at := now.Truncate(time.Second); len(p.seconds) == 0 || p.seconds[len(p.seconds)-1].at != at {
		p.forget(now)
		p.seconds = append(p.seconds, second{at: at})
	}
	current := &p.seconds[len(p.seconds)-1]
	if current.samples++; result.Counts != nil {
		current.kernels += result.Counts.Kernels
	}
}

func (p *pace) forget(now time.Duration) {
	p.seconds = slices.DeleteFunc(p.seconds, func(s second) bool { return s.at < now-paceWindow })
}

// line counts up to now, not up to the latest result, so that the rate of a line which has stopped falls.
func (p *pace) line(now time.Duration) (api.Line, trayPicture) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.latest == nil {
		return api.Line{}, nil
	}
	p.forget(now)
	line := api.Line{Latest: p.latest, AgeSeconds: int64((now - p.latestAt) / time.Second)}
	minutes := min(max(now-p.firstAt, time.Second), paceWindow).Minutes()
	for _, s := range p.seconds {
		line.SamplesAMinute += float64(s.samples) / minutes
		line.KernelsAMinute += float64(s.kernels) / minutes
	}
	return line, p.picture
}

// line sends a tray's picture in the same reply as its result, so that one is never
// shown for the other. It leaves out the picture of the seq that the caller has.
func (s *Station) line(_ context.Context, query url.Values) (api.Line, error) {
	u, unitErr := s.unit(query.Get("instrument"))
	has, err := api.CountIn(query, "has")
	if err := cmp.Or(unitErr, err); err != nil {
		return api.Line{}, err
	}
	line, picture := u.pace.line(hookup.Now())
	if query.Get("picture") == "true" && picture != nil && line.Latest.Seq != has {
		line.Picture, err = picture()
	}
	return line, err
}
