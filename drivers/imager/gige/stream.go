package gige

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"spectrad/drivers/link"
	"spectrad/internal/panics"
)

const (
	// socketBuffer is asked for, and the kernel grants up to net.core.rmem_max of it.
	socketBuffer = 32 << 20
	// smallestPacket is the least that IPv4 guarantees.
	smallestPacket = 576

	// maxTakes is how often a frame is taken before its losses count as a fault.
	maxTakes = 12
	// firstWait is how long a frame may be late before its trigger is taken as lost.
	firstWait = 500 * time.Millisecond
	// gapWait is the silence after which the rest of a frame is taken as lost.
	gapWait = 100 * time.Millisecond
	// After each trigger that brings nothing the wait is waitGrowth times as long, up to maxSilences times.
	waitGrowth  = 4
	maxSilences = 2
	// maxFruitless is how many requests in a row may bring no missing packet.
	maxFruitless = 3
	// maxGaps is how many runs of missing packets are asked for at once.
	maxGaps = 64
	// maxUnasked is how many frames may follow one trigger before the camera counts as running freely.
	maxUnasked = 8
	// A trigger that is acknowledged and ignored at least doubles the dead time, from leastDeadTime. One that is
	// ignored over firstWait after a frame has another cause, since no sensor takes as long to be read out.
	leastDeadTime = 10 * time.Millisecond
	// The dead time is halved every so many frames, or the odd frame that is lost whole would slow a camera
	// for good. If it was needed, learning it again costs one firstWait, which is under a millisecond a frame.
	forgetEvery = 1000
)

var (
	errSilent      = errors.New("no frame came")
	errLostTrigger = fmt.Errorf("%w, nor a reply to its trigger", errSilent)
	errOnlyOlder   = fmt.Errorf("%w but an older one", errSilent)
	errIncomplete  = errors.New("packets were lost")
	errUnasked     = errors.New("the camera sends frames unasked: check that its TriggerMode is On and its TriggerSource Software")
)

// Transport says how a camera sends its frames.
type Transport struct {
	// PacketSize includes the IP and UDP headers.
	PacketSize int
	// PacketDelay spaces the packets out.
	PacketDelay time.Duration
}

// Stream receives a camera's triggered frames.
type Stream struct {
	camera     *Camera
	conn       link.Datagrams
	packetSize int
	resends    bool
	buffer     []byte
	frame      assembly
	order      byteOrder

	// newest is the number of the latest frame that has begun, once seen is set.
	newest uint16
	seen   bool
	// begun counts the frames of which more than the leader has come.
	begun int
	// leader is that of a frame which has not begun. A camera may send it as the exposure starts, or even before the trigger.
	leader *packet
	// stampsEarly is set once the camera has been found to stamp a frame before its trigger.
	stampsEarly bool

	// endedAt is when the latest frame was whole, and deadTime how long after that the camera is taken to ignore triggers.
	endedAt  time.Time
	deadTime time.Duration
}

// Listen points the camera's stream at a socket on the interface that reaches it.
func (c *Camera) Listen(ctx context.Context, layout Layout, transport Transport) (*Stream, error) {
	conn, err := link.ListenUDP(ctx, c.conn.Ends(), socketBuffer)
	if err != nil {
		return nil, err
	}
	s := &Stream{camera: c, conn: conn, buffer: make([]byte, 1<<16), frame: assembly{layout: layout}}
	if err := s.direct(ctx, transport); err != nil {
		return nil, errors.Join(fmt.Errorf("setting up the stream: %w", err), conn.Close())
	}
	return s, nil
}

// direct tells the camera where and how to send, and learns what it will do.
func (s *Stream) direct(ctx context.Context, transport Transport) error {
	if err := s.camera.setPacketSize(ctx, transport.PacketSize); err != nil {
		return err
	}
	if err := s.camera.setPacketDelay(ctx, transport.PacketDelay); err != nil {
		return err
	}
	local := s.conn.Ends().Local
	if err := s.camera.set(ctx, regStreamHost, be.Uint32(local.Addr().AsSlice())); err != nil {
		return err
	}
	if err := s.camera.set(ctx, regStreamPort, uint32(local.Port())); err != nil {
		return err
	}
	// A camera rounds the size to what it can do.
	size, err := s.camera.get(ctx, regPacketSize)
	if err != nil {
		return err
	}
	capabilities, err := s.camera.get(ctx, regCapabilities)
	if err != nil {
		return err
	}
	s.packetSize = int(size & packetSizeBits)
	s.resends = capabilities&canResend != 0
	if s.packetSize < smallestPacket {
		return fmt.Errorf("the camera chose packets of %d bytes, and the least is %d", s.packetSize, smallestPacket)
	}
	return nil
}

