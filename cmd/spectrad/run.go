package main

import (
	"context"
	"errors"
	"log/slog"

	"spectrad/internal/station"
)

type runCommand struct {
	configFlag `embed:""`
	UntilDone  bool `help:"Exit once every simulated source is used up and the broker has everything."`
}

func (c *runCommand) Run(ctx context.Context, std streams) error {
	configuration, err := c.load()
	if err != nil {
		return err
	}
	s, err := station.Open(configuration, version, newLog(std.log, slog.LevelInfo))
	if err != nil {
		return fromStation(err)
	}
	return fromStation(errors.Join(s.Run(ctx, c.UntilDone), s.Close()))
}
