package asd

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"spectrad/drivers/link"
)

// quietTime is the silence that ends the greeting and whatever an earlier client left unread.
const quietTime = 50 * time.Millisecond

// dial connects and takes the greeting off the line. Public clients disagree
// on its length and line ends, so neither is relied on.
func dial(ctx context.Context, address string, timeout time.Duration) (*link.Stream, error) {
	ctx, cancel := link.Within(ctx, 2*timeout)
	defer cancel()
	stream, err := link.DialTCP(ctx, address)
	if err != nil {
		return nil, err
	}
	if err := skipGreeting(ctx, stream); err != nil {
		stream.Close()
		return nil, fmt.Errorf("waiting for a greeting from %s: %w; close any other program that is connected to the instrument, "+
			"and check the port, which is 8080 on a FieldSpec", address, err)
	}
	return stream, nil
}

func skipGreeting(ctx context.Context, stream *link.Stream) error {
	if _, err := stream.Next(ctx); err != nil {
		return err
	}
	return stream.Drain(ctx, quietTime)
}

// identify loads the calibration and describes the instrument from it.
func (s *Spectrometer) identify(ctx context.Context, options Options) error {
	reply, err := s.conn.exchange(ctx, askVersion, s.timeout)
	if err != nil {
		return fmt.Errorf("asking for the version: %w; check that this is the address of an ASD instrument", err)
	}
	version := decodeParam(reply)
	s.exposure.build, err = buildOf(version.extra)
	if err != nil {
		return err
	}
	// Older firmware needs no RESTORE before a scan, but all need it before INIT.
	if _, err := s.conn.exchange(ctx, restore, 5*s.timeout); err != nil {
		return fmt.Errorf("loading the calibration: %w", err)
	}
	c, err := s.readCalibration(ctx)
	if err != nil {
		return err
	}
	s.device, s.places, err = c.layout(options)
	s.device.Serial = strconv.FormatFloat(c.serial, 'f', -1, 64)
	s.device.Firmware = strconv.FormatFloat(version.value, 'g', 6, 64)
	return err
}

func (s *Spectrometer) readCalibration(ctx context.Context) (calibration, error) {
	c := calibration{build: s.exposure.build}
	present := c.present()
	lowest := present[0]
	highest := present[len(present)-1]
	type wanted struct {
		name  string
		value *float64
	}
	settings := []wanted{
		{"SerialNumber", &c.serial}, {"StartingWavelength", &c.spans[lowest].first}, {"EndingWavelength", &c.spans[highest].last},
	}
	for _, d := range present {
		if d != lowest && c.kind() != fullRange {
			settings = append(settings, wanted{detectors[d].prefix + "StartingWavelength", &c.spans[d].first})
		}
		if d != highest {
			settings = append(settings, wanted{detectors[d].prefix + "EndingWavelength", &c.spans[d].last})
		}
	}
	if !c.lacks[vnir] {
		settings = append(settings, wanted{"VDarkCurrentCorrection", &c.darkOffset})
	}
	for _, setting := range settings {
		var err error
		*setting.value, err = s.setting(ctx, setting.name)
		if err != nil {
			return c, fmt.Errorf("reading %s: %w", setting.name, err)
		}
	}
	if c.kind() == fullRange {
		// A splice wavelength is the last channel of the lower detector.
		c.spans[swir1].first = c.spans[vnir].last + 1
		c.spans[swir2].first = c.spans[swir1].last + 1
	}
	return c, nil
}

func (s *Spectrometer) setting(ctx context.Context, name string) (float64, error) {
	reply, err := s.conn.exchange(ctx, askSetting(name), s.timeout)
	if err != nil {
		return 0, err
	}
	p := decodeParam(reply)
	if !strings.EqualFold(strings.TrimSpace(p.name), name) {
		return 0, errOutOfStep
	}
	if math.IsNaN(p.value) || math.IsInf(p.value, 0) {
		return 0, errors.New("it is not a number")
	}
	return p.value, nil
}

// prepare undoes what an earlier client may have left set, and learns the SWIR
// settings, which only a spectrum's header tells.
func (s *Spectrometer) prepare(ctx context.Context) error {
	for _, k := range []knob{shutterKnob, triggerKnob} {
		// Not every instrument has a shutter or a button.
		if err := s.turn(ctx, k, 0); err != nil && !errors.As(err, new(failure)) {
			return fmt.Errorf("resetting the shutter and button: %w", err)
		}
	}
	if err := s.setIndex(ctx, 0); err != nil {
		return fmt.Errorf("setting the integration time: %w", err)
	}
	first, err := s.scan(ctx)
	if err != nil {
		return fmt.Errorf("reading a first spectrum: %w", err)
	}
	s.exposure.swir = first.exposure.swir
	return nil
}
