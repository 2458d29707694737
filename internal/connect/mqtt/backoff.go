package mqtt

import (
	"context"
	"math/rand/v2"
	"net/url"
	"time"
)

const (
	firstRetry   = 100 * time.Millisecond
	longestRetry = 10 * time.Second
)

// Backoff is the pause between attempts. The zero value is the shortest.
type Backoff struct{ delay time.Duration }

// Wait pauses, unless ctx ends.
func (b *Backoff) Wait(ctx context.Context) { b.wait(ctx, 0) }

// wait has a jitter, which keeps a fleet from returning to its broker all at once.
func (b *Backoff) wait(ctx context.Context, least time.Duration) {
	delay := max(b.delay, firstRetry)
	select {
	case <-time.After(least + delay/2 + rand.N(delay/2)):
	case <-ctx.Done():
	}
}

// WaitFor also leaves a broker the time that it demands between two connections.
func (b *Backoff) WaitFor(ctx context.Context, broker *url.URL, options Options) {
	b.wait(ctx, options.profileOf(broker).connectEvery)
}

// Lengthen doubles the pause, up to a limit.
func (b *Backoff) Lengthen() { b.delay = min(2*max(b.delay, firstRetry), longestRetry) }

// Reset makes it the shortest again.
func (b *Backoff) Reset() { b.delay = 0 }
