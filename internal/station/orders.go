package station

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"time"

	"spectrad/internal/api"
	"spectrad/internal/record"
)

// maxText is the most bytes in a sample's name, a declared name or a reason.
const maxText = 256

// Order gives an instrument a command, and waits for the outcome.
func (s *Station) Order(ctx context.Context, order api.Order) (api.Reply, error) {
	u, err := s.unit(order.Instrument)
	if err != nil {
		return api.Reply{}, err
	}
	command := record.Command{
		Action: order.Action, Sample: strings.TrimSpace(order.Sample), Declared: strings.TrimSpace(order.Declared),
		AcceptChange: strings.TrimSpace(order.AcceptChange), Control: order.Control,
	}
	if err := checkCommand(command, api.CallerOf(ctx)); err != nil {
		return api.Reply{}, err
	}
	if err := s.authorise(ctx, u, order, &command); err != nil {
		return api.Reply{}, err
	}
	outcome := u.calls.call(ctx, command)
	if order.Spectrum {
		outcome.Spectrum = api.SpectrumOf(outcome.spectrum)
	}
	return outcome.Reply, outcome.err
}

func checkCommand(command record.Command, caller api.Caller) error {
	actions := []record.Action{
		record.TakeDark, record.TakeWhite, record.Scan, record.Abandon, record.MeasureControl, record.RegisterControl, record.RemoveControl,
	}
	switch plan := command.Control; {
	case !slices.Contains(actions, command.Action):
		return api.BadRequest("the action must be one of %v", actions)
	case max(len(command.Sample), len(command.Declared), len(command.AcceptChange)) > maxText:
		return api.BadRequest("a name or a reason may have at most %d bytes", maxText)
	case command.AcceptChange != "" && command.Action != record.TakeWhite:
		return api.BadRequest("only a white can accept a change")
	case (command.Action == record.RegisterControl || command.Action == record.RemoveControl) && caller.Role != api.Administrator:
		return &api.Problem{Message: "only an administrator may register or remove a control sample", Status: http.StatusForbidden}
	case (plan != nil) != (command.Action == record.RegisterControl):
		return api.BadRequest("a control sample's name and limits go with register_control")
	case plan != nil && (plan.Name == "" || len(plan.Name) > maxText || plan.Every < time.Second || plan.Every > 366*24*time.Hour):
		return api.BadRequest("a control sample needs a name of up to %d bytes, and must be due every second to every year", maxText)
	case plan != nil && (plan.MaxDeviation <= 0 || plan.MaxDeviation > 1 || plan.MaxShift < 0):
		return api.BadRequest("a control sample's deviation must be a share from 0 to 1, and its shift not negative")
	}
	return nil
}

// unit finds an instrument by name. A station's only one needs none.
func (s *Station) unit(name string) (*unit, error) {
	var names []string
	for _, u := range s.units {
		if strings.EqualFold(u.config.Name, name) || (name == "" && len(s.units) == 1) {
			return u, nil
		}
		names = append(names, u.config.Name)
	}
	if name == "" {
		return nil, api.BadRequest("the station has several instruments: choose one of %s with --instrument", strings.Join(names, ", "))
	}
	return nil, api.BadRequest("there is no instrument %q: the station has %s", name, strings.Join(names, ", "))
}
