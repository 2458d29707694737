package asd

import (
	"context"
	"encoding/binary"
	"slices"
	"strconv"
	"strings"
	"time"

	"spectrad/internal/spectrum"
	"spectrad/simulators"
)

// The detectors, numbered as the IC command numbers them.
const (
	swir1 = iota
	swir2
	vnir
)

const (
	firstNM = 350
	lastNM  = 2500
)

// controls are what the IC command sets.
type controls struct {
	index        int32
	gain, offset [2]int32
	shutter      int32
}

// instrument is the state that outlasts a connection.
type instrument struct {
	bench *simulators.Bench
	view  *simulators.View
	build

	controls
	// latched are the controls at the last scan.
	latched         controls
	restored, armed bool
	erased          bool
	previous        []byte
}

func newInstrument(bench *simulators.Bench, detectors string) (*instrument, error) {
	build, err := newBuild(detectors)
	if err != nil {
		return nil, err
	}
	axis := spectrum.Even(spectrum.Nanometre, firstNM, 1, lastNM-firstNM+1)
	view, err := bench.Mount(axis, simulators.Cooler, scanError, notReady, press, pressInside)
	if err != nil {
		return nil, err
	}
	start := controls{gain: [2]int32{600, 450}, offset: [2]int32{2047, 2067}}
	return &instrument{bench: bench, view: view, build: build, controls: start, latched: start, armed: true}, nil
}

// unready reports whether a command is to be turned away for now, which counts as a frame.
func (in *instrument) unready() bool { return in.view.Has(notReady) && in.view.Expose(0).Has(notReady) }

func (in *instrument) greeting(address string) []byte {
	text := []byte("Simulated ASD FieldSpec server\nListening at: " + address + "\n")
	if in.view.Has(simulators.Leftover) {
		text = append(text, in.previous...)
	}
	return text
}

// press returns what a press of the button sends, which is nothing unless it is armed.
func (in *instrument) press() []byte {
	if !in.armed {
		return nil
	}
	in.armed = false
	return []byte("Trigger")
}

// outcome opens every reply.
type outcome struct{ Status, Error int32 }

var success = outcome{Status: 100}

type paramReply struct {
	outcome
	Name  [30]byte
	Value float64
	Count int32
}

type tableReply struct {
	outcome
	Names           [200][30]byte
	Values          [200]float64
	Count, Checksum int32
}

func encode(parts ...any) []byte {
	var reply []byte
	for _, part := range parts {
		var err error
		reply, err = binary.Append(reply, binary.BigEndian, part)
		if err != nil {
			panic(err) // every reply type has a fixed size
		}
	}
	return reply
}

func param(o outcome, name string, value float64, count int32) []byte {
	reply := paramReply{outcome: o, Value: value, Count: count}
	copy(reply.Name[:len(reply.Name)-1], name)
	return encode(reply)
}

// execute carries out one command. The shot is set if it took a spectrum.
func (in *instrument) execute(ctx context.Context, fields []string) ([]byte, simulators.Shot) {
	var args [3]int32
	for i, field := range fields[1:min(len(fields), len(args)+1)] {
		n, err := strconv.ParseInt(field, 10, 32)
		args[i] = int32(n)
		if err != nil {
			args[i] = -2 // out of range for every command
		}
	}
	var reply []byte
	switch fields[0] {
	case "A":
		return in.acquire(ctx, args)
	case "V":
		reply = param(success, "simulated firmware", 3, in.kind)
	case "ABORT":
		reply = param(success, "ABORT", 0, 0)
	case "IC":
		result := success
		if in.unready() {
			result = outcome{900, -12}
		} else if len(fields) != 4 || !in.control(args[0], args[1], args[2]) {
			result = outcome{900, -19}
		}
		reply = encode(result, args)
	case "OPT":
		reply = in.optimise(ctx, args[0])
	case "INIT":
		reply = in.lookUp(strings.TrimPrefix(strings.Join(fields, ","), "INIT,0,"))
	case "RESTORE", "SAVE", "ERASE":
		in.erased = in.erased || fields[0] == "ERASE"
		in.restored = in.bench.Wait(ctx, 2*time.Second) == nil && !in.erased
		reply = in.table()
	default:
		reply = param(outcome{400, -6}, "", 0, 0)
	}
	return reply, simulators.Shot{}
}

type setting struct {
	name  string
	value float64
}

func (in *instrument) settings() []setting {
	serial := 90001.0
	if in.view.Has(simulators.Swap) {
		serial++
	}
	settings := []setting{{"SerialNumber", serial}, {"CalibrationNumber", 1}, {"InstrumentType", float64(in.kind)}, {"EnableTrigger", 1}}
	if in.has(vnir) {
		settings = append(settings, setting{"VDarkCurrentCorrection", 0})
	}
	return append(settings, in.ranges()...)
}

func (in *instrument) lookUp(name string) []byte {
	settings := in.settings()
	i := slices.IndexFunc(settings, func(s setting) bool { return s.name == name })
	if i < 0 || !in.restored {
		return param(outcome{400, -8}, name, 0, 0)
	}
	return param(success, name, settings[i].value, int32(len(settings)))
}

func (in *instrument) table() []byte {
	if !in.restored {
		return encode(tableReply{outcome: outcome{400, -1}})
	}
	reply := tableReply{outcome: success}
	for i, s := range in.settings() {
		copy(reply.Names[i][:], s.name)
		reply.Values[i] = s.value
		reply.Count++
	}
	return encode(reply)
}

// control applies an IC command, and reports whether it was valid.
func (in *instrument) control(detector, kind, value int32) bool {
	swir := (detector == swir1 || detector == swir2) && value >= 0 && value <= 4096
	switch {
	case !in.has(detector) && kind != 4:
		return false
	case swir && kind == 1:
		in.gain[detector] = value
	case swir && kind == 2:
		in.offset[detector] = value
	case detector == vnir && kind == 0 && value >= -1 && value <= 15:
		in.index = value
	case detector == vnir && kind == 3 && (value == 0 || value == 1):
		in.shutter = value
	case detector == vnir && kind == 4 && value == 0:
		in.armed = true
	default:
		return false
	}
	return true
}
