// Package plc lets a PLC trigger an instrument and be its stage. The station is
// the Modbus TCP server. docs/plc.md has the register map and the handshakes.
package plc

import (
	"fmt"
	"log/slog"
	"math"
	"math/rand/v2"
	"sync"
	"time"

	"spectrad/drivers"
	"spectrad/internal/api"
	"spectrad/internal/config"
	"spectrad/internal/record"
)

const (
	// beatEvery is the heartbeat's pace while the instrument has nothing to do but wait.
	beatEvery = 250 * time.Millisecond
	// readyMargin is how long before it takes a reference the station stops showing
	// ready. A trigger that was already on its way is still taken.
	readyMargin = 500 * time.Millisecond
	// longestGap is the most numbers that count as skipped. A longer jump is a new numbering.
	longestGap = 1000
	// alarmFor is how long a missed trigger is reported: long enough for somebody to see it.
	alarmFor = 5 * time.Minute
	// logEvery keeps a fast line's missed triggers from filling the log.
	logEvery = time.Second
)

// Instrument is what a port needs of the station.
type Instrument struct {
	// Measure returns once the trigger's result is stored. The product is its number from 1, Recognise, or 0 for the one in use.
	Measure func(trigger, product uint16) (Answer, error)
	// Columns lists a product's values in the order of their registers.
	Columns func(product string) []string
	// Missed, if set, is told of samples that passed without a result. It must not block.
	Missed func(samples int)
	// LastTrigger is the latest that had a result before the station started, or 0 if that is not known.
	LastTrigger uint16
	// OrderLot returns once the order is carried out. Lot gives the open one, or else the one that was closed last, or nil.
	OrderLot func(LotOrder) error
	Lot      func() *record.Lot
	// Fault must not block.
	Fault func() Fault
	// Scene, if set, is a simulator's stage. It follows what the PLC says it has done.
	Scene drivers.Stage
	Log   *slog.Logger
}

// Port is one instrument's registers, and its drivers.Stage.
type Port struct {
	config     config.PLC
	instrument Instrument
	measuring  sync.WaitGroup

	mu sync.Mutex
	// changed is closed and replaced at each write and each answer.
	changed  chan struct{}
	presence presence
	// written has all the PLC's own registers.
	written [outputCount]uint16
	orders  lotOrders
	// lastTurn is closed once the latest trigger or order has been dealt with.
	lastTurn chan struct{}
	// trigger and inPlace are as the PLC wrote them.
	trigger, inPlace uint16
	// reset is set once the PLC has written 0 to trigger. Until then nothing that it says is acted on.
	reset bool

	asked   record.Target
	request uint16

	// waitingSince is zero while the instrument is at work, and beats does not count the present wait.
	waitingSince time.Time
	beats        uint64
	// able is set if the instrument could measure when it last came to rest, which it may do for so long.
	able   bool
	restAt time.Time
	rest   time.Duration

	// busy is set from a trigger to its answer, and sampled once the instrument has turned to that sample.
	busy, sampled bool
	// owed is the number that the answer will stand under, unless the PLC has reset or used it again meanwhile.
	owed, answered uint16
	answer         Answer

	triggers, missed   uint64
	lastMissed         uint16
	whyMissed          string
	missedAt, loggedAt time.Time
	turnedAwayAt       time.Time
}

func newPort(c config.PLC, instrument Instrument) *Port {
	// What a PLC still holds from before a restart must not confirm a new request.
	p := &Port{config: c, instrument: instrument, changed: make(chan struct{}), request: uint16(rand.N(math.MaxUint16))}
	p.presence.timeout = c.Timeout.Duration
	p.ask(record.Sample)
	return p
}

// Resting says that the instrument waits for a command, for so long at most, and whether it could measure at once.
func (p *Port) Resting(able bool, timeout time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.beat(true)
	p.able = able
	p.restAt = time.Now()
	p.rest = timeout
	if p.asked != record.Sample {
		p.ask(record.Sample)
	}
}

// Working says that the instrument has begun on something other than waiting.
func (p *Port) Working() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.able = false
}

// Progressed says that the instrument has finished what it began.
func (p *Port) Progressed() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.beat(false)
}

func (p *Port) beat(waiting bool) {
	p.beats = p.heartbeat() + 1
	p.waitingSince = time.Time{}
	if waiting {
		p.waitingSince = time.Now()
	}
}

// heartbeat stands still while a driver, the model or the disk keeps the instrument from moving on.
func (p *Port) heartbeat() uint64 {
	if p.waitingSince.IsZero() {
		return p.beats
	}
	return p.beats + uint64(time.Since(p.waitingSince)/beatEvery)
}

// obstacle says why a trigger would not be taken now.
func (p *Port) obstacle() string {
	switch {
	case !p.reset:
		return "it may be from before the station started, as the PLC has not written 0 since"
	case p.busy:
		return "it came too fast, while the one before was being measured"
	case p.asked != record.Sample || !p.confirmed():
		return "the PLC had not confirmed that the way was clear for a sample"
	case !p.able || p.instrument.Fault() == CannotStore:
		return "the instrument was not ready"
	}
	return ""
}

func (p *Port) ready() bool {
	return p.obstacle() == "" && !p.waitingSince.IsZero() && p.rest-time.Since(p.restAt) > readyMargin
}

// inTurn does triggers and orders in the background as they came, so that a tray is in the lot that the PLC meant.
func (p *Port) inTurn(work func()) {
	before := p.lastTurn
	turn := make(chan struct{})
	p.lastTurn = turn
	p.measuring.Go(func() {
		defer close(turn)
		if before != nil {
			<-before
		}
		work()
	})
}

func (p *Port) wake() {
	close(p.changed)
	p.changed = make(chan struct{})
}

// Status is the port's part of the station's status.
func (p *Port) Status() api.PLC {
	p.mu.Lock()
	defer p.mu.Unlock()
	status := api.PLC{
		Listen:      p.config.Listen,
		Ready:       p.ready(),
		Triggers:    p.triggers,
		Missed:      p.missed,
		LastTrigger: p.trigger,
	}
	status.Problem, status.Cause = p.problem().Parts()
	if !p.confirmed() {
		status.Asks = p.asked
	}
	if p.missed > 0 && time.Since(p.missedAt) < alarmFor {
		status.Missing = fmt.Sprintf("%d of %d triggers were not measured. The latest: %s", p.missed, p.triggers, p.whyMissed)
	}
	return status
}

// problem says why the PLC cannot be worked with, or returns nil.
func (p *Port) problem() *record.Problem {
	switch {
	case p.presence.silent() && p.presence.writer.IsValid():
		return record.Problemf(record.PLCSilent, "no PLC is talking to %s: the one at %s has fallen silent; check the network and the PLC",
			p.config.Listen, p.presence.writer.Addr())
	case p.presence.silent():
		return record.Problemf(record.PLCSilent, "no PLC is talking to %s: check the network and the PLC", p.config.Listen)
	case !p.reset:
		return record.Problemf(record.TriggerStuck,
			"the PLC has not written 0 to the trigger register since the station started: check its program")
	}
	return nil
}
