package insion

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"spectrad/drivers/link"
)

const (
	// quietTime is the silence that ends whatever an earlier client left unread.
	quietTime    = 30 * time.Millisecond
	syncAttempts = 3
)

// usualBauds are tried in turn. A board on USB CDC-ACM answers at the first.
var usualBauds = []int{921600, 115200, 38400}

// connect opens the port at a rate that the board answers at. It sends to no other port.
func connect(ctx context.Context, path string, options Options) (*board, error) {
	bauds := usualBauds
	advice := "if the board has another rate, set baud"
	if options.Baud != 0 {
		bauds = []int{options.Baud}
		advice = "if the baud rate may be wrong, leave it out to try the usual ones"
	}
	var first error
	for _, baud := range bauds {
		stream, err := link.OpenSerial(ctx, path, baud)
		if err != nil {
			return nil, err
		}
		b := &board{stream: stream, baud: baud, timeout: options.Timeout}
		if err = b.synchronise(ctx, options.identityQuery()); err == nil {
			return b, nil
		}
		stream.Close()
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		if first == nil {
			first = err
		}
	}
	return nil, fmt.Errorf("no board answers on %s at %s baud (%w); check the port and the power; %s; "+
		"a board that was stopped in mid-exposure answers again when that ends", path, strings.Trim(fmt.Sprint(bauds), "[]"), first, advice)
}

// synchronise brings commands and answers into step. An exposure cannot be
// aborted, so an earlier client's frame may still come, and after it the
// answers to all that was sent meanwhile.
func (b *board) synchronise(ctx context.Context, query string) (err error) {
	for attempt := range syncAttempts {
		// A lone CR ends a half-sent command. Should that not do, a trigger input may be sending frames.
		opening := "\r"
		if attempt > 0 {
			opening = triggerOff + "\r"
		}
		b.spent = nil
		if err = b.sendAndDrain(ctx, opening); err != nil {
			continue
		}
		if err = b.askTwice(ctx, query); err == nil || errors.Is(err, link.ErrTimeout) {
			break
		}
	}
	return err
}

// sendAndDrain sends text and discards all that comes.
func (b *board) sendAndDrain(ctx context.Context, text string) error {
	ctx, cancel := link.Within(ctx, b.timeout/4+quietTime)
	defer cancel()
	if err := b.stream.Write(ctx, []byte(text)); err != nil {
		return err
	}
	return b.stream.Drain(ctx, quietTime)
}

// askTwice shows that the line is in step: no older answer follows the first,
// and the second is the same.
func (b *board) askTwice(ctx context.Context, query string) error {
	first, err := b.ask(ctx, query)
	if err != nil {
		return err
	}
	if err := b.sendAndDrain(ctx, ""); err != nil {
		return err
	}
	second, err := b.ask(ctx, query)
	if err == nil && first != second {
		return errOutOfStep
	}
	return err
}
