package station

import (
	"cmp"
	"context"
	"strings"

	"spectrad/internal/api"
	"spectrad/internal/connect/mqtt"
	"spectrad/internal/record"
	"spectrad/internal/workflow/lot"
)

type remoteLot struct {
	mqtt.CommandHead
	Action string `json:"action"`
	record.LotTerms
}

func (s *Station) routeLots(mux *api.Mux) {
	api.Routes.OrderLot.Handle(mux, s.OrderLot)
	api.Routes.Lot.Handle(mux, func(_ context.Context, query api.LotQuery) (record.Lot, error) {
		return s.Lot(query.Instrument, query.Lot)
	})
	api.Routes.Lots.Handle(mux, aboutUnit(s, func(u *unit) ([]record.Lot, error) { return u.lots.List() }))
}

func (s *Station) obeyLot(ctx context.Context, c remoteLot) (record.Lot, error) {
	if c.Action == "show" {
		return s.Lot(c.Instrument, c.Lot)
	}
	return s.OrderLot(ctx, api.LotOrder{Instrument: c.Instrument, Action: c.Action, LotTerms: c.LotTerms})
}

// Lot gives the summary of a lot, or without a name that of the open one.
func (s *Station) Lot(instrument, name string) (record.Lot, error) {
	u, err := s.unit(instrument)
	if err != nil {
		return record.Lot{}, err
	}
	return u.lots.Show(name)
}

// OrderLot opens a lot or closes it. It does not wait for a measurement that is under way.
func (s *Station) OrderLot(ctx context.Context, order api.LotOrder) (record.Lot, error) {
	u, err := s.unit(order.Instrument)
	if err != nil {
		return record.Lot{}, err
	}
	terms := order.LotTerms
	terms.Lot = strings.TrimSpace(terms.Lot)
	terms.Declared = strings.TrimSpace(terms.Declared)
	terms.Operator = cmp.Or(api.CallerOf(ctx).Name, strings.TrimSpace(terms.Operator))
	switch {
	case max(len(terms.Lot), len(terms.Declared), len(terms.Operator)) > maxText:
		return record.Lot{}, record.Problemf(record.Invalid, "a name may have at most %d bytes", maxText)
	case order.Action == api.OpenLot:
		return u.openLot(ctx, terms)
	case order.Action != api.CloseLot:
		return record.Lot{}, record.Problemf(record.Invalid, "the action must be open or close")
	case terms.HasLimits():
		return record.Lot{}, record.Problemf(record.Invalid, "a lot's variety and limits are set when it is opened")
	}
	defer s.budget.Wake()
	return u.closeLot(ctx, terms.Lot, lot.Room(s.config.Station.DiskBudget.Bytes, len(s.units)))
}

// closeLot also keeps the closed lots within so many bytes.
func (u *unit) closeLot(ctx context.Context, name string, room int64) (record.Lot, error) {
	summary, err := u.lots.Close(ctx, name)
	if err != nil {
		return summary, err
	}
	u.log.Info("a lot was closed", "lot", summary.Lot, "kernels", summary.Count, "verdict", summary.Verdict)
	if err := u.lots.Trim(room); err != nil {
		u.log.Warn("the oldest lots could not be deleted", "problem", err)
	}
	return summary, nil
}

func (u *unit) openLot(ctx context.Context, terms record.LotTerms) (record.Lot, error) {
	summary, err := u.openLotOfProduct(ctx, terms)
	if err != nil {
		return record.Lot{}, err
	}
	if summary.Warning != "" {
		u.log.Warn("a lot was opened", "lot", summary.Lot, "problem", summary.Warning)
	} else {
		u.log.Info("a lot was opened", "lot", summary.Lot)
	}
	return summary, nil
}
