package asd

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"time"

	"spectrad/drivers/link"
	"spectrad/internal/panics"
)

const (
	// triggerText is what the instrument sends, unasked, when its button is pressed.
	triggerText = "Trigger"
	// maxFiller bounds the bytes skipped between replies. The greeting is about 63.
	maxFiller = 512
)

var errOutOfStep = errors.New("the replies are out of step with the commands")

// conn pairs commands with replies. A goroutine reads all the time, because
// the button may speak while no command is running.
type conn struct {
	stream   *link.Stream
	expected chan int // the size of the reply now due
	replies  chan []byte
	pressed  chan struct{}
	// alive ends, with the cause, at the first fault. The wire has no way back into step.
	alive context.Context
	fail  context.CancelCauseFunc
}

func newConn(stream *link.Stream) *conn {
	c := &conn{stream: stream, expected: make(chan int, 1), replies: make(chan []byte, 1), pressed: make(chan struct{}, 1)}
	c.alive, c.fail = context.WithCancelCause(context.Background())
	go func() {
		defer close(c.pressed)
		for greeting := true; c.alive.Err() == nil; greeting = false {
			if err := panics.Catch(func() error { return c.receive(greeting) }); err != nil {
				c.fail(err)
			}
		}
	}()
	return c
}

func (c *conn) close() error {
	c.fail(errors.New("the connection is closed"))
	return c.stream.Close()
}

// exchange sends a command and returns its whole reply, or a failure if the
// instrument reports one.
func (c *conn) exchange(ctx context.Context, cmd command, limit time.Duration) ([]byte, error) {
	if c.alive.Err() != nil {
		return nil, context.Cause(c.alive)
	}
	ctx, cancel := link.Within(ctx, limit)
	defer cancel()
	c.expected <- cmd.reply
	if err := c.stream.Write(ctx, []byte(cmd.text)); err != nil {
		c.fail(err)
		return nil, err
	}
	select {
	case reply := <-c.replies:
		return reply, checkStatus(reply)
	case <-c.alive.Done():
		// A whole reply counts, even if the connection ended right after it.
		if len(c.replies) > 0 {
			reply := <-c.replies
			return reply, checkStatus(reply)
		}
	case <-ctx.Done():
		c.fail(fmt.Errorf("waiting for the reply to %s: %w", cmd.text, context.Cause(ctx)))
		if cmd.abortable {
			c.abort()
		}
	}
	return nil, context.Cause(c.alive)
}

// abort spares the next connection the wait for an exposure of up to nine minutes.
func (c *conn) abort() {
	ctx, cancel := link.Within(context.Background(), time.Second)
	defer cancel()
	_ = c.stream.Write(ctx, []byte(abort.text)) // the connection is being given up anyway
}

// receive reads one reply and hands it over.
func (c *conn) receive(greeting bool) error {
	status, err := c.nextStatus(greeting)
	if err != nil {
		return err
	}
	var reply []byte
	select {
	case size := <-c.expected:
		reply = make([]byte, size)
	default:
		return errOutOfStep
	}
	binary.BigEndian.PutUint32(reply, uint32(status))
	if err := c.stream.ReadFull(c.alive, reply[4:]); err != nil {
		return err
	}
	if len(reply) != tableSize && len(reply) > headerSize && bytes.Contains(reply, []byte(triggerText)) {
		return errors.New("a press of the button arrived in the middle of a spectrum")
	}
	if extra := c.stream.Unread(); len(extra) > 0 && !bytes.HasPrefix([]byte(triggerText), extra[:min(len(extra), len(triggerText))]) {
		return fmt.Errorf("the reply is longer than the %d bytes expected", len(reply))
	}
	c.replies <- reply
	return nil
}

// nextStatus reads up to the end of the status that opens a reply: 100 to 900
// as a big-endian int32. It acts on presses of the button on the way. Their
// terminator is not documented, so line ends and zeros are let pass, as is any
// text while the greeting may still be arriving.
func (c *conn) nextStatus(greeting bool) (int, error) {
	last := ^uint32(0)
	for skipped := 0; skipped < maxFiller; skipped++ {
		b, err := c.stream.Next(c.alive)
		if err != nil {
			return 0, err
		}
		last = last<<8 | uint32(b)
		if _, ok := statusTexts[int(last)]; ok {
			return int(last), nil
		}
		switch {
		case greeting, b <= 900>>8, b == '\r', b == '\n':
		case b == triggerText[0]:
			if err := c.readPress(); err != nil {
				return 0, err
			}
			skipped = 0
		default:
			return 0, errOutOfStep
		}
	}
	return 0, errOutOfStep
}

func (c *conn) readPress() error {
	rest := make([]byte, len(triggerText)-1)
	if err := c.stream.ReadFull(c.alive, rest); err != nil {
		return err
	}
	if string(rest) != triggerText[1:] {
		return errOutOfStep
	}
	select {
	case c.pressed <- struct{}{}:
	default: // the last press has not been acted on yet
	}
	return nil
}
