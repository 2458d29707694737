// Package capture records what passes between drivers and instruments, and plays it back to the drivers.
//
// A capture is lines of JSON in gzip: a head, and then each instrument followed by its events.
// It is taken at link.Tap, so no driver knows of it.
package capture

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"spectrad/drivers/link"
	"spectrad/internal/record"
)

const (
	formatName = "spectrad-capture"
	version    = 1

	// MaxBytes bounds the traffic in a capture, with eventOverhead counted for each event.
	MaxBytes      = 64 << 20
	eventOverhead = 128
	// maxText bounds a capture that is read. Base64 makes its traffic a third larger.
	maxText = 2 * MaxBytes
)

// Capture is a file's content.
type Capture struct {
	// Program is the version that made it.
	Program     string
	Instruments []*Instrument
}

// Instrument is what one instrument's driver was told, what it did and what came of it.
type Instrument struct {
	Name   string `json:"name"`
	Driver string `json:"driver"`
	// Settings is the driver's own section of the configuration, in TOML.
	Settings    string        `json:"settings"`
	Address     string        `json:"address"`
	Timeout     time.Duration `json:"timeout_ns"`
	MaxExposure time.Duration `json:"max_exposure_ns"`
	Simulated   bool          `json:"simulated,omitempty"`
	Findings    []string      `json:"findings,omitempty"`
	// Full is set if later events were left out for want of room.
	Full   bool    `json:"full,omitempty"`
	Events []Event `json:"-"`
}

// Kind is a kind of event.
type Kind string

// The kinds. A Step is logged when it has ended, after its traffic.
const (
	Opened     Kind = "open"
	Sent       Kind = "sent"
	Received   Kind = "received"
	Listed     Kind = "usb-list"
	PacketSize Kind = "usb-packet-size"
	Cleared    Kind = "usb-clear-halt"
	Reset      Kind = "usb-reset"
	File       Kind = "file"
	Step       Kind = "step"
)

// Event is one thing that happened.
type Event struct {
	Kind Kind `json:"kind"`
	// At counts from the start of the instrument's recording. It is for people, and is not played back.
	At time.Duration `json:"at_ns"`
	// Wire numbers the connections from 1.
	Wire      int    `json:"wire,omitempty"`
	Name      string `json:"name,omitempty"`
	Endpoint  byte   `json:"endpoint,omitempty"`
	KeepAlive bool   `json:"keep_alive,omitempty"`
	Data      []byte `json:"data,omitempty"`
	Error     *Fault `json:"error,omitempty"`

	Ends     link.Ends `json:"ends,omitzero"`
	Devices  []Device  `json:"devices,omitempty"`
	Size     int64     `json:"size,omitempty"`
	Modified time.Time `json:"modified,omitzero"`

	// These are a step's request.
	Op       record.Op       `json:"op,omitempty"`
	Exposure record.Exposure `json:"exposure,omitzero"`
	Target   record.Target   `json:"target,omitempty"`
	Sample   string          `json:"sample,omitempty"`
	Scans    int             `json:"scans,omitempty"`
	Timeout  time.Duration   `json:"timeout_ns,omitempty"`
	// Outcome sums up what the driver made of a step or a file.
	Outcome string `json:"outcome,omitempty"`
}

// Device is one on the USB.
type Device struct {
	Product uint16 `json:"product"`
	Serial  string `json:"serial,omitempty"`
	Port    string `json:"port"`
}

type head struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
	Program string `json:"program"`
}

// line is any but the first.
type line struct {
	Instrument *Instrument `json:"instrument,omitempty"`
	*Event
}

// Write writes the file.
func (c *Capture) Write(w io.Writer) error {
	packed := gzip.NewWriter(w)
	lines := json.NewEncoder(packed)
	if err := lines.Encode(head{Format: formatName, Version: version, Program: c.Program}); err != nil {
		return err
	}
	for _, instrument := range c.Instruments {
		if err := lines.Encode(line{Instrument: instrument}); err != nil {
			return err
		}
		for i := range instrument.Events {
			if err := lines.Encode(line{Event: &instrument.Events[i]}); err != nil {
				return err
			}
		}
	}
	return packed.Close()
}

// Is reports whether a file that begins so is a capture.
func Is(start []byte) bool {
	text, err := gzip.NewReader(bytes.NewReader(start))
	if err != nil {
		return false
	}
	signature := `{"format":"` + formatName + `"`
	first, _ := bufio.NewReader(text).Peek(len(signature))
	return string(first) == signature
}

// Read reads a file.
func Read(r io.Reader) (*Capture, error) {
	text, err := gzip.NewReader(r)
	if err != nil {
		return nil, fmt.Errorf("it is no capture: %w", err)
	}
	limited := &io.LimitedReader{R: text, N: maxText}
	lines := json.NewDecoder(limited)
	var h head
	if err := lines.Decode(&h); err != nil || h.Format != formatName {
		return nil, errors.New("it is no capture")
	}
	if h.Version != version {
		return nil, fmt.Errorf("the capture is of format %d, and this program reads format %d", h.Version, version)
	}
	c := &Capture{Program: h.Program}
	for count := 0; ; count++ {
		var l line
		err := lines.Decode(&l)
		switch {
		case limited.N == 0 || count > MaxBytes/eventOverhead:
			return nil, errors.New("the capture is larger than any that is written")
		case errors.Is(err, io.EOF):
			return c, nil
		case err != nil:
			return nil, fmt.Errorf("the capture is damaged: %w", err)
		case l.Instrument != nil:
			c.Instruments = append(c.Instruments, l.Instrument)
		case l.Event == nil || len(c.Instruments) == 0:
			return nil, errors.New("the capture is damaged: a line belongs to no instrument")
		default:
			last := c.Instruments[len(c.Instruments)-1]
			last.Events = append(last.Events, *l.Event)
		}
	}
}
