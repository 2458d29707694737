package station

import (
	"context"
	"fmt"

	"spectrad/internal/api"
	"spectrad/internal/connect/plc"
	"spectrad/internal/record"
)

// plcName stands for the operator in what a PLC does to a lot.
const plcName = "PLC"

func (s *Station) orderLotForPLC(u *unit, asked plc.LotOrder) (err error) {
	order := api.LotOrder{Instrument: u.Name(), LotTerms: record.LotTerms{Lot: asked.Lot}}
	reason := fmt.Sprintf("the PLC's reason %d", asked.Reason)
	switch asked.Action {
	case plc.OpenLot:
		order.Action = api.OpenLot
		order.LotTerms, err = u.lotTermsForPLC(asked)
	case plc.CloseLot:
		order.Action = api.CloseLot
	case plc.ReopenLot:
		order.Action = api.ReopenLot
		order.Reason = reason
	case plc.WithdrawTray:
		if asked.Seq == 0 {
			return record.Problemf(record.NoSuchTray, "no result stands in the answer's registers")
		}
		order.Action = api.WithdrawTray
		order.Reason = reason
		order.Seq = asked.Seq
	}
	if err != nil {
		return err
	}
	order.Operator = plcName
	_, err = s.OrderLot(context.Background(), order)
	return err
}

// lotForPLC shows no lot if the store cannot be read, which stops the station.
func (u *unit) lotForPLC() *record.Lot {
	lot, _ := u.lots.Latest()
	return lot
}
