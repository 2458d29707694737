package main

import (
	"context"

	"spectrad/simulators/insion"
)

type simulateINSIONCommand struct {
	Bench    benchFlags `embed:""`
	Lamp     string     `enum:",board,325nm,365nm,390nm,450nm" default:"" placeholder:"board|LED" help:"What switches the lamp."`
	Handheld bool       `help:"Be the TScan handheld, not a bare board."`
}

func (c *simulateINSIONCommand) Run(ctx context.Context, std streams) error {
	bench, err := c.Bench.bench()
	if err != nil {
		return err
	}
	server, err := insion.Listen(bench, insion.Options{Handheld: c.Handheld, Lamp: c.Lamp})
	if err != nil {
		return usageError{err}
	}
	defer server.Close()
	return operator{bench: bench}.attend(ctx, std, server.Address())
}
