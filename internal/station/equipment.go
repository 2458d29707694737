package station

import (
	"errors"
	"reflect"
	"slices"

	"spectrad/drivers"
	"spectrad/internal/config"
	"spectrad/internal/drivertable"
	"spectrad/internal/record"
	"spectrad/internal/workflow/evidence"
	"spectrad/internal/workflow/lot"
)

// equipment is what a reload leaves an instrument, as far as its settings allow. A part is nil until it is opened.
type equipment struct {
	// config, origin and room are those that the parts were opened for.
	config config.Instrument
	origin record.Origin
	room   int64

	// hook lasts only if it is a simulator's, whose source would otherwise begin again. scene is its own stage.
	hook  *drivertable.Hookup
	scene drivers.Stage
	// lots and wire last together, so that a PLC keeps its connection and its handshake.
	lots *lot.Book
	wire *plcWire
}

// sameOptics reports whether references that were taken under one configuration hold under the other.
func sameOptics(a, b config.Instrument) bool {
	optics := func(in config.Instrument) config.Instrument {
		return config.Instrument{
			Driver: in.Driver, Address: in.Address, Table: in.Table, Simulate: in.Simulate,
			Exposure: in.Exposure, MaxExposure: in.MaxExposure, Quantity: in.Quantity, Setup: in.Setup,
		}
	}
	return reflect.DeepEqual(optics(a), optics(b))
}

// sameSimulator also compares what a simulator's hookup has taken over from the instrument's settings.
func sameSimulator(a, b config.Instrument) bool {
	if a.Simulate == nil || !sameOptics(a, b) || a.Timeout != b.Timeout {
		return false
	}
	return !a.Capabilities().WatchesFolder || reflect.DeepEqual(a.AcquireSettings(), b.AcquireSettings())
}

func (s *Station) originOf(in config.Instrument) record.Origin {
	return record.Origin{Station: s.config.Station.ID, Store: s.store.ID(), Instrument: in.Name}
}

func (s *Station) lotRoom() int64 {
	return lot.Room(s.config.Station.DiskBudget.Bytes, len(s.config.Instruments))
}

// sortEquipment closes all that this configuration cannot take over, before anything asks for the same port.
func (s *Station) sortEquipment() error {
	for name, e := range s.lasting.equipment {
		i := slices.IndexFunc(s.config.Instruments, func(in config.Instrument) bool { return in.Name == name })
		if i < 0 {
			delete(s.lasting.equipment, name)
			s.logClosing(name, e.close())
			continue
		}
		in := s.config.Instruments[i]
		keepsHook := sameSimulator(e.config, in)
		keepsScene := keepsHook || (e.config.Simulate == nil && in.Simulate == nil)
		keepsLots := e.origin == s.originOf(in) && e.room == s.lotRoom() && e.config.Capabilities() == in.Capabilities()
		if !keepsScene || !keepsLots || !reflect.DeepEqual(e.config.PLC, in.PLC) {
			s.logClosing(name, e.closeWire())
		}
		if !keepsHook {
			s.logClosing(name, e.closeHook())
		}
	}
	return nil
}

func (s *Station) logClosing(instrument string, err error) {
	if err != nil {
		s.log.Warn("an instrument's connection did not close cleanly", "instrument", instrument, "problem", err)
	}
}

// equip opens what an instrument lacks, but for its PLC's wire.
func (s *Station) equip(in config.Instrument) (*equipment, error) {
	e := s.lasting.equipment[in.Name]
	if e == nil {
		e = new(equipment)
		s.lasting.equipment[in.Name] = e
	}
	if err := evidence.NoteSimulated(s.store, in.Name, in.Simulate != nil); err != nil {
		return nil, err
	}
	e.config = in
	e.origin = s.originOf(in)
	e.room = s.lotRoom()
	if e.lots == nil {
		e.lots = lot.NewBook(s.store, e.origin, in.Capabilities().TakesPictures)
		e.lots.Room = e.room
	}
	if e.hook != nil {
		e.hook.Stage = e.scene
		return e, nil
	}
	hook, err := in.Hookup(s.store.Files(in.Name))
	if err != nil {
		return nil, ConfigError{err}
	}
	e.hook = hook
	e.scene = hook.Stage
	return e, nil
}

func (e *equipment) closeWire() (err error) {
	if e.wire != nil {
		err = e.wire.close()
		e.lots.Wait()
	}
	e.wire = nil
	e.lots = nil
	return err
}

func (e *equipment) closeHook() (err error) {
	if e.hook != nil {
		err = e.hook.Close()
	}
	e.hook = nil
	return err
}

func (e *equipment) close() error { return errors.Join(e.closeWire(), e.closeHook()) }

func (l *lasting) closeEquipment() (err error) {
	for _, e := range l.equipment {
		err = errors.Join(err, e.close())
	}
	return err
}
