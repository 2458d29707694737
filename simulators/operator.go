package simulators

import (
	"context"
	"errors"
	"strconv"
	"strings"

	"spectrad/internal/record"
)

// Obey does what an operator has typed, and says what that was. press is nil
// for an instrument without a button.
func (b *Bench) Obey(ctx context.Context, line string, press func() error) (outcome string, err error) {
	verb, argument, _ := strings.Cut(line, " ")
	argument = strings.TrimSpace(argument)
	switch {
	case line == "white", line == "dark", line == "control":
		return line, b.Present(ctx, record.Target(line))
	case line == "next":
		name, err := b.Advance(ctx)
		return "sample " + name, err
	case line == "press" && press != nil:
		return "pressed", press()
	case verb == "fault":
		return line, b.Inject(argument)
	case verb == "spot":
		n, err := strconv.Atoi(argument)
		if err != nil || n < 1 {
			return "", errors.New("give the spot's number, counted from 1")
		}
		return line, b.PresentSpot(ctx, n-1)
	case verb == "sample" && b.Select(ctx, argument) == nil:
		// This reaches a sample that is named like a command.
		return line, nil
	}
	return "sample " + line, b.Select(ctx, line)
}
