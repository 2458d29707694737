package laboratory

import (
	"context"
	"log/slog"
	"strings"
	"sync"
	"time"

	"spectrad/internal/record"
	"spectrad/store"
)

// restsPerReview keeps reviews to a tenth of one processor, however fast samples are labelled.
const restsPerReview = 9

// Watch knows which charts are out of control, so that asking costs nothing. It is safe for concurrent use.
type Watch struct {
	results *store.Store
	changed chan struct{}

	mu       sync.Mutex
	drifting []Chart
}

// NewWatch knows nothing until it runs.
func NewWatch(results *store.Store) *Watch {
	return &Watch{results: results, changed: make(chan struct{}, 1)}
}

// Changed has the charts reviewed soon. It does not wait.
func (w *Watch) Changed() {
	select {
	case w.changed <- struct{}{}:
	default:
	}
}

// Run reviews the charts at once and after each change, until ctx ends.
func (w *Watch) Run(ctx context.Context, log *slog.Logger) {
	for {
		began := time.Now()
		if err := w.review(); err != nil {
			log.Error("the laboratory's values cannot be read", "error", err)
		}
		select {
		case <-time.After(restsPerReview * time.Since(began)):
		case <-ctx.Done():
			return
		}
		select {
		case <-w.changed:
		case <-ctx.Done():
			return
		}
	}
}

func (w *Watch) review() error {
	charts, err := Charts(w.results)
	if err != nil {
		return err
	}
	var drifting []Chart
	for _, chart := range charts {
		if len(chart.Signals) > 0 {
			chart.Points = nil
			drifting = append(drifting, chart)
		}
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.drifting = drifting
	return nil
}

// Drift is the problem of an instrument's first chart that is out of control and whose model is in use for its product, or nil.
func (w *Watch) Drift(instrument string, inUse func(product, model string) bool) *record.Problem {
	w.mu.Lock()
	drifting := w.drifting
	w.mu.Unlock()
	for _, chart := range drifting {
		if strings.EqualFold(chart.Instrument, instrument) && inUse(chart.Product, chart.Model) {
			return chart.Problem()
		}
	}
	return nil
}
