package capture

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"spectrad/drivers/link"
	"spectrad/internal/record"
)

// Player is a tap that stands in for an instrument. It opens no wire. The driver must send what was sent,
// and gets each answer as soon as it has sent all that came before that. Only the driver's own waits take time.
type Player struct {
	events []Event

	mu sync.Mutex
	// queues hold the places of the events that are still to be played.
	queues map[queue][]int
	// changed is closed and replaced at each send.
	changed chan struct{}
	// strayed is the first thing that the driver did otherwise.
	strayed error
	// files has the outcome of each file that the driver is yet to read.
	files map[string]string
}

type queue struct {
	kind     Kind
	wire     int
	endpoint byte
}

var _ link.Tap = (*Player)(nil)

var errEnded = errors.New("the capture has no more of that")

// NewPlayer prepares to play an instrument's events.
func NewPlayer(events []Event) *Player {
	p := &Player{events: events, queues: map[queue][]int{}, changed: make(chan struct{}), files: map[string]string{}}
	for i, e := range events {
		q := queue{kind: e.Kind, wire: e.Wire, endpoint: e.Endpoint}
		if e.Kind == Opened {
			q.wire = 0
		}
		if !e.KeepAlive {
			p.queues[q] = append(p.queues[q], i)
		}
	}
	return p
}

// Restore puts the files of a watched folder into another.
func (p *Player) Restore(dir string) error {
	for _, e := range p.events {
		if e.Kind != File || e.Data == nil {
			continue
		}
		if filepath.Base(e.Name) != e.Name || !filepath.IsLocal(e.Name) {
			return fmt.Errorf("%q is no file's name", e.Name)
		}
		path := filepath.Join(dir, e.Name)
		if err := os.WriteFile(path, e.Data, 0o600); err != nil {
			return err
		}
		if err := os.Chtimes(path, e.Modified, e.Modified); err != nil {
			return err
		}
		p.files[e.Name] = e.Outcome
	}
	return nil
}

// Play has do carry out each step, under a context with the player as its tap. It returns their outcomes, and an error
// if the driver strayed from the capture. A step that had failed must fail, but need not give up at the same byte.
func (p *Player) Play(ctx context.Context, do func(context.Context, record.Request) (record.Event, error)) (outcomes []string, err error) {
	ctx = link.WithTap(ctx, p)
	for _, want := range p.events {
		if want.Kind != Step {
			continue
		}
		request := record.Request{
			Op: want.Op, Exposure: want.Exposure, Target: want.Target, Sample: want.Sample, Scans: want.Scans, Timeout: want.Timeout,
		}
		event, err := do(ctx, request)
		if err != nil {
			return outcomes, err
		}
		got := stepOf(request, event)
		if got.Error != nil {
			outcomes = append(outcomes, got.Error.Text)
		} else {
			outcomes = append(outcomes, got.Outcome)
		}
		strayed := p.straying()
		switch {
		case strayed != nil && want.Error != nil && got.Error != nil:
			return outcomes, nil //nolint:nilerr // It has failed again, and what follows cannot be played.
		case strayed != nil:
			return outcomes, fmt.Errorf("step %d, %s: %w", len(outcomes), want.Op, strayed)
		case got.Outcome != want.Outcome:
			return outcomes, fmt.Errorf("step %d, %s, gives %q, and gave %q", len(outcomes), want.Op, outcomes[len(outcomes)-1], want.Outcome)
		}
	}
	for name := range p.files {
		return outcomes, fmt.Errorf("the file %s was not read", name)
	}
	return outcomes, nil
}

func (p *Player) straying() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.strayed
}

// stray notes and returns an error. The caller holds the lock.
func (p *Player) stray(err error) error {
	if p.strayed == nil {
		p.strayed = err
	}
	return err
}

// File is part of link.Tap.
func (p *Player) File(file link.SavedFile) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if got := outcomeOf(file.Decoded); got != p.files[file.Name] {
		_ = p.stray(fmt.Errorf("the file %s gives %q, and gave %q", file.Name, got, p.files[file.Name]))
	}
	delete(p.files, file.Name)
}

// take returns a queue's next event, with the error that it had.
func (p *Player) take(q queue) (Event, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.queues[q]) == 0 {
		return Event{}, p.stray(fmt.Errorf("%s on wire %d: %w", q.kind, q.wire, errEnded))
	}
	e := p.events[p.queues[q][0]]
	p.queues[q] = p.queues[q][1:]
	return e, e.err()
}

// send holds what the driver sends to the next that was sent, apart from any request number at idAt.
func (p *Player) send(q queue, data []byte, idAt int) (Event, error) {
	e, err := p.take(q)
	if errors.Is(err, errEnded) {
		return e, err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	close(p.changed)
	p.changed = make(chan struct{})
	if !bytes.Equal(withID(data, idAt, 0), withID(e.Data, idAt, 0)) {
		return e, p.stray(fmt.Errorf("the driver sends %.80x on wire %d, and had sent %.80x", data, q.wire, e.Data))
	}
	return e, err
}

// receive returns a queue's next event once nothing is left to be sent before it, or the context's error.
func (p *Player) receive(ctx context.Context, q queue) (Event, error) {
	for {
		due, changed := p.due(q)
		if due {
			return p.take(q)
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return Event{}, context.Cause(ctx)
		}
	}
}

func (p *Player) due(q queue) (due bool, changed <-chan struct{}) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.queues[q]) == 0 {
		return false, p.changed
	}
	for other, places := range p.queues {
		if other.kind == Sent && len(places) > 0 && places[0] < p.queues[q][0] {
			return false, p.changed
		}
	}
	return true, p.changed
}
