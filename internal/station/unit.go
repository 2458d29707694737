package station

import (
	"log/slog"
	"strings"
	"sync"
	"sync/atomic"

	"spectrad/internal/drivertable"

	"spectrad/internal/config"
	"spectrad/internal/connect/plc"
	"spectrad/internal/modelstore"
	"spectrad/internal/record"
	"spectrad/internal/station/instrument"
	"spectrad/internal/workflow"
	"spectrad/internal/workflow/consignment"
	"spectrad/internal/workflow/lot"
	"spectrad/internal/workflow/teach/labels"
)

// unit is an instrument with the parts that the station has wired to it.
type unit struct {
	*instrument.Instrument
	config config.Instrument
	log    *slog.Logger
	models *modelstore.Selection
	lots   *lot.Book
	hook   *drivertable.Hookup
	// changedFile says which model's file is no longer the one that was loaded.
	changedFile atomic.Pointer[record.Problem]
	// choosing is held while the product is changed, or a lot opened.
	choosing sync.Mutex
	// plc is nil unless one triggers the instrument.
	plc *plc.Port
}

// workflows lists the kinds of work that an instrument's samples may belong to. Their hooks are called in this order.
func (s *Station) workflows(u *unit) []workflow.Workflow {
	apparatus := consignment.Apparatus{Driver: u.config.Driver, Simulated: u.config.Simulate != nil, Build: s.version}
	return []workflow.Workflow{
		workflow.Tickets{},
		labels.Attaching{Store: s.store, Images: u.takesImages(), Labelled: s.laboratory.Changed},
		consignment.Inspection{Ledger: s.consignments, Apparatus: apparatus},
		u.lots,
		productChoice{u},
	}
}

func (u *unit) takesImages() bool { return u.config.Capabilities().TakesPictures }

func (s *Station) openUnit(in config.Instrument) (*unit, error) {
	e, err := s.equip(in)
	if err != nil {
		return nil, err
	}
	u := &unit{config: in, log: s.log.With("instrument", in.Name), lots: e.lots, hook: e.hook}
	u.models, err = modelstore.Open(s.modelStore(), in, s.models[in.Name], u.log)
	if err != nil {
		return nil, err
	}
	u.Instrument, err = instrument.New(instrument.Options{
		Config: in, Origin: e.origin, Build: s.version, Hookup: e.hook, Models: u.models, Workflows: s.workflows(u),
		Store: s.store, Sessions: s.sessions, Budget: s.budget, Log: u.log,
	})
	if err != nil {
		return nil, err
	}
	return u, s.openPLC(u, e)
}

// unit finds an instrument by name. A station's only one needs none.
func (s *Station) unit(name string) (*unit, error) {
	var names []string
	for _, u := range s.units {
		if strings.EqualFold(u.Name(), name) || (name == "" && len(s.units) == 1) {
			return u, nil
		}
		names = append(names, u.Name())
	}
	if name == "" {
		return nil, record.Problemf(record.Invalid,
			"the station has several instruments: choose one of %s with --instrument", strings.Join(names, ", "))
	}
	return nil, record.Problemf(record.Invalid, "there is no instrument %q: the station has %s", name, strings.Join(names, ", "))
}
