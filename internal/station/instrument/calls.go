package instrument

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"spectrad/internal/api"
	"spectrad/internal/record"
	"spectrad/internal/spectrum"
)

// maxCalls is how many commands may wait for one instrument.
const maxCalls = 64

var errStopping = errors.New("the station is stopping")

// reply is what came of a command.
type reply struct {
	api.Reply
	spectrum spectrum.Spectrum
	err      error
}

// calls queues commands for one instrument, and brings each reply to its caller.
type calls struct {
	// queue has room for each call's withdrawal too.
	queue   chan record.Command
	stopped chan struct{}
	// whyStopped is read once stopped is closed.
	whyStopped error

	mu      sync.Mutex
	lastID  uint64
	waiting map[uint64]caller
}

// caller is somebody who waits for a command's outcome.
type caller struct {
	replies chan reply
	// values are for the sample that the command measures, or nil.
	values map[string]string
}

func newCalls() *calls {
	return &calls{
		queue: make(chan record.Command, 2*maxCalls), stopped: make(chan struct{}), whyStopped: errStopping, waiting: map[uint64]caller{},
	}
}

// Order gives the instrument a command, and waits for the outcome. The values are for the sample that a scan measures.
// Beside a result's reply comes its calibrated spectrum.
func (in *Instrument) Order(ctx context.Context, command record.Command, values map[string]string) (api.Reply, spectrum.Spectrum, error) {
	outcome := in.calls.call(ctx, command, values)
	return outcome.Reply, outcome.spectrum, outcome.err
}

// call waits for a command's outcome.
func (c *calls) call(ctx context.Context, command record.Command, values map[string]string) reply {
	replies := make(chan reply, 1)
	c.mu.Lock()
	if len(c.queue) >= maxCalls {
		c.mu.Unlock()
		return reply{err: fmt.Errorf("%d commands are already waiting for this instrument: try again later", maxCalls)}
	}
	c.lastID++
	command.ID = c.lastID
	c.waiting[command.ID] = caller{replies: replies, values: values}
	c.queue <- command
	c.mu.Unlock()

	select {
	case r := <-replies:
		return r
	case <-c.stopped:
		c.answer(command.ID, reply{err: c.whyStopped})
	case <-ctx.Done():
		c.answer(command.ID, reply{err: ctx.Err()})
		select {
		case c.queue <- record.Command{ID: command.ID, Action: record.Withdraw}:
		case <-c.stopped:
		}
	}
	return <-replies
}

// awaited reports whether a command's caller is still there, or it never had one.
func (c *calls) awaited(id uint64) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	_, waits := c.waiting[id]
	return id == 0 || waits
}

// values returns those that a command's caller gave, or nil.
func (c *calls) values(id uint64) map[string]string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.waiting[id].values
}

// answer delivers a command's first reply, and drops any other.
func (c *calls) answer(id uint64, r reply) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if waiting, waits := c.waiting[id]; waits {
		waiting.replies <- r
		delete(c.waiting, id)
	}
}

// failAll answers every command that is waiting or under way. Those still queued are then passed over.
func (c *calls) failAll(err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for id, waiting := range c.waiting {
		waiting.replies <- reply{err: err}
		delete(c.waiting, id)
	}
}

func (c *calls) stop() { close(c.stopped) }
