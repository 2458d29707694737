package station

import (
	"context"
	"encoding/json"
	"slices"

	"spectrad/drivers"
	"spectrad/internal/connect/plc"
	"spectrad/internal/record"
	"spectrad/internal/station/instrument"
)

// openPLC makes a PLC the instrument's stage, if one is configured. scene is a simulator's own stage, or nil.
func (s *Station) openPLC(u *unit, scene drivers.Stage) error {
	if u.config.PLC == nil {
		return nil
	}
	port, stop, err := plc.Listen(*u.config.PLC, plc.Instrument{
		Measure: u.onTrigger, Missed: u.lots.Miss, LastTrigger: u.lots.LastTrigger(), Fault: u.plcFault, Scene: scene, Log: u.log,
		OrderLot: func(order plc.LotOrder) error { return s.orderLotForPLC(u, order) }, Lot: u.lotForPLC, Columns: u.columnsOf,
	})
	if err != nil {
		return err
	}
	u.plc = port
	u.TriggerBy(port)
	s.onClose(func() error {
		defer u.lots.Wait()
		return stop()
	})
	return nil
}

// onTrigger measures for the PLC. A single kernel is declared to be what its lot is.
func (u *unit) onTrigger(number, productNumber uint16) (plc.Answer, error) {
	product, err := u.productNumbered(productNumber)
	if err != nil {
		return plc.Answer{}, err
	}
	model := u.modelOf(product)
	declared := u.lots.Declared(model)
	command := record.Command{Action: record.Scan, Filing: record.Filing{Trigger: number, ForProduct: product}}
	if !u.takesImages() {
		command.Declared = declared
	}
	// The call ends when the station stops.
	reply, _, err := u.Order(context.Background(), command, nil)
	if reply.Result == nil {
		return plc.Answer{}, err
	}
	var result record.Result
	if err := json.Unmarshal(reply.Result, &result); err != nil {
		return plc.Answer{}, err
	}
	if result.Recognised {
		model = u.modelOf(result.Product)
	}
	answer := plc.AnswerOf(result, model, declared)
	return answer.WithValues(result, model.ValueOutputs().Targets(), 1+slices.Index(u.models.Products(), result.Product)), nil
}

func (u *unit) plcFault() plc.Fault {
	state := u.State()
	switch {
	case u.StoreError() != nil:
		return plc.CannotStore
	case !state.Connected:
		return plc.NoInstrument
	case state.Need(instrument.Now()).Target != "":
		return plc.NeedsOperator
	case state.Problem != "" || state.Exhausted:
		return plc.Failing
	case state.Memory.Control != nil && state.Memory.Control.Latest.Problem != "":
		return plc.ControlFailed
	}
	return 0
}
