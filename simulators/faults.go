package simulators

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Fault is something that a simulator does wrong on request.
type Fault struct {
	Name string
	// Lasting is set if it stays once it has begun. Others strike one frame.
	Lasting bool
}

// Faults of the scene, which every instrument sees. docs/simulators.md describes them all.
var (
	fade     = Fault{"fade", true}
	blackout = Fault{"blackout", true}
	dirty    = Fault{"dirty", true}
	Moving   = Fault{"move", true}
	shift    = Fault{"shift", true}
	spike    = Fault{"spike", false}
	saturate = Fault{"saturate", false}
)

// Faults that each instrument acts out in its own protocol.
var (
	Stall      = Fault{"stall", false}
	Truncate   = Fault{"truncate", false}
	Disconnect = Fault{"disconnect", false}
	Wide       = Fault{"wide", false}
	Freeze     = Fault{"freeze", false}
	Split      = Fault{"split", true}
	Stale      = Fault{"stale", true}
	Leftover   = Fault{"leftover", true}
	NoShutter  = Fault{"no-shutter", true}
	Swap       = Fault{"swap", true}
	// Cooler is only for an instrument that has one.
	Cooler = Fault{"cooler", true}
)

var commonFaults = []Fault{
	fade, blackout, dirty, Moving, shift, spike, saturate,
	Stall, Truncate, Disconnect, Wide, Freeze, Split, Stale, Leftover, NoShutter, Swap,
}

// request is a fault and the frames that it strikes.
type request struct {
	name   string
	first  int // counted from 1
	length int // 0 is the fault's own
	period int // 0 is once
}

var requestPattern = regexp.MustCompile(`^([a-z][a-z-]*)(?:@([1-9]\d{0,8}))?(?:\+([1-9]\d{0,8}))?(?:/([1-9]\d{0,8}))?$`)

// Inject requests a fault as NAME[@N][+LENGTH][/PERIOD]: beginning with the
// Nth frame from now, for LENGTH frames, and again every PERIOD frames. The
// text "clear" withdraws all requests.
func (b *Bench) Inject(text string) error {
	parts := requestPattern.FindStringSubmatch(strings.ToLower(strings.TrimSpace(text)))
	if parts == nil {
		return fmt.Errorf("the fault %q must have the form NAME[@FRAME][+FRAMES][/PERIOD], as in stall@40, move+30 or spike/10", text)
	}
	number := func(digits string) int {
		n, _ := strconv.Atoi(digits) // a part left out is 0
		return n
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if parts[0] == "clear" {
		b.requests = nil
		return nil
	}
	r := request{name: parts[1], first: b.frames + max(number(parts[2]), 1), length: number(parts[3]), period: number(parts[4])}
	if b.known != nil {
		if err := r.check(b.known); err != nil {
			return err
		}
	}
	b.requests = append(b.requests, r)
	return nil
}

func (r request) check(known []Fault) error {
	names := make([]string, len(known))
	for i, f := range known {
		names[i] = f.Name
	}
	if !slices.Contains(names, r.name) {
		slices.Sort(names)
		return fmt.Errorf("this simulator has no fault %q; it has %s", r.name, strings.Join(names, ", "))
	}
	return nil
}

// age returns for how many frames, this one included, a fault has been at
// work, or 0 if it is not. The caller holds the lock.
func (b *Bench) age(f Fault, frame int) int {
	for _, r := range b.requests {
		if r.name != f.Name || frame < r.first {
			continue
		}
		since := frame - r.first
		if r.period > 0 {
			since %= r.period
		}
		if since < max(r.length, 1) || (f.Lasting && r.length == 0 && r.period == 0) {
			return since + 1
		}
	}
	return 0
}
