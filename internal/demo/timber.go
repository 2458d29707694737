package demo

import (
	"bytes"
	"context"
	"os"
	"path/filepath"

	"spectrad/internal/formats/table"
	"spectrad/internal/spectrum"
	"spectrad/internal/train"
	"spectrad/pipeline"
	"spectrad/simulators/timber"
)

// prepareTimber writes the bench's model and source, and returns what each piece is declared to be.
func prepareTimber(ctx context.Context, dir, version string) (declared []string, err error) {
	model, err := train.Train(ctx, timber.Training(), train.Options{
		Label: "species", Seed: 1, Names: timber.TradeNames(), Software: version,
		Setup: pipeline.Setup{Note: "This model knows only synthetic spectra. Never use it on real wood."},
	})
	if err != nil {
		return nil, err
	}
	if err := os.WriteFile(filepath.Join(dir, "timber.model"), model.Bytes(), 0o600); err != nil {
		return nil, err
	}
	arrivals, declared := timber.Arrivals()
	if err := writeSource(filepath.Join(dir, "arrivals.csv"), arrivals); err != nil {
		return nil, err
	}
	if err := writeSource(filepath.Join(dir, "load.csv"), timber.Load(deskSpots)); err != nil {
		return nil, err
	}
	return declared, nil
}

func writeSource(path string, samples *spectrum.Table) error {
	var text bytes.Buffer
	if err := table.WriteSamples(&text, table.CSV, samples); err != nil {
		return err
	}
	return os.WriteFile(path, text.Bytes(), 0o600)
}
