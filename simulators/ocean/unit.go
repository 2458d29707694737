package ocean

import (
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"spectrad/internal/spectrum"
	"spectrad/simulators"
)

// Serial is the simulated unit's serial number.
const Serial = "SIM00001"

// The faults that only this instrument has.
var (
	badSync   = simulators.Fault{Name: "bad-sync"}
	halt      = simulators.Fault{Name: "halt"}
	wedge     = simulators.Fault{Name: "wedge"}
	warm      = simulators.Fault{Name: "warm"}
	coldStart = simulators.Fault{Name: "cold-start", Lasting: true}
	triggered = simulators.Fault{Name: "triggered", Lasting: true}
	blank     = simulators.Fault{Name: "blank-slots", Lasting: true}
)

type model struct {
	name    string
	product uint16
	pixels  int
	fit     [4]float64
	flame   bool
	// binary is set if it speaks the Ocean Binary Protocol.
	binary bool
}

var models = []model{
	{name: "NIRQuest512", product: 0x1026, pixels: 512, fit: [4]float64{892.5, 1.655, -7.2e-5, -2.4e-8}},
	{name: "NIRQuest256", product: 0x1028, pixels: 256, fit: [4]float64{890.1, 4.71, -4.3e-4, -2.9e-7}},
	{name: "Flame-NIR", product: 0x104B, pixels: 128, fit: [4]float64{938.4, 5.93, -1.6e-3, -1.1e-6}, flame: true},
	{name: "STS", product: 0x4000, pixels: 1024, fit: [4]float64{633.2, 0.468, 1.1e-5, -1.2e-9}, binary: true},
	{name: "Spark", product: 0x4200, pixels: 1024, fit: [4]float64{378.6, 0.32, -4.1e-6, 0}, binary: true},
}

// Options say what is plugged in, and how it is wired.
type Options struct {
	// Model is NIRQuest512, which is the default, NIRQuest256, Flame-NIR, STS or Spark.
	Model string
	// Lamp is set if the lamp-enable line switches the lamp, which is otherwise always on.
	Lamp bool
}

// Unit is a simulated spectrometer, and the bus that it is alone on.
type Unit struct {
	model     model
	lampWired bool
	bench     *simulators.Bench
	view      *simulators.View
	running   sync.WaitGroup

	mu      sync.Mutex
	changed sync.Cond
	off     bool
	plugged int // how often it has been
	state
	temperature float64
}

// state is what a loss of power clears.
type state struct {
	// powered ends with this state.
	powered  context.Context
	powerOff context.CancelFunc

	fullSpeed, claimed      bool
	endpoints               map[byte]*endpoint
	wedged, waitsForTrigger bool
	exposure                time.Duration
	lampLine, cooling       bool
	setPoint                float64
	// requests counts those for spectra since the unit was claimed, and owed those not yet answered.
	requests, owed int
	ahead          []integration
	previous       []byte
	// deferred are the binary messages that wait behind a spectrum.
	deferred [][]byte
}

// Plug starts a unit that looks at the bench.
func Plug(bench *simulators.Bench, options Options) (*Unit, error) {
	i := slices.IndexFunc(models, func(m model) bool { return strings.EqualFold(m.name, cmp.Or(options.Model, models[0].name)) })
	if i < 0 {
		return nil, fmt.Errorf("there is no simulated %q: use NIRQuest512, NIRQuest256, Flame-NIR, STS or Spark", options.Model)
	}
	u := &Unit{model: models[i], lampWired: options.Lamp, bench: bench, temperature: storedSetPoint}
	u.changed.L = &u.mu
	axis := spectrum.Even(spectrum.Nanometre, 0, 1, u.model.pixels)
	fit := u.model.fit
	for i, p := range axis.X {
		axis.X[i] = fit[0] + p*(fit[1]+p*(fit[2]+p*fit[3]))
	}
	faults := []simulators.Fault{halt, wedge, coldStart, triggered, blank}
	if !u.model.flame && !u.model.binary {
		faults = append(faults, badSync, simulators.Cooler, warm)
	}
	var err error
	u.view, err = bench.Mount(axis, faults...)
	if err != nil {
		return nil, err
	}
	u.powerUp()
	return u, nil
}

// Close unplugs the unit for good.
func (u *Unit) Close() error {
	u.mu.Lock()
	u.off = true
	u.powerUp()
	u.powerOff()
	u.mu.Unlock()
	u.running.Wait()
	return nil
}

// powerUp voids every handle and starts afresh. The caller holds the lock.
func (u *Unit) powerUp() {
	if u.powerOff != nil {
		u.powerOff()
	}
	u.plugged++
	u.state = state{
		fullSpeed: u.view.Has(simulators.Split), endpoints: map[byte]*endpoint{repliesIn: {}, spectraIn: {}},
		exposure: 10 * time.Millisecond, cooling: true, setPoint: storedSetPoint,
	}
	u.powered, u.powerOff = context.WithCancel(context.Background())
	u.changed.Broadcast()
}

// execute carries out a command. Like a real unit it ignores what it cannot do. The caller holds the lock.
func (u *Unit) execute(command []byte) {
	if u.wedged {
		return
	}
	if u.model.binary {
		u.executeBinary(command)
		return
	}
	var padded [4]byte
	copy(padded[:], command[1:])
	argument := binary.LittleEndian.Uint32(padded[:])
	switch command[0] {
	case 0x01:
		u.waitsForTrigger = false
	case 0x02:
		tick := time.Millisecond
		if u.model.flame {
			tick = time.Microsecond
		}
		if d := time.Duration(argument) * tick; d >= time.Millisecond && d <= 65*time.Second {
			u.exposure = d
		}
	case 0x03:
		u.lampLine = argument == 1
	case 0x05:
		u.queue(repliesIn, u.slot(byte(argument)))
	case 0x09:
		u.request()
	case 0x0A:
		u.waitsForTrigger = argument != 0
	case 0x71:
		u.cooling = argument == 1
	case 0x72:
		if !u.model.flame {
			u.queue(repliesIn, binary.LittleEndian.AppendUint16(nil, uint16(int16(u.temperature*10))))
		}
	case 0x73:
		u.setPoint = float64(int16(argument)) / 10
	}
}
