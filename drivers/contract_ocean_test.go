package drivers_test

import (
	"context"
	"testing"
	"time"

	"spectrad/drivers"
	"spectrad/drivers/ocean"
	"spectrad/simulators"
	oceansim "spectrad/simulators/ocean"
)

func TestOcean(t *testing.T) {
	t.Parallel()
	for model, broken := range map[string][]string{
		"NIRQuest512": {"bad-sync"}, "NIRQuest256": {"bad-sync"}, "Flame-NIR": nil, "STS": nil, "Spark": nil,
	} {
		t.Run(model, func(t *testing.T) {
			contract(t, subject{
				start: func(t *testing.T, bench *simulators.Bench) connector {
					unit, err := oceansim.Plug(bench, oceansim.Options{Model: model, Lamp: true})
					if err != nil {
						t.Fatal(err)
					}
					t.Cleanup(func() { unit.Close() })
					return func(ctx context.Context, timeout time.Duration) (drivers.Scanner, error) {
						return ocean.Open(ctx, unit, oceansim.Serial, ocean.Options{Timeout: timeout, Lamp: true})
					}
				},
				broken:   append(broken, "halt"),
				harmless: []string{"triggered", "blank-slots"},
			})
		})
	}
}
