package videometer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/bits"
	"regexp"
	"strings"
	"time"

	"spectrad/drivers"
	"spectrad/drivers/link"
	"spectrad/internal/record"
)

const (
	baud = 9600
	// stepTime is what the instrument is given for a capture, an analysis or a move of its sphere.
	stepTime = 40 * time.Second
	// quiet is the silence after which no late reply to an earlier connection is under way.
	quiet = 50 * time.Millisecond
	// maxReply leaves room for an error sentence with a path in it.
	maxReply = 4096
	maxName  = 64
)

// A sample's name becomes a field of a line that has no escapes, and part of a Windows file name.
var unsafeInName = regexp.MustCompile(`[^A-Za-z0-9_-]+`)

// remote is a lab with its remote control.
type remote struct {
	*Lab
	line *link.Stream
}

var _ drivers.Remote = (*remote)(nil)

func openRemote(ctx context.Context, lab *Lab) (drivers.Feed, error) {
	line, err := link.OpenSerial(ctx, lab.options.Port, baud)
	if err != nil {
		return nil, err
	}
	r := &remote{Lab: lab, line: line}
	if err := r.check(ctx); err != nil {
		return nil, errors.Join(err, line.Close())
	}
	return r, nil
}

func (r *remote) Device() record.Device {
	return record.Device{Model: "VideometerLab (watched folder and remote control)"}
}

func (r *remote) Close() error { return r.line.Close() }

func (r *remote) timeout() time.Duration { return cmp.Or(r.options.Timeout, link.DefaultTimeout) }

// check passes over the replies to whatever an earlier connection asked.
func (r *remote) check(ctx context.Context) error {
	if err := r.handshake(ctx); err != nil {
		return fmt.Errorf("the VideometerLab does not answer on %s: %w; check that a session with the serial plug-in is running, "+
			"and the line's parity", r.options.Port, err)
	}
	return nil
}

func (r *remote) handshake(ctx context.Context) error {
	ctx, cancel := link.Within(ctx, r.timeout()+quiet)
	defer cancel()
	if err := r.line.Drain(ctx, quiet); err != nil {
		return err
	}
	if err := r.send(ctx, "CheckConnection"); err != nil {
		return err
	}
	for {
		reply, err := r.receive(ctx)
		if err != nil {
			return err
		}
		if reply == "ConnectionOK" {
			return nil
		}
	}
}

// Capture returns once the picture is taken and analysed, and the sphere is up
// again. No step is ever repeated, since that could take a second picture.
func (r *remote) Capture(ctx context.Context, sample string) error {
	name := cmp.Or(unsafeInName.ReplaceAllString(sample, "_"), "tray")
	seconds := int(stepTime.Seconds())
	type exchange struct{ command, reply string }
	analysis := exchange{fmt.Sprintf("WaitForAnalysisComplete;%d", seconds), "AnalysisComplete"}
	for _, step := range []exchange{
		analysis,
		{fmt.Sprintf("Capture;%.*s;spectrad;;True;%d", maxName, name, seconds), "CaptureOK"},
		{fmt.Sprintf("WaitForSphereUp;%d", seconds), "SphereIsUp"},
		analysis,
		{"LastImageFailed", "False"},
	} {
		if err := r.ask(ctx, step.command, step.reply); err != nil {
			return err
		}
	}
	return nil
}

func (r *remote) ask(ctx context.Context, command, want string) error {
	ctx, cancel := link.Within(ctx, stepTime+r.timeout())
	defer cancel()
	verb, _, _ := strings.Cut(command, ";")
	reply, err := r.roundTrip(ctx, command)
	switch {
	case err != nil:
		return fmt.Errorf("the VideometerLab did not answer %s: %w; look at its screen", verb, err)
	case reply != want:
		return fmt.Errorf("the capture was %w: the VideometerLab answered %s with %q; look at its screen", drivers.ErrRefused, verb, reply)
	}
	return nil
}

func (r *remote) roundTrip(ctx context.Context, command string) (string, error) {
	if err := r.send(ctx, command); err != nil {
		return "", err
	}
	return r.receive(ctx)
}

// send makes 7E1 out of 8N1, whose frames are as long: the eighth bit is the parity.
func (r *remote) send(ctx context.Context, command string) error {
	data := []byte(command + "\n")
	for i, c := range data {
		if r.options.EvenParity {
			data[i] |= byte(bits.OnesCount8(c)) << 7
		}
	}
	return r.line.Write(ctx, data)
}

// receive drops the eighth bit, which is the parity or belongs to no word that matters.
func (r *remote) receive(ctx context.Context) (string, error) {
	var reply []byte
	for len(reply) < maxReply {
		c, err := r.line.Next(ctx)
		if err != nil {
			return "", err
		}
		c &= 0x7F
		if c == '\n' {
			return strings.TrimSpace(string(reply)), nil
		}
		reply = append(reply, c)
	}
	return "", errors.New("its reply has no end")
}
