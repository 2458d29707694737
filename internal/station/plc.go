package station

import (
	"context"
	"encoding/json"
	"slices"

	"spectrad/internal/connect/plc"
	"spectrad/internal/record"
	"spectrad/internal/station/instrument"
)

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
	case !state.Connected && (state.Failures > 0 || state.ConnectedAt == 0):
		// Connecting again after a reload is no fault.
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
