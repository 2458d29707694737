package gige

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"spectrad/drivers/link"
)

// The registers that every camera has in the same place.
const (
	regMaker        = 0x0048
	regModel        = 0x0068
	regVersion      = 0x0088
	regSerial       = 0x00D8
	regFirstURL     = 0x0200
	regSecondURL    = 0x0400
	regCapabilities = 0x0934
	regHeartbeat    = 0x0938
	regClockControl = 0x0944
	regClockHigh    = 0x0948
	regClockLow     = 0x094C
	regPrivilege    = 0x0A00
	regStreamPort   = 0x0D00
	regPacketSize   = 0x0D04
	regPacketDelay  = 0x0D08
	regStreamHost   = 0x0D18
	regTicksPerSec  = 0x0940
)

const (
	takeControl = 2
	controlBits = 3
	canResend   = 4
	latchClock  = 2

	// A camera frees itself this long after its controller has died.
	heartbeatTimeout = 5 * time.Second
	heartbeatEvery   = time.Second
	// closeTimeout bounds the wait for a camera that may be gone.
	closeTimeout = time.Second

	// maxDescription is about ten times the feature description of a complex camera.
	maxDescription = 32 << 20
)

// Camera is a camera under this process's control. One goroutine uses it at a time.
type Camera struct {
	*control
	Maker, Model, Version, Serial string

	stopHeartbeat func()
}

// Open takes control of the camera at host or host:port. The timeout is how long it may take to answer.
func Open(ctx context.Context, address string, timeout time.Duration) (*Camera, error) {
	control, err := dialControl(ctx, address, timeout)
	if err != nil {
		return nil, err
	}
	c := &Camera{control: control}
	if err := c.claim(ctx); err != nil {
		return nil, errors.Join(err, control.conn.Close())
	}
	c.startHeartbeat(ctx)
	return c, nil
}

// startHeartbeat keeps control of the camera until Close.
func (c *Camera) startHeartbeat(ctx context.Context) {
	beating, stop := context.WithCancel(context.WithoutCancel(ctx))
	stopped := make(chan struct{})
	c.stopHeartbeat = func() {
		stop()
		<-stopped
	}
	go func() {
		defer close(stopped)
		for link.Pause(beating, heartbeatEvery) == nil {
			// A camera that is lost shows in the next request.
			_, _ = c.get(link.AsKeepAlive(beating), regPrivilege)
		}
	}()
}

func (c *Camera) claim(ctx context.Context) error {
	privilege, err := c.get(ctx, regPrivilege)
	if privilege&controlBits != 0 || errors.Is(err, accessDenied) {
		return fmt.Errorf("the camera at %s is under another program's control: close that; "+
			"after a lost connection the camera frees itself within seconds", c.conn.Ends().Remote)
	}
	if err != nil {
		return err
	}
	identity, err := c.Read(ctx, 0, regSerial+16)
	if err != nil {
		return err
	}
	c.Maker = text(identity[regMaker:][:32])
	c.Model = text(identity[regModel:][:32])
	c.Version = text(identity[regVersion:][:32])
	c.Serial = text(identity[regSerial:])
	if err := c.set(ctx, regPrivilege, takeControl); err != nil {
		return err
	}
	return c.set(ctx, regHeartbeat, uint32(heartbeatTimeout.Milliseconds()))
}

func text(field []byte) string {
	field, _, _ = bytes.Cut(field, []byte{0})
	return strings.TrimSpace(strings.ToValidUTF8(string(field), "?"))
}

// Close gives up control, which also ends the stream.
func (c *Camera) Close() error {
	c.stopHeartbeat()
	ctx, cancel := link.Within(context.Background(), min(closeTimeout, c.timeout))
	defer cancel()
	return errors.Join(c.set(ctx, regStreamPort, 0), c.set(ctx, regPrivilege, 0), c.conn.Close())
}

// Description returns the GenICam XML that the camera holds. One that it says
// is in a file or on the web is not fetched.
func (c *Camera) Description(ctx context.Context) ([]byte, error) {
	var locations []string
	for _, register := range []uint32{regFirstURL, regSecondURL} {
		field, err := c.Read(ctx, register, memoryPiece)
		if err != nil {
			return nil, err
		}
		locations = append(locations, text(field))
		at, ok := parseLocation(text(field))
		if !ok {
			continue
		}
		data, err := c.Read(ctx, at.address, at.length)
		if err != nil || !at.zipped {
			return data, err
		}
		return unzip(data)
	}
	return nil, fmt.Errorf("the camera holds no feature description of at most %d MiB: it points to %q", maxDescription>>20, locations)
}

type location struct {
	address uint32
	length  int
	zipped  bool
}

// parseLocation reads "Local:name.zip;10000;3F2A", which may have spaces anywhere, and end in "?SchemaVersion=…".
func parseLocation(url string) (location, bool) {
	url, _, _ = strings.Cut(strings.ToLower(strings.Join(strings.Fields(url), "")), "?")
	parts := strings.Split(url, ";")
	if len(parts) != 3 || !strings.HasPrefix(url, "local:") {
		return location{}, false
	}
	address, err := strconv.ParseUint(strings.TrimPrefix(parts[1], "0x"), 16, 32)
	if err != nil {
		return location{}, false
	}
	length, err := strconv.ParseUint(strings.TrimPrefix(parts[2], "0x"), 16, 32)
	if err != nil || length == 0 || length > maxDescription {
		return location{}, false
	}
	return location{address: uint32(address), length: int(length), zipped: strings.HasSuffix(parts[0], ".zip")}, true
}

func unzip(data []byte) ([]byte, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, fmt.Errorf("the camera's feature description: %w", err)
	}
	for _, file := range archive.File {
		// The archive's reader fails on a file that is longer than it says.
		if strings.HasSuffix(strings.ToLower(file.Name), ".xml") && file.UncompressedSize64 <= maxDescription {
			content, err := file.Open()
			if err != nil {
				return nil, fmt.Errorf("the camera's feature description: %w", err)
			}
			return io.ReadAll(content)
		}
	}
	return nil, fmt.Errorf("the camera's zipped feature description holds no XML file of at most %d MiB", maxDescription>>20)
}

// WriteOnce is Write without the repeats, for a trigger: if only its reply is
// lost, a second try would make a second frame. It then fails with link.ErrTimeout.
func (c *Camera) WriteOnce(ctx context.Context, address uint32, data []byte) error {
	return c.write(ctx, writeCommand(data), address, data, false)
}

// WriteMemoryOnce is the same for WriteMemory.
func (c *Camera) WriteMemoryOnce(ctx context.Context, address uint32, data []byte) error {
	return c.write(ctx, cmdWriteMemory, address, data, false)
}

// clock reads the counter that stamps the frames. It is zero if the camera cannot tell.
func (c *Camera) clock(ctx context.Context) (uint64, error) {
	ticks, err := c.readClock(ctx)
	var refusal status
	if errors.As(err, &refusal) && refusal != accessDenied {
		return 0, nil //nolint:nilerr // A camera without the registers has no clock to read.
	}
	return ticks, err
}

func (c *Camera) readClock(ctx context.Context) (uint64, error) {
	if err := c.set(ctx, regClockControl, latchClock); err != nil {
		return 0, err
	}
	high, err := c.get(ctx, regClockHigh)
	if err != nil {
		return 0, err
	}
	low, err := c.get(ctx, regClockLow)
	if err != nil {
		return 0, err
	}
	return uint64(high)<<32 | uint64(low), nil
}
