package main

import (
	"context"
	"fmt"
	"strings"
	"time"

	"spectrad/internal/api"
	"spectrad/internal/record"
)

type controlCommand struct {
	Register controlRegisterCommand `cmd:"" help:"Measure the control sample that is in place now, and hold later readings to it."`
	Measure  controlMeasureCommand  `cmd:"" help:"Measure the control sample that is in place now. Exits 1 if it is out of its limits."`
	Remove   controlRemoveCommand   `cmd:"" help:"Do without a control sample."`
}

type controlFlags struct {
	configFlag     `embed:""`
	instrumentFlag `embed:""`
	jsonFlag       `embed:""`
}

func (f controlFlags) control(ctx context.Context, std streams, action record.Action, plan *record.ControlPlan) error {
	client, err := f.client()
	if err != nil {
		return err
	}
	reply, err := order(ctx, client, api.Order{Instrument: f.Instrument, Action: action, Control: plan}, std)
	if err != nil {
		return err
	}
	if action == record.RemoveControl {
		fmt.Fprintln(std.log, "The control sample was removed.")
		return nil
	}
	err = printLine(std.out, *reply.Control, f.JSON, func(reading record.ControlReading) string {
		if plan != nil {
			return fmt.Sprintf("%s is registered, and is due again in %s.", printable(plan.Name), plan.Every)
		}
		return printable(describeControl(reading))
	})
	if reply.Control.Problem != "" {
		return fmt.Errorf("no result is ok until the control sample passes: %s", reply.Control.Problem)
	}
	return err
}

func describeControl(r record.ControlReading) string {
	text := fmt.Sprintf("%s read %.2f%% differently", r.Name, 100*r.Deviation)
	if r.Shift != nil {
		shift := fmt.Sprintf("%.2f", *r.Shift)
		if shift == "-0.00" {
			shift = "0.00"
		}
		text += ", with its bands moved by " + shift
	}
	for _, v := range r.Values {
		text += fmt.Sprintf(", %s %s (registered %s)",
			strings.TrimSpace(v.Product+" "+v.Column), v.Registered.Format(v.Value), v.Registered.Format(v.Registered.Value))
	}
	text += " at " + localTime(r.Time)
	if r.Problem != "" {
		return text + ": FAILED"
	}
	return text + ": passed"
}

type controlRegisterCommand struct {
	Name         string        `arg:"" help:"What the control sample is."`
	Every        time.Duration `default:"8h" help:"How often it is due (${default})."`
	MaxDeviation float64       `default:"0.03" help:"How differently it may read, as a fraction of its level (${default})."`
	MaxShift     float64       `help:"How far its bands may move, in the unit of the axis. By default half a channel."`
	controlFlags `embed:""`
}

func (c *controlRegisterCommand) Run(ctx context.Context, std streams) error {
	plan := &record.ControlPlan{Name: c.Name, Every: c.Every, MaxDeviation: c.MaxDeviation, MaxShift: c.MaxShift}
	return c.control(ctx, std, record.RegisterControl, plan)
}

type controlMeasureCommand struct {
	controlFlags `embed:""`
}

func (c *controlMeasureCommand) Run(ctx context.Context, std streams) error {
	return c.control(ctx, std, record.MeasureControl, nil)
}

type controlRemoveCommand struct {
	controlFlags `embed:""`
}

func (c *controlRemoveCommand) Run(ctx context.Context, std streams) error {
	return c.control(ctx, std, record.RemoveControl, nil)
}