// packetSizeBits are those of regPacketSize that hold the size. The others are flags, of which one asks for big-endian pixels.
const (
	packetSizeBits  = 0xFFFF
	bigEndianPixels = 1 << 29
)

func (c *Camera) setPacketSize(ctx context.Context, size int) error {
	old, err := c.get(ctx, regPacketSize)
	if err != nil {
		return err
	}
	return c.set(ctx, regPacketSize, old&^(packetSizeBits|bigEndianPixels)|uint32(size))
}

func (c *Camera) setPacketDelay(ctx context.Context, delay time.Duration) error {
	if delay <= 0 {
		return c.set(ctx, regPacketDelay, 0)
	}
	ticksPerSecond, err := c.get(ctx, regTicksPerSec)
	if err != nil {
		return err
	}
	return c.set(ctx, regPacketDelay, uint32(delay.Seconds()*float64(ticksPerSecond)))
}

// Close stops receiving.
func (s *Stream) Close() error { return s.conn.Close() }

// Grab triggers the camera, again if packets are lost for good, and returns one
// whole frame that began after the call did.
//
// Where the camera's clock can be read, a frame's stamp proves that. Otherwise,
// and whenever a second frame may be under way, Grab returns only once the
// camera has fallen quiet, so that no frame of this scene is left to pass for
// one of the next.
func (s *Stream) Grab(ctx context.Context, exposure time.Duration, trigger func(context.Context) error) ([]uint16, error) {
	timeout := min(firstWait, s.camera.timeout)
	silences := 0
	for range maxTakes {
		if err := link.Pause(ctx, time.Until(s.endedAt.Add(s.deadTime))); err != nil {
			return nil, err
		}
		if err := s.discard(ctx); err != nil {
			return nil, err
		}
		begun := s.begun
		started := time.Now()
		since, err := s.take(ctx, exposure+timeout, trigger)
		switch {
		case errors.Is(err, errIncomplete):
		case errors.Is(err, errSilent):
			s.learnFromSilence(err, started.Sub(s.endedAt))
			silences++
			if silences > maxSilences {
				return nil, fmt.Errorf("the camera sent no frame (%w after %v): check that no firewall drops its stream, "+
					"and that packet_size is within the network's MTU", link.ErrTimeout, exposure+timeout)
			}
			timeout = min(waitGrowth*timeout, s.camera.timeout)
		case err != nil:
			return nil, err
		case since == 0 || s.frame.stamp == 0 || silences > 0 || s.begun > begun+1:
			return s.pixels(), s.awaitQuiet(ctx, time.Since(started)+gapWait/2)
		default:
			return s.pixels(), nil
		}
	}
	return nil, fmt.Errorf("%d frames in a row lacked packets (the last %d of %d): give the camera a network port of its own, "+
		"raise net.core.rmem_max, or set packet_delay", maxTakes, s.frame.missing, len(s.frame.have))
}

// learnFromSilence spares the next frames the same wait. The trigger was given so long after the latest frame.
func (s *Stream) learnFromSilence(silence error, idle time.Duration) {
	switch {
	case errors.Is(silence, errLostTrigger):
	case errors.Is(silence, errOnlyOlder):
		// The camera has just been quiet for a whole wait, so nothing is under way that only a stamp could tell apart.
		s.stampsEarly = true
	case idle < firstWait:
		s.deadTime = max(2*idle, leastDeadTime)
	}
}

func (s *Stream) pixels() []uint16 {
	pixels := s.frame.layout.unpack(s.frame.data)
	if s.frame.layout.Format == Mono16 {
		s.order.mend(pixels)
	}
	return pixels
}

// take triggers once and gathers the frame. It returns the camera's clock from before the trigger.
func (s *Stream) take(ctx context.Context, wait time.Duration, trigger func(context.Context) error) (since uint64, err error) {
	if since, err = s.camera.clock(ctx); err != nil {
		return 0, err
	}
	if s.stampsEarly {
		since = 0
	}
	// The frame does not wait for the trigger's reply, and may overflow the socket meanwhile.
	group, ctx := errgroup.WithContext(ctx)
	unanswered := false
	group.Go(func() error {
		err := panics.Catch(func() error { return trigger(ctx) })
		unanswered = errors.Is(err, link.ErrTimeout)
		if unanswered {
			return nil
		}
		return err
	})
	var outcome error
	group.Go(func() error {
		outcome = panics.Catch(func() error { return s.gather(ctx, since, time.Now().Add(wait)) })
		return nil
	})
	if err := group.Wait(); err != nil {
		return 0, err
	}
	if unanswered && errors.Is(outcome, errSilent) {
		return since, errLostTrigger
	}
	return since, outcome
}

