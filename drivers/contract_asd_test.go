package drivers_test

import (
	"context"
	"testing"
	"time"

	"spectrad/drivers"
	"spectrad/drivers/asd"
	"spectrad/simulators"
	asdsim "spectrad/simulators/asd"
)

func TestASD(t *testing.T) {
	contract(t, subject{
		start: func(t *testing.T, bench *simulators.Bench) connector {
			server, err := asdsim.Listen("127.0.0.1:0", bench)
			if err != nil {
				t.Fatal(err)
			}
			t.Cleanup(func() { server.Close() })
			return func(ctx context.Context, timeout time.Duration) (drivers.Scanner, error) {
				return asd.Open(ctx, server.Address(), asd.Options{Timeout: timeout})
			}
		},
		broken:   []string{"scan-error", "press-inside"},
		harmless: []string{"press@3", "not-ready@2+2"},
	})
}
