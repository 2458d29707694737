package hookup

import (
	"context"
	"errors"
	"fmt"

	"spectrad/internal/config"
	"spectrad/internal/formats"
	"spectrad/internal/record"
	"spectrad/internal/spectrum"
	"spectrad/simulators"
)

// bench sets up the scene of a simulated spectrometer, and makes it the stage or the operator.
func (h *Hookup) bench(in config.Instrument) (*simulators.Bench, error) {
	simulate := in.Simulate
	table, err := formats.ReadTable(string(simulate.Source), formats.Options{Unit: simulate.Unit, Quantity: simulate.Quantity})
	if err != nil {
		return nil, fmt.Errorf("simulate.source: %w", err)
	}
	if table.Quantity == "" {
		return nil, errors.New(`the source does not say what its values are: set simulate.quantity, as in quantity = "reflectance%"`)
	}
	bench, err := simulators.NewBench(table, benchOptions(simulate))
	if err != nil {
		return nil, fmt.Errorf("simulate: %w", err)
	}
	// Absorbance alone does not say which way the light went.
	if table.Quantity != spectrum.Absorbance && bench.Fraction() != in.Quantity {
		return nil, fmt.Errorf("the source holds %s, but the instrument measures %s: set its quantity = %q",
			table.Quantity, in.Quantity, bench.Fraction())
	}
	h.attend(bench, simulate)
	return bench, nil
}

func benchOptions(simulate *config.Simulate) simulators.Options {
	return simulators.Options{Speed: simulate.Speed, Loops: simulate.Loops, Seed: simulate.Seed, Faults: simulate.Faults}
}

func (h *Hookup) attend(bench *simulators.Bench, simulate *config.Simulate) {
	if simulate.Operator {
		h.Operator = operatorAt(bench)
	} else {
		h.Stage = bench
	}
}

// operatorAt picks up the sample that a scan names, or else the next one.
func operatorAt(bench *simulators.Bench) func(context.Context, record.Command, int) error {
	return func(ctx context.Context, command record.Command, spot int) error {
		switch {
		case command.Action == record.TakeDark:
			return bench.Present(ctx, record.Dark)
		case command.Action == record.TakeWhite:
			return bench.Present(ctx, record.White)
		case command.Action == record.RegisterControl, command.Action == record.MeasureControl:
			return bench.Present(ctx, record.ControlSample)
		case command.Action != record.Scan && command.Action != record.Press:
			return nil
		case spot > 0:
			return bench.PresentSpot(ctx, spot)
		case command.Sample != "" && bench.Select(ctx, command.Sample) == nil:
			return nil
		}
		_, err := bench.Advance(ctx)
		return err
	}
}