// gather assembles the first new frame that is not stamped earlier than since.
func (s *Stream) gather(ctx context.Context, since uint64, deadline time.Time) error {
	begun := s.begun
	for s.begun < begun+maxUnasked {
		p, isNew, err := s.next(ctx, deadline)
		if errors.Is(err, os.ErrDeadlineExceeded) && s.begun > begun {
			return errOnlyOlder
		}
		if errors.Is(err, os.ErrDeadlineExceeded) {
			return errSilent
		}
		if err != nil {
			return err
		}
		if !isNew {
			continue
		}
		if err := s.complete(ctx, p); err != nil {
			return err
		}
		if s.frame.stamp >= since || s.frame.stamp == 0 {
			return nil
		}
		// The frame that was asked for may have come meanwhile, and been passed over.
		if s.newest != p.frame {
			return errIncomplete
		}
	}
	return errUnasked
}

// begin starts on a packet's frame, with its leader if that came ahead.
func (s *Stream) begin(first packet) error {
	s.frame.begin(first, s.packetSize)
	if s.leader == nil || s.leader.frame != first.frame {
		return nil
	}
	ahead := *s.leader
	s.leader = nil
	return s.frame.add(ahead)
}

// complete gathers the frame that begins with first, and asks again for what is lost.
func (s *Stream) complete(ctx context.Context, first packet) error {
	if err := s.begin(first); err != nil {
		return err
	}
	fruitless := 0
	deadline := time.Now().Add(gapWait)
	p := first
	// ended is set when the camera has no more to send: after its trailer, or a silence.
	ended := false
	for {
		if !ended && p.frame == s.frame.id {
			before := s.frame.missing
			if err := s.frame.add(p); err != nil {
				return err
			}
			if s.frame.missing == 0 {
				s.endedAt = time.Now()
				return nil
			}
			ended = p.kind == trailer
			if s.frame.missing < before {
				fruitless = 0
				deadline = time.Now().Add(gapWait)
			}
		}
		if ended {
			fruitless++
			if fruitless > maxFruitless || !s.askAgain(ctx) {
				return errIncomplete
			}
			deadline = time.Now().Add(gapWait)
		}
		var err error
		p, _, err = s.next(ctx, deadline)
		ended = errors.Is(err, os.ErrDeadlineExceeded)
		if err != nil && !ended {
			return err
		}
	}
}

// askAgain reports whether the missing packets could be requested.
func (s *Stream) askAgain(ctx context.Context) bool {
	if !s.resends {
		return false
	}
	for _, gap := range s.frame.gaps(maxGaps) {
		flags, request := s.frame.resendRequest(gap)
		if err := s.camera.tell(ctx, cmdResend, flags, request); err != nil {
			return false
		}
	}
	return true
}

// next returns the camera's next packet, and whether it is the first of a new frame.
func (s *Stream) next(ctx context.Context, deadline time.Time) (p packet, isNew bool, err error) {
	for {
		n, err := s.conn.Receive(ctx, s.buffer, deadline)
		if err != nil {
			return p, false, err
		}
		if p, ok := parsePacket(s.buffer[:n]); ok {
			return p, s.note(p), nil
		}
	}
}

// note reports whether a packet begins a new frame. Frame numbers wrap around.
func (s *Stream) note(p packet) bool {
	if p.failed || (s.seen && int16(p.frame-s.newest) <= 0) {
		return false
	}
	if p.kind == leader {
		p.body = slices.Clone(p.body)
		s.leader = new(p)
		return false
	}
	s.newest = p.frame
	s.seen = true
	s.begun++
	if s.begun%forgetEvery == 0 {
		s.deadTime /= 2
	}
	return true
}

// discard drops what is waiting in the socket, without waiting for more.
func (s *Stream) discard(ctx context.Context) error {
	for range socketBuffer / smallestPacket {
		n, err := s.conn.Receive(ctx, s.buffer, time.Time{})
		if errors.Is(err, os.ErrDeadlineExceeded) {
			return nil
		}
		if err != nil {
			return err
		}
		if p, ok := parsePacket(s.buffer[:n]); ok {
			s.note(p)
		}
	}
	return nil
}

// awaitQuiet drops frames until none has begun for as long as one takes to come.
func (s *Stream) awaitQuiet(ctx context.Context, quiet time.Duration) error {
	begun := s.begun
	deadline := time.Now().Add(quiet)
	for s.begun < begun+maxUnasked {
		_, isNew, err := s.next(ctx, deadline)
		switch {
		case errors.Is(err, os.ErrDeadlineExceeded):
			return nil
		case err != nil:
			return err
		case isNew:
			deadline = time.Now().Add(quiet)
		}
	}
	return errUnasked
}
