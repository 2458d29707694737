// Package gardasoft switches the LEDs of a Gardasoft RT controller over a serial line.
package gardasoft

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"spectrad/drivers/link"
)

// Channels is the most that a controller has.
const Channels = 8

const (
	baud = 115200
	// quiet is the silence after which nothing more is left of an earlier exchange.
	quiet = 20 * time.Millisecond
	// maxReply is several times the longest reply to the commands used here.
	maxReply = 1024
)

var (
	errRejected = errors.New("rejected")
	// An echo shows which command a reply answers.
	echoPattern = regexp.MustCompile(`^(VR|GR|R[SW]\d+,[\d.]+)`)
)

// Controller is one controller. One goroutine uses it at a time.
type Controller struct {
	port    string
	line    *link.Stream
	timeout time.Duration
	// mayBeLit marks the channels that are not known to be off.
	mayBeLit [Channels + 1]bool
	// unanswered is set while the reply to an earlier command may still come.
	unanswered bool
}

// Open connects and switches the given channels off, since a station that was
// killed may have left one on. Channels count from 1.
func Open(ctx context.Context, port string, channels []int, timeout time.Duration) (*Controller, error) {
	line, err := link.OpenSerial(ctx, port, baud)
	if err != nil {
		return nil, err
	}
	c := &Controller{port: port, line: line, timeout: timeout, unanswered: true}
	for _, channel := range channels {
		c.mayBeLit[channel] = true
	}
	if err := c.reset(ctx); err != nil {
		return nil, errors.Join(err, line.Close())
	}
	return c, nil
}

// reset leaves the lights off and no event waiting.
func (c *Controller) reset(ctx context.Context) error {
	// Asking for the version shows that a controller is there before anything is switched.
	_, err := c.ask(ctx, "VR")
	if errors.Is(err, errRejected) {
		// The rest of a command that was cut off has spoilt this one.
		_, err = c.ask(ctx, "VR")
	}
	if err != nil {
		return err
	}
	if err := c.Off(ctx); err != nil {
		return err
	}
	// Events from before this connection say nothing of its frames.
	_, err = c.Event(ctx)
	return err
}

// On lights a channel at a percentage of its rating. A gated channel shines
// only while its trigger input is active.
func (c *Controller) On(ctx context.Context, channel int, percent float64, gated bool) error {
	command := "RS"
	if gated {
		command = "RW"
	}
	c.mayBeLit[channel] = true
	_, err := c.ask(ctx, fmt.Sprintf("%s%d,%.1f", command, channel, min(percent, 100)))
	return err
}

// Off switches off whatever may be on, even if the context has ended.
func (c *Controller) Off(ctx context.Context) (failure error) {
	for channel, lit := range c.mayBeLit {
		if !lit {
			continue
		}
		_, err := c.ask(context.WithoutCancel(ctx), fmt.Sprintf("RS%d,0", channel))
		c.mayBeLit[channel] = err != nil
		// One channel that is refused must not leave the others on.
		failure = errors.Join(failure, err)
		if err != nil && !errors.Is(err, errRejected) {
			break
		}
	}
	return failure
}

// Event reads and clears the controller's latest event, such as a fault of a light. It is empty if there is none.
func (c *Controller) Event(ctx context.Context) (string, error) {
	event, err := c.ask(ctx, "GR")
	if err != nil {
		return "", err
	}
	if event == "" {
		return "", nil
	}
	return fmt.Sprintf("the light controller on %s reports %q (channel, code): check that light and its wiring", c.port, event), nil
}

// Close switches the lights off.
func (c *Controller) Close() error { return errors.Join(c.Off(context.Background()), c.line.Close()) }

func (c *Controller) ask(ctx context.Context, command string) (string, error) {
	ctx, cancel := link.Within(ctx, c.timeout)
	defer cancel()
	output, err := c.exchange(ctx, command)
	switch {
	case err != nil:
		return "", fmt.Errorf("the light controller on %s did not answer %s: %w; check its power and cable", c.port, command, err)
	case strings.Contains(output, "Err"):
		return "", fmt.Errorf("the light controller on %s %w %s with %q: check that it has the channel, and that the light's rating is set",
			c.port, errRejected, command, output)
	}
	return output, nil
}

func (c *Controller) exchange(ctx context.Context, command string) (string, error) {
	if c.unanswered {
		if err := c.line.Drain(ctx, quiet); err != nil {
			return "", err
		}
	}
	c.unanswered = true
	if err := c.line.Write(ctx, []byte(command+"\r")); err != nil {
		return "", err
	}
	var reply []byte
	for len(reply) < maxReply {
		next, err := c.line.Next(ctx)
		if err != nil {
			return "", err
		}
		if next != '>' {
			reply = append(reply, next)
			continue
		}
		if output, ours := outputOf(command, string(reply)); ours {
			c.unanswered = false
			return output, nil
		}
		reply = nil
	}
	return "", errors.New("what it sends has no prompt, as from another kind of device")
}

// outputOf takes the echo off a reply, and reports whether the reply is to this command. Not every controller echoes.
func outputOf(command, reply string) (output string, ours bool) {
	reply = strings.TrimSpace(reply)
	echo := echoPattern.FindString(reply)
	ours = echo == "" || echo == command || strings.Contains(reply, "Err")
	return strings.TrimSpace(reply[len(echo):]), ours
}
