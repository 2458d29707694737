package main

import (
	"context"

	"spectrad/simulators/asd"
)

type simulateASDCommand struct {
	Bench  benchFlags `embed:""`
	Listen string     `default:"127.0.0.1:0" placeholder:"HOST:PORT" help:"Where to listen; by default a free port on loopback."`
}

func (c *simulateASDCommand) Run(ctx context.Context, std streams) error {
	bench, err := c.Bench.bench()
	if err != nil {
		return err
	}
	server, err := asd.Listen(c.Listen, bench)
	if err != nil {
		return usageError{err}
	}
	defer server.Close()
	return operator{bench: bench, press: server.Press}.attend(ctx, std, server.Address())
}
