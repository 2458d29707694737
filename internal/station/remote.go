package station

import (
	"context"
	"maps"
	"slices"

	"spectrad/internal/api"
	"spectrad/internal/connect/mqtt"
	"spectrad/internal/record"
)

type remoteScan struct {
	mqtt.CommandHead
	Sample   string            `json:"sample"`
	Declared string            `json:"declared"`
	Product  string            `json:"product"`
	Attached map[string]string `json:"attached"`
}

type remoteReference struct {
	mqtt.CommandHead
	Target record.Action `json:"target"`
}

type remoteResend struct {
	mqtt.CommandHead
	api.Resend
}

// newDesk answers the commands that the configuration switches on.
func (s *Station) newDesk() *mqtt.Desk {
	handlers := map[string]mqtt.CommandHandler{
		"status":  mqtt.HandleCommand(func(context.Context, mqtt.CommandHead) (api.Status, error) { return s.Status(), nil }),
		"resend":  mqtt.HandleCommand(func(ctx context.Context, c remoteResend) (record.Resent, error) { return s.Resend(ctx, c.Resend) }),
		"lot":     mqtt.HandleCommand(s.obeyLot),
		"product": mqtt.HandleCommand(s.obeyProduct),
		"scan": mqtt.HandleCommand(func(ctx context.Context, c remoteScan) (api.Reply, error) {
			return s.Order(ctx, api.Order{
				Instrument: c.Instrument, Action: record.Scan, Sample: c.Sample, Declared: c.Declared, Product: c.Product, Values: c.Attached,
			})
		}),
		"reference": mqtt.HandleCommand(func(ctx context.Context, c remoteReference) (api.Reply, error) {
			if c.Target != record.TakeDark && c.Target != record.TakeWhite {
				return api.Reply{}, record.Problemf(record.Invalid, "the target must be dark or white")
			}
			return s.Order(ctx, api.Order{Instrument: c.Instrument, Action: c.Target})
		}),
	}
	maps.DeleteFunc(handlers, func(name string, _ mqtt.CommandHandler) bool { return !slices.Contains(s.config.MQTT.Commands, name) })
	return &mqtt.Desk{
		Station: s.config.Station.ID, Store: s.store, Handlers: handlers, Log: s.log,
		Send: func(reply []byte) { s.mqtt.SendReply(reply) },
		Lane: s.laneOf,
	}
}

// laneOf names the instrument behind whose other commands this one waits, or none.
func (s *Station) laneOf(command mqtt.CommandHead) string {
	if command.Command == "status" || command.Command == "resend" {
		return ""
	}
	u, err := s.unit(command.Instrument)
	if err != nil {
		return ""
	}
	return u.Name()
}
