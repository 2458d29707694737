package demo

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"spectrad/internal/train"
	"spectrad/pipeline"
	"spectrad/simulators/timber"
)

// prepareTimber writes the bench's model and source, and returns what each piece is declared to be.
func prepareTimber(ctx context.Context, dir string) (declared []string, err error) {
	model, err := train.Train(ctx, timber.Training(), train.Options{
		Label: "species", Seed: 1,
		Setup: pipeline.Setup{Note: "This model knows only synthetic spectra. Never use it on real wood."},
	})
	if err != nil {
		return nil, err
	}
	arrivals, declared := timber.Arrivals()
	table := []byte("id")
	for _, x := range arrivals.Axis.X {
		table = fmt.Appendf(table, ",%g", x)
	}
	for _, row := range arrivals.Rows {
		table = fmt.Appendf(table, "\n%s", row.Name)
		for _, y := range row.Y {
			table = fmt.Appendf(table, ",%.6f", y)
		}
	}
	return declared, errors.Join(
		os.WriteFile(filepath.Join(dir, "timber.model"), model.Bytes(), 0o600),
		os.WriteFile(filepath.Join(dir, "arrivals.csv"), table, 0o600),
	)
}
