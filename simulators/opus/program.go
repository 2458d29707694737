package opus

import (
	"context"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"spectrad/internal/spectrum"
	"spectrad/simulators"
	"spectrad/simulators/ftir"
)

// The faults that only this simulator has.
var (
	busy     = simulators.Fault{Name: "busy"}
	restart  = simulators.Fault{Name: "restart"}
	lateFile = simulators.Fault{Name: "late-file"}
	noBench  = simulators.Fault{Name: "no-bench", Lasting: true}
	noSave   = simulators.Fault{Name: "no-save", Lasting: true}
)

// busyLooks is how often another's measurement is seen before it ends.
const busyLooks = 2

var (
	function  = regexp.MustCompile(`^(MeasureSample|MeasureReference) ?\(0, ?\{(.*)\}\)$`)
	parameter = regexp.MustCompile(`^([A-Z]{3})=(?:'([^']*)'|(\d+))(?:, ?|$)`)
)

// answer is what a command brings about. Without lines the connection is dropped, unless it stalls.
type answer struct {
	lines  []string
	stalls bool
	later  func()
}

func say(lines ...string) answer { return answer{lines: lines} }

// program is a running OPUS.
type program struct {
	options Options
	bench   *simulators.Bench
	view    *simulators.View
	axis    spectrum.Axis
	// measuring is set while a command holds the lock for that.
	measuring atomic.Bool
	thread    atomic.Int64

	mu sync.Mutex
	// reference is nil until one is measured.
	reference *scan
	looks     int
	// saved counts the files, and kept lists the names of the latest.
	saved int
	kept  []string
}

func newProgram(bench *simulators.Bench, options Options) (*program, error) {
	axis, err := ftir.AxisFor(bench)
	if err != nil {
		return nil, err
	}
	view, err := bench.Mount(axis, busy, restart, lateFile, noBench, noSave)
	if err != nil {
		return nil, err
	}
	p := &program{options: options, bench: bench, view: view, axis: axis}
	p.thread.Store(1000 + rand.Int64N(1_000_000))
	return p, nil
}

func (p *program) obey(ctx context.Context, command string) answer {
	verb, argument, _ := strings.Cut(command, " ")
	switch verb {
	case "GET_VERSION_EXTENDED":
		return say("8.2 Build: simulated")
	case "DIAG_STATUS":
		if p.view.Has(noBench) {
			return say("OK", "-1")
		}
		return say("OK", "0")
	case "FIND_FUNCTION":
		return p.findFunction(argument)
	case "UNLOAD_FILE":
		return say("OK", argument)
	}
	if !p.measuring.CompareAndSwap(false, true) {
		return say("Another measurement is running")
	}
	defer p.measuring.Store(false)
	p.mu.Lock()
	defer p.mu.Unlock()
	if command == "SaveReference()" {
		return p.saveReference()
	}
	call := function.FindStringSubmatch(command)
	if call == nil {
		return say("Unknown command")
	}
	parameters, ok := parseParameters(call[2])
	switch {
	case !ok:
		return say("Wrong parameter")
	case p.view.Has(busy) && p.looks < busyLooks:
		return say("Another measurement is running")
	case call[1] == "MeasureReference":
		return p.measureReference(ctx, parameters)
	}
	return p.measureSample(ctx, parameters)
}

func parseParameters(text string) (parameters map[string]string, ok bool) {
	parameters = map[string]string{}
	for text != "" {
		found := parameter.FindStringSubmatch(text)
		if found == nil {
			return nil, false
		}
		parameters[found[1]] = found[2] + found[3]
		text = text[len(found[0]):]
	}
	return parameters, true
}

// findFunction lists the threads that run a function, and always the main one.
func (p *program) findFunction(name string) answer {
	main := p.thread.Load()
	if name != "0" && (p.measuring.Load() || p.anotherMeasures()) {
		return say("OK", fmt.Sprint(main), fmt.Sprint(main+1))
	}
	return say("OK", fmt.Sprint(main))
}

func (p *program) anotherMeasures() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.view.Has(busy) || p.looks == busyLooks {
		return false
	}
	p.looks++
	return true
}

// scanCount is the experiment's own unless the command has one.
func scanCount(text string) int {
	const own = 16
	scans, err := strconv.Atoi(text)
	if err != nil || scans < 1 {
		return own
	}
	return scans
}
