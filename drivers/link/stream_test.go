package link

import (
	"bytes"
	"context"
	"errors"
	"net"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/creack/pty"
	"go.uber.org/goleak"
	"pgregory.net/rapid"

	"spectrad/drivers/internal/drivertest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var (
	must      = drivertest.Must
	wantError = drivertest.WantError
)

func within(t *testing.T, d time.Duration) context.Context {
	ctx, cancel := Within(t.Context(), d)
	t.Cleanup(cancel)
	return ctx
}

// serialPair opens a pseudo-terminal as a serial port, and returns its path and the device's end.
func serialPair(t *testing.T) (*Stream, string, *os.File) {
	device, port, err := pty.Open()
	must(t, err)
	t.Cleanup(func() { device.Close() })
	defer port.Close()
	stream, err := OpenSerial(t.Context(), port.Name(), 921600)
	must(t, err)
	t.Cleanup(func() { stream.Close() })
	return stream, port.Name(), device
}

func TestPiecesOfAnySizeArriveWhole(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pieces := rapid.SliceOf(rapid.SliceOf(rapid.Byte())).Draw(t, "pieces")
		ours, theirs := net.Pipe()
		stream := NewStream(ours)
		defer stream.Close()
		go func() {
			for _, piece := range pieces {
				_, _ = theirs.Write(piece)
			}
		}()
		want := bytes.Join(pieces, nil)
		got := make([]byte, len(want))
		cut := rapid.IntRange(0, len(want)).Draw(t, "cut")
		err := errors.Join(stream.ReadFull(t.Context(), got[:cut]), stream.ReadFull(t.Context(), got[cut:]))
		if err != nil || !bytes.Equal(got, want) {
			t.Fatalf("got %v, %v", got, err)
		}
	})
}

// The serial library reports a timeout as an empty read, on which io.ReadFull
// spins for ever, and takes an empty buffer for a closed port.
func TestSerialReadTimesOut(t *testing.T) {
	stream, _, device := serialPair(t)
	must(t, stream.ReadFull(t.Context(), nil))
	_, err := device.WriteString("ab")
	must(t, err)
	_, err = stream.Next(t.Context())
	must(t, err)
	err = stream.ReadFull(within(t, 3*pollTime), make([]byte, 4))
	wantError(t, err, "of 4 bytes")
	if !errors.Is(err, ErrTimeout) {
		t.Errorf("got %v", err)
	}
}

func TestNoByteIsLostAtADeadline(t *testing.T) {
	stream, _, device := serialPair(t)
	const n = 200
	go func() {
		for i := range n {
			_, _ = device.Write([]byte{byte(i)})
			time.Sleep(200 * time.Microsecond)
		}
	}()
	for next := 0; next < n; {
		b, err := stream.Next(within(t, 200*time.Microsecond))
		if errors.Is(err, ErrTimeout) {
			continue
		}
		must(t, err)
		if int(b) != next {
			t.Fatalf("got %d, want %d", b, next)
		}
		next++
	}
}

func TestBlockedSerialCallsEnd(t *testing.T) {
	stream, _, _ := serialPair(t)
	if err := stream.Write(within(t, pollTime), make([]byte, 1<<20)); !errors.Is(err, ErrTimeout) {
		t.Errorf("a write that nobody reads gave %v", err)
	}
	time.AfterFunc(pollTime, func() { stream.Close() })
	_, err := stream.Next(t.Context())
	wantError(t, err, "connection was lost")
}

func TestSerialUnplug(t *testing.T) {
	stream, _, device := serialPair(t)
	device.Close()
	_, err := stream.Next(t.Context())
	wantError(t, err, "unplugged")
}

func TestDrainEndsWhileDataKeepsComing(t *testing.T) {
	for _, size := range []int{1, 1 << 15} {
		ours, theirs := net.Pipe()
		stream := NewStream(ours)
		go func() {
			for err := error(nil); err == nil; time.Sleep(time.Millisecond) {
				_, err = theirs.Write(make([]byte, size))
			}
		}()
		if err := stream.Drain(within(t, 200*time.Millisecond), time.Minute); err == nil {
			t.Errorf("pieces of %d bytes passed for silence", size)
		}
		stream.Close()
	}
}

func TestOpeningSaysWhatToMend(t *testing.T) {
	_, held, _ := serialPair(t)
	plain := filepath.Join(t.TempDir(), "file")
	must(t, os.WriteFile(plain, nil, 0o600))
	for path, phrase := range map[string]string{
		held: "is busy; stop", plain + "-gone": "/dev/serial/by-id", plain: "cannot be used as a serial port",
	} {
		_, err := OpenSerial(t.Context(), path, 115200)
		wantError(t, err, phrase)
	}
	// Root is never denied, so the error is made by hand.
	wantError(t, explainSerial(held, &os.PathError{Op: "open", Path: held, Err: os.ErrPermission}), "dialout")

	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	must(t, listener.Close())
	_, err = DialTCP(t.Context(), listener.Addr().String())
	wantError(t, err, "check the port number")
}
