package station

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strings"
	"time"

	"spectrad/acquire"
	"spectrad/internal/api"
	"spectrad/internal/consignment"
	"spectrad/internal/record"
	"spectrad/internal/spectrum"
	"spectrad/pipeline"
	"spectrad/store"
)

// amend adds an entry to a consignment, in the name of whoever has signed in if anybody has.
func (s *Station) amend(ctx context.Context, amendment api.Amendment) (api.Consignment, error) {
	amendment.By = cmp.Or(api.CallerOf(ctx).Name, amendment.By)
	for _, u := range s.units {
		if open := u.openIn(amendment.Consignment); open != nil && amendment.Kind == api.Closed {
			return api.Consignment{}, fmt.Errorf("the piece %q has %d of its %d spots: finish it or give it up first",
				open.Sample, open.Taken, open.Spots)
		}
	}
	return s.consignments.Amend(amendment, time.Now())
}

// openIn returns the sample that awaits more spots, if it is a piece of this consignment.
func (u *unit) openIn(id string) *acquire.OpenSample {
	if open := u.state.Load().Open; open != nil && open.Consignment != "" && spectrum.Fold(open.Consignment) == spectrum.Fold(id) {
		return open
	}
	return nil
}

// authorise checks that an order's caller may give it, and notes on whose account it is carried out.
func (s *Station) authorise(ctx context.Context, u *unit, order api.Order, command *record.Command) error {
	caller := api.CallerOf(ctx)
	if command.AcceptChange != "" && caller.Role != api.Administrator {
		return &api.Problem{Message: "only an administrator may accept a changed white", Status: http.StatusForbidden}
	}
	command.Consignment, command.Operator = strings.TrimSpace(order.Consignment), cmp.Or(caller.Name, strings.TrimSpace(order.Operator))
	switch {
	case max(len(command.Consignment), len(command.Operator)) > maxText:
		return api.BadRequest("a name may have at most %d bytes", maxText)
	case command.Consignment == "":
		return u.expect(caller, order, command)
	case len(order.Values) > 0:
		return api.BadRequest("a piece of a consignment is labelled afterwards, with `spectrad label`")
	case command.Action != record.Scan:
		return api.BadRequest("only a scan can be filed in a consignment")
	}
	if open := u.openIn(command.Consignment); open != nil && (command.Sample == "" || command.Sample == open.Sample) {
		command.Sample, command.Declared = open.Sample, cmp.Or(command.Declared, open.Declared)
	}
	return s.consignments.Admit(command)
}

// filing gives what is committed beside a result, if that is a piece of a consignment.
func (u *unit) filing(measured *acquire.Measured, model *pipeline.Model, device record.Device) func(store.Entry) ([]store.Line, error) {
	if measured.Consignment == "" {
		return nil
	}
	return func(stored store.Entry) ([]store.Line, error) {
		return consignment.File(stored, measured.Measurement, model, api.Apparatus{
			Driver: u.config.Driver, Device: device.Model, Serial: device.Serial, Simulated: u.config.Simulate != nil,
			Build: u.recorder.header.Build,
		})
	}
}
