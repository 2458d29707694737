package station

import (
	"sync/atomic"
	"time"

	"spectrad/internal/connect/plc"
	"spectrad/internal/record"
)

// reloadPoll is how often a reload's progress is looked at. A line waits that much longer at most.
const reloadPoll = 20 * time.Millisecond

// plcWire joins a PLC's port to its instrument under the configuration in force.
type plcWire struct {
	port    *plc.Port
	hangUp  func() error
	closing chan struct{}
	end     atomic.Pointer[wireEnd]
}

type wireEnd struct {
	station *Station
	unit    *unit
}

// openPLC makes a PLC the instrument's stage, if one is configured.
func (s *Station) openPLC(u *unit, e *equipment) error {
	if u.config.PLC == nil {
		return nil
	}
	if e.wire == nil {
		w := &plcWire{closing: make(chan struct{})}
		w.end.Store(&wireEnd{station: s, unit: u})
		var err error
		w.port, w.hangUp, err = plc.Listen(*u.config.PLC, plc.Instrument{
			Measure: w.measure, Missed: u.lots.Miss, LastTrigger: u.lots.LastTrigger(), Scene: e.scene, Log: u.log, OrderLot: w.orderLot,
			Fault:   func() plc.Fault { return w.end.Load().unit.plcFault() },
			Lot:     func() *record.Lot { return w.end.Load().unit.lotForPLC() },
			Columns: func(product string) []string { return w.end.Load().unit.columnsOf(product) },
		})
		if err != nil {
			return err
		}
		e.wire = w
	}
	u.plc = e.wire.port
	u.TriggerBy(u.plc)
	return nil
}

// joinWires comes last, so that no trigger goes to an instrument that will never run.
func (s *Station) joinWires() error {
	for _, u := range s.units {
		if w := s.lasting.equipment[u.Name()].wire; w != nil {
			w.end.Store(&wireEnd{station: s, unit: u})
		}
	}
	return nil
}

func (w *plcWire) close() error {
	close(w.closing)
	return w.hangUp()
}

// measure keeps a trigger that meets a reload for the next configuration.
func (w *plcWire) measure(number, product uint16) (plc.Answer, error) {
	for {
		answer, err := w.end.Load().unit.onTrigger(number, product)
		if record.CauseOf(err).Code != record.Reloading || !w.pause() {
			return answer, err
		}
	}
}

// orderLot cannot simply wait for the lock, whose holder may be waiting for this wire to close.
func (w *plcWire) orderLot(order plc.LotOrder) error {
	replacing := &w.end.Load().station.lasting.replacing
	for !replacing.TryRLock() {
		if !w.pause() {
			return record.Problemf(record.Reloading, "the station is reloading its configuration")
		}
	}
	defer replacing.RUnlock()
	end := w.end.Load()
	return end.station.orderLotForPLC(end.unit, order)
}

// pause reports whether the wire is still open after it.
func (w *plcWire) pause() bool {
	select {
	case <-time.After(reloadPoll):
		return true
	case <-w.closing:
		return false
	}
}
